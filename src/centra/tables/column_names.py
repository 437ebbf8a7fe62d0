"""Match the names that a user or a model gives with a table's columns."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from centra.tables.remarks import quoted


def find_columns(wanted: Iterable[str], columns: Sequence[str]) -> list[str]:
    """Return the column for each wanted name, whatever its case or padding. An exact match comes first."""
    alike = defaultdict(list)
    for column in columns:
        alike[folded(column)].append(column)
    matches = {name: alike[folded(name)] for name in map(str, wanted)}
    if absent := [name for name, found in matches.items() if not found]:
        guesses = difflib.get_close_matches(absent[0], columns, n=1)
        hint = f"did you mean {quoted(guesses)}? " if guesses else ""
        raise ValueError(f"there is no column {quoted(absent)}; {hint}the table has {quoted(columns, 20)}")
    for name, found in matches.items():
        if len(found) > 1 and name not in found:
            raise ValueError(f'"{name}" could mean column {quoted(found)}; spell it as the table does')
    return [name if name in found else found[0] for name, found in matches.items()]


def split_names(names: str | Iterable[str], columns: Sequence[str]) -> list[str]:
    """Split "a,b" into names, except where a column has the comma in its own name."""
    known = set(map(folded, columns))
    entries = [names] if isinstance(names, str) else map(str, names)
    return [name for entry in entries for name in ([entry] if folded(entry) in known else entry.split(","))]


def unused_name(name: str, columns: Iterable[str]) -> str:
    """Return `name`, or the first of name_2, name_3, ... that no column has."""
    taken = set(map(folded, columns))
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def folded(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
