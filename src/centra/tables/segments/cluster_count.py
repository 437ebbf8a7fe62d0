"""Read the ways of asking for a number of clusters."""

import re
from collections.abc import Iterable
from numbers import Integral

from centra.tables.remarks import counted

AUTO = range(1, 11)
MAX_CANDIDATES = 1000


def parse_cluster_count(n_clusters: int | str | Iterable[int]) -> int | list[int]:
    """Return k, or the candidates for it, from 4, "4", "2..10", "auto" or a range."""
    if isinstance(n_clusters, str):
        n_clusters = _parse_text(n_clusters.strip().lower())
    if not isinstance(n_clusters, Iterable):
        return _checked(n_clusters)
    if isinstance(n_clusters, range) and n_clusters[MAX_CANDIDATES:]:
        raise ValueError(f"at most {MAX_CANDIDATES:,} values of k can be compared; narrow the range")
    if candidates := sorted(set(map(_checked, n_clusters))):
        return candidates
    raise ValueError("the range for k is empty; write the smaller number first, as in 2..10")


def limit_to_rows(k: int | list[int], n_rows: int) -> int | list[int]:
    """Leave out the candidates above the number of rows, and refuse if none remains."""
    least = k if isinstance(k, int) else k[0]
    if least > n_rows:
        raise ValueError(f"cannot make {least:,} clusters from {counted(n_rows, 'row')}; choose a smaller k")
    return k if isinstance(k, int) else [each for each in k if each <= n_rows]


def _parse_text(text: str) -> int | range:
    if text == "auto":
        return AUTO
    if not (match := re.fullmatch(r"(-?\d+)(?:\.\.(\d+))?", text)):
        raise ValueError(f'k must be a whole number, a range such as 2..10, or auto; not "{text}"')
    return range(int(match[1]), int(match[2]) + 1) if match[2] else int(match[1])


def _checked(k: object) -> int:
    if isinstance(k, bool) or not isinstance(k, Integral):
        raise TypeError(f"the number of clusters must be a whole number, not {k!r}")
    if int(k) < 1:
        raise ValueError(f"the number of clusters must be 1 or more, not {k}")
    return int(k)
