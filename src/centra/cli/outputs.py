"""What `fit` and `predict` both do with their results."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from centra.atomic_file import check_not_input, check_writable
from centra.cli.terminal import tell

if TYPE_CHECKING:
    from centra.tables.segments.assignment import Assignment

OutOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write every row with its cluster: .csv, .tsv, .xlsx or .parquet; .npy: labels."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of the summary.")]
MemoryOption = Annotated[
    str | None, typer.Option(metavar="SIZE", help="A budget such as 2GB; a file that needs more is streamed.")
]
MissingOption = Annotated[
    str | None, typer.Option(metavar="HOW", help="For empty cells: median (default), drop or error.")
]


def check_outputs(inputs: list[str], out: Path | None, *others: Path | None) -> None:
    """Refuse before any work what would fail, or destroy something, after it."""
    from centra.tables.output.rows import output_format
    from centra.tables.reading import source_path

    outputs = [path for path in (out, *others) if path is not None]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise ValueError("two outputs have the same name; give each its own file")
    for output in outputs:
        for source in filter(None, map(source_path, inputs)):
            check_not_input(output, source)
        check_writable(output)
    if out is not None:
        output_format(out)


def tell_remarks(assignment: Assignment, out: Path | None) -> None:
    for decision in assignment.decisions:
        tell("note", decision)
    for warning in assignment.warnings:
        tell("warning", warning)
    if out is not None and out.suffix.lower() == ".npy":
        tell("wrote", f"{out} (each row's cluster)")
    elif out is not None:
        added = ", ".join(f'"{column.name}"' for column in assignment.added_columns())
        tell("wrote", f"{out} (every row, with {added} added)")


def print_json(assignment: Assignment, fields: dict[str, Any]) -> None:
    """Print `fields` between the row counts and the remarks. Arrays become lists."""
    counts = {
        "rows": len(assignment.labels),
        "rows_used": len(assignment.used),
        "cells_filled": assignment.n_filled,
    }
    remarks = {"decisions": assignment.decisions, "warnings": assignment.warnings}
    print(json.dumps(counts | fields | remarks, default=lambda array: array.tolist()))
