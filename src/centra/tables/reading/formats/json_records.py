"""JSON and JSON Lines: records, named points, columns or rows."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from centra.tables.reading import limits
from centra.tables.reading.formats import frames
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import RawTable, unique_names
from centra.tables.remarks import excerpt

_GAP = re.compile(r"[\s,]*")
# Outside strings: a comment, a code fence, or a comma after the last item.
_TYPED_EXTRAS = re.compile(r'("(?:\\.|[^"\\\n])*")|//.*|^```.*|,(?=\s*[\]}])', re.MULTILINE)
_COORDINATE = re.compile(r"[xyzw]\d*", re.IGNORECASE)


def read_json(data: bytes, options: ReadOptions, notes: list[str]) -> RawTable:
    """Read UTF-8 text that holds one JSON value, or one for each row."""
    values = _parse(data.decode())
    document = values[0] if len(values) == 1 else values
    if isinstance(document, dict):
        return _from_object(document, options, notes)
    if not isinstance(document, list):
        raise ValueError("the JSON is a single value, not a list of records or an object of named points")
    return _from_list(document, options)


def _parse(text: str) -> list[Any]:
    try:
        try:
            return list(_values(text))
        except json.JSONDecodeError:
            return list(_values(_TYPED_EXTRAS.sub(r"\1", text)))
    except json.JSONDecodeError as error:
        is_last = not error.doc[error.pos :].strip().count("\n")
        fault = "is cut off or not valid JSON" if is_last else "is not valid JSON"
        line = min(error.lineno, error.doc.rstrip().count("\n") + 1)
        raise ValueError(f"line {line} {fault} at character {error.colno}: {error.msg}") from None
    except RecursionError:
        raise limits.too_deep() from None


def _values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep only the last of two points with one name."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {excerpt(key)} appears twice in one JSON object; rename one")
    return fields


def _from_list(rows: list[Any], options: ReadOptions) -> RawTable:
    if all(isinstance(row, dict) for row in rows):
        return RawTable(_frame([_flatten(row) for row in rows]), "record")
    if any(isinstance(row, dict) for row in rows):
        odd = next(number for number, row in enumerate(rows, 1) if not isinstance(row, dict))
        raise ValueError(f"record {odd} is not an object, as the others are")
    rows = [row if isinstance(row, list) else [row] for row in rows]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ValueError(f"record {number} has {len(row)} values, but the first has {len(rows[0])}")
    has_header = options.header
    if has_header is None:
        has_header = frames.are_names(rows[0])
    names = unique_names(map(str, rows[0]) if has_header else [""] * len(rows[0]))
    cells = _frame([_flatten(dict(zip(names, row, strict=True))) for row in rows[has_header:]])
    is_array = not has_header and pl.String not in cells.dtypes
    return RawTable(cells, "record", has_header=has_header, is_array=is_array)


def _from_object(fields: dict[str, Any], options: ReadOptions, notes: list[str], depth: int = 0) -> RawTable:
    limits.check_nesting(depth)
    if isinstance(fields.get("columns"), list) and _holds_rows(fields.get("data"), list):
        return _from_list([fields["columns"], *fields["data"]], replace(options, header=True))
    if (key := _key_of_table(fields, options.sheet)) is not None:
        notes.append(f"Read the rows under the key {excerpt(key)}; --sheet overrides this.")
        if isinstance(fields[key], dict):
            return _from_object(fields[key], replace(options, sheet=None), notes, depth + 1)
        return _from_list(fields[key], options)
    members = list(fields.values())
    if not members or not (_holds_rows(members, dict) or _holds_rows(members, list)):
        return _from_list([fields], options)
    if _keys_are_columns(members) if options.header is None else options.header:
        notes.append("Read each key as a column; --no-header reads each as a named row.")
        return RawTable(_frame(_transposed(fields)), "record")
    notes.append("Read each key as a named row; --header reads each as a column.")
    raw = _from_list(members, replace(options, header=False))
    *_, name = unique_names([*raw.cells.columns, "name"])
    # Records filed under an ID have units of their own, and so are a table, not points in one space.
    coordinates = [column.name for column in raw.cells if column.cast(pl.Float64, strict=False).count()]
    is_array = raw.is_array or all(map(_COORDINATE.fullmatch, coordinates))
    cells = raw.cells.insert_column(0, pl.Series(name, list(fields)))
    return replace(raw, cells=cells, is_array=is_array, row_names=name)


def _holds_rows(value: Any, kind: type | tuple[type, ...] = (dict, list)) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, kind) for row in value)


def _key_of_table(fields: dict[str, Any], wanted: str | int | None) -> str | None:
    """The key under which a wrapper such as {"count": 2, "items": [...]} keeps its rows."""
    if wanted is not None:
        if not isinstance(fields.get(str(wanted)), dict | list):
            raise ValueError(f"the JSON has no rows under the key {excerpt(str(wanted))}")
        return str(wanted)
    sizes = {key: len(value) for key, value in fields.items() if _holds_rows(value)}
    objects = {key: value for key, value in fields.items() if isinstance(value, dict)}
    if not sizes and (
        len(objects) < len(fields)
        or len({frozenset(value) for value in objects.values()}) > 1
        or len(fields) == 1
    ):
        sizes = {
            key: len(value)
            for key, value in objects.items()
            if _holds_rows(list(value.values())) or any(map(_holds_rows, value.values()))
        }
        if len(sizes) > 1:
            return None
    return max(sizes, key=sizes.__getitem__, default=None)


def _keys_are_columns(members: list[Any]) -> bool:
    """pandas writes {"x": {"0": 1, "1": 2}}; of lists, there are more rows than columns."""
    if isinstance(members[0], dict):
        return all(key.isdecimal() for key in members[0]) or _is_typed_by_key(
            [list(m.values()) for m in members]
        )
    return len(members[0]) > len(members) or _is_typed_by_key(members)


def _is_typed_by_key(members: list[list[Any]]) -> bool:
    is_text = [{isinstance(value, str) for value in member if value is not None} for member in members]
    return {True} in is_text and {False} in is_text and {True, False} not in is_text and len(members[0]) > 2


def _transposed(columns: dict[str, Any]) -> list[dict[str, Any]]:
    if len({len(column) for column in columns.values() if isinstance(column, list)}) > 1:
        raise ValueError("the JSON's lists differ in length, so they are not the columns of one table")
    rows: dict[Any, dict[str, Any]] = {}
    for name, column in columns.items():
        for key, value in column.items() if isinstance(column, dict) else enumerate(column):
            rows.setdefault(key, {})[name] = value
    return [_flatten(row) for row in rows.values()]


def _flatten(record: dict[str, Any], depth: int = 1) -> dict[str, Any]:
    """{"a": {"b": 1}, "c": [2, 3]} becomes the columns a.b, c.1 and c.2."""
    limits.check_nesting(depth)
    if {dict, list}.isdisjoint(map(type, record.values())):
        return record
    pairs = []
    for key, value in record.items():
        if isinstance(value, list):
            value = {str(position): item for position, item in enumerate(value, 1)}
        if isinstance(value, dict):
            pairs += [(f"{key}.{inner}", item) for inner, item in _flatten(value, depth + 1).items()]
        else:
            pairs.append((key, value))
    return _without_repeats(pairs)


def _frame(records: list[dict[str, Any]]) -> pl.DataFrame:
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_shape(len(records), len(keys), limits.MAX_GRID_CELLS)
    columns = (frames.column_of([record.get(key) for record in records]) for key in keys)
    return pl.DataFrame(dict(zip(unique_names(keys), columns, strict=True)))
