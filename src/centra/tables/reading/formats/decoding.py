"""Bytes to text."""

import codecs

# Those that spreadsheets write; with more to choose from, chardet is wrong more often.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1256", "gb18030", "cp932", "cp949"),
)


def guess_encoding(data: bytes, notes: list[str]) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS, compat_names=False)
    if (encoding := found["encoding"]) is None:
        raise ValueError("the file is not text, a workbook, Parquet or .npy; if it is text, pass --encoding")
    if not encoding.startswith(("utf", "ascii")):
        notes.append(f"Read the text as {encoding}; if letters look wrong, pass --encoding.")
    return "utf-8" if encoding == "ascii" else encoding


def to_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The same text as UTF-8 with no byte-order mark, which is what polars reads."""
    # Spares a large plain file a scan that takes longer than parsing it. UTF-16 has a NUL early on.
    if encoding is None and data.isascii() and b"\0" not in data[:2]:
        return data
    encoding = encoding or guess_encoding(data, notes)
    try:
        return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not {encoding} text; pass --encoding, such as cp1252") from None
