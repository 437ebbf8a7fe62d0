"""The options that override guesses about a file, declared once for every command that reads one."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer


def _option(name: str, kind: Any, flag: str, help: str, metavar: str | None = None) -> inspect.Parameter:
    annotation: Any = Annotated[kind | None, typer.Option(flag, help=help, metavar=metavar)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


_OPTIONS = [
    _option(
        "na", list[str], "--na", "A value that means missing; may be repeated. none: guess no code.", "VALUE"
    ),
    _option("format", str, "--format", "csv, xlsx, parquet, json, jsonl or npy.", "NAME"),
    _option("sheet", str, "--sheet", "A workbook's sheet, by name or by position from 1.", "SHEET"),
    _option("separator", str, "--separator", "One character, tab, whitespace or none.", "MARK"),
    _option("decimal", str, "--decimal", "The decimal mark: . or ,", "MARK"),
    _option("encoding", str, "--encoding", "The text encoding, such as cp1252.", "NAME"),
    _option("header", bool, "--header/--no-header", "Whether the first row holds column names."),
    _option("units_row", bool, "--units-row/--no-units-row", "Whether units stand under the names."),
    _option("skip_rows", int, "--skip-rows", "Lines above the table.", "N"),
    _option("skip_footer", int, "--skip-footer", "Rows at the end that are not data.", "N"),
]


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reading options to a command, which gets those given in its `reading: dict[str, Any]`.

    The keys are the fields of `ReadOptions`, which `centra.segment` also takes.
    """

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        reading = {option.name: arguments.pop(option.name) for option in _OPTIONS}
        reading["na"] = tuple(reading["na"]) if reading["na"] else None
        command(**arguments, reading={name: value for name, value in reading.items() if value is not None})

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]
    parameters = own + _OPTIONS
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper
