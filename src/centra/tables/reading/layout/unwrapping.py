"""Delimited text whose separators are hidden from a CSV parser."""

import re

from centra.tables.reading import spelling

MAX_FIRST_LINE = 2**16
_POINT = re.compile(
    rb"(?m)^ *(?:(\w+) *[:=]? *)?\( *([-+.\deE]+(?: *, *[-+.\deE]+)+) *\) *[,;]? *(?=\r?$)",
)
_QUOTED_LINE = re.compile(rb'(?m)^"((?:[^"\n]|"")*)"(?=\r?$)')
_WIDE_COMMA = "，".encode()


def unwrap(data: bytes, notes: list[str]) -> bytes:
    """Rewrite the lines as plain CSV, keeping their numbering. The first line decides whether to look."""
    first = data[:MAX_FIRST_LINE].lstrip().partition(b"\n")[0]
    if _POINT.match(first) and not _POINT.sub(b"", data).strip():
        notes.append("Read each line as a point, such as (1, 2); --separator overrides this.")
        return _POINT.sub(lambda point: b",".join(filter(None, point.groups())), data)
    # A spreadsheet that expected another separator saves each line as one quoted cell.
    line = _QUOTED_LINE.match(first)
    is_row = line and re.search(rb"[,;\t]", line[1]) and not spelling.is_number(line[1].decode())
    if is_row and not _QUOTED_LINE.sub(b"", data).strip():
        notes.append("Removed the quotes around each whole line; --separator none keeps it as one cell.")
        return _QUOTED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), data)
    if (
        _WIDE_COMMA in first
        and not re.search(rb"[,;\t]", data)
        and all(_WIDE_COMMA in line for line in data.splitlines() if line.strip())
    ):
        notes.append("Split cells at full-width commas; --separator overrides this.")
        return data.replace(_WIDE_COMMA, b",")
    return data
