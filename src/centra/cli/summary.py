"""Clusters as a few plain tables for the terminal."""

import math
import shutil
from collections.abc import Iterator, Sequence

import numpy as np
from rich.cells import cell_len, set_cell_size

from centra.cli.terminal import harmless
from centra.tables.remarks import counted
from centra.tables.segments.assignment import NO_CLUSTER, Assignment
from centra.tables.segments.cluster_names import MAX_FEATURES
from centra.tables.segments.segmentation import Segmentation

MAX_CLUSTERS_SHOWN = 20
MAX_FEATURES_SHOWN = 20
MAX_ROWS_SHOWN = 20
MAX_NAME_WIDTH = 32
GAP = "  "


def print_segments(segments: Segmentation) -> None:
    """Print the sizes, names and centres; of many clusters or features, those that matter most."""
    counts = (
        _rows_phrase(segments),
        counted(len(segments.features), "feature"),
        counted(segments.k, "cluster"),
    )
    (inertia,) = _formatted(np.array([segments.inertia]))
    print(f"{harmless(segments.source)}: {', '.join(counts)}, inertia {inertia}\n")
    _print_sizes(segments.sizes, segments.names)
    if len(segments.features) <= MAX_FEATURES:
        _print_centres(segments)
    else:
        print(f"The centres have {len(segments.features):,} features each; --json and --model hold them.\n")


def print_assignment(rows: Assignment, sizes: np.ndarray, names: list[str]) -> None:
    """Print how many rows each cluster got and, for a handful of rows, which got which."""
    print(f"{_rows_phrase(rows)} assigned\n")
    _print_sizes(sizes, names)
    if len(rows.labels) <= MAX_ROWS_SHOWN:
        numbers = [str(row + 1) for row in range(len(rows.labels))]
        labels = ["none" if label == NO_CLUSTER else str(label) for label in rows.labels]
        _print_columns([["data row", *numbers], ["cluster", *labels]])
        print()


def _rows_phrase(rows: Assignment) -> str:
    total = counted(len(rows.labels), "row")
    return total if len(rows.used) == len(rows.labels) else f"{len(rows.used):,} of {total}"


def _print_sizes(sizes: np.ndarray, names: list[str]) -> None:
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MAX_CLUSTERS_SHOWN])
    columns = [
        ["cluster", *map(str, shown)],
        ["rows", *(f"{size:,}" for size in sizes[shown])],
        ["share", *(f"{share:.1%}" for share in sizes[shown] / sizes.sum())],
    ]
    has_names = names[0] != "cluster 0"
    _print_columns(columns, last=["name", *(harmless(names[j]) for j in shown)] if has_names else None)
    if len(rest := np.delete(sizes, shown)):
        print(f"... and {counted(len(rest), 'more cluster')} of {rest.min():,} to {rest.max():,} rows")
    print()


def _print_centres(segments: Segmentation) -> None:
    """One line a feature and one column a cluster, in as many blocks as the terminal's width needs."""
    shown = np.sort(_by_separation(segments)[:MAX_FEATURES_SHOWN])
    names = ["centres", *(harmless(segments.features[j]) for j in shown)]
    width = min(max(map(cell_len, names)), MAX_NAME_WIDTH)
    names = [set_cell_size(name, width - 3) + "..." if cell_len(name) > width else name for name in names]
    lines = [_formatted(segments.centers[:MAX_CLUSTERS_SHOWN, j]) for j in shown]
    columns = [[str(cluster), *cells] for cluster, cells in enumerate(zip(*lines, strict=True))]
    for block in _blocks(columns, shutil.get_terminal_size((100, 0)).columns - width):
        _print_columns([[set_cell_size(name, width) for name in names], *block])
        print()
    if len(shown) < len(segments.features):
        print(f"These {len(shown)} of {len(segments.features)} features differ most; --json has all.\n")


def _by_separation(segments: Segmentation) -> np.ndarray:
    """Features, from the one along which the centres lie furthest apart."""
    centers = segments.clustering.centers.astype(float)
    offsets = centers - np.average(centers, axis=0, weights=segments.sizes)
    return np.argsort(-np.average(np.square(offsets), axis=0, weights=segments.sizes), kind="stable")


def _formatted(values: np.ndarray) -> list[str]:
    """One number of decimals for all: four digits of the largest, and two of the range between them."""
    largest, spread = float(np.abs(values).max()), float(np.ptp(values))
    if largest == 0 or not 1e-4 <= largest < 1e15:
        return [f"{value:.4g}" for value in values]
    decimals = 3 - math.floor(math.log10(largest))
    if spread > largest * 1e-9:
        decimals = max(decimals, 1 - math.floor(math.log10(spread)))
    return [f"{value:z,.{max(decimals, 0)}f}" for value in values]


def _blocks(columns: list[list[str]], width: int) -> Iterator[list[list[str]]]:
    per_block = max(1, width // (len(GAP) + max(len(cell) for column in columns for cell in column)))
    for start in range(0, len(columns), per_block):
        yield columns[start : start + per_block]


def _print_columns(columns: list[list[str]], last: Sequence[str] | None = None) -> None:
    """Print `columns` aligned to the right, and the `last` one as it is."""
    widths = [max(map(cell_len, column)) for column in columns]
    for i, cells in enumerate(zip(*columns, strict=True)):
        padded = [" " * (width - cell_len(cell)) + cell for cell, width in zip(cells, widths, strict=True)]
        print(GAP.join([*padded, last[i]] if last else padded))
