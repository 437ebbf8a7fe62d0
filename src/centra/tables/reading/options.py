"""The overrides for every guess that reading makes."""

from dataclasses import dataclass

FORMATS = ("csv", "xlsx", "parquet", "json", "jsonl", "npy")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table; None leaves a choice to be settled from the file."""

    format: str | None = None
    """One of FORMATS; "csv" is any delimited text."""
    separator: str | None = None
    """One character, "tab", "whitespace" for runs of blanks, or "none" for one column."""
    header: bool | None = None
    """Whether the table's first row holds the column names."""
    skip_rows: int | None = None
    """How many lines (or sheet rows) lie above the table, empty ones included."""
    skip_footer: int | None = None
    """How many non-empty rows at the end are not data; 0 keeps a totals row."""
    units_row: bool | None = None
    """Whether the row under the header holds units."""
    decimal: str | None = None
    """The decimal mark: "." or ","."""
    encoding: str | None = None
    sheet: str | int | None = None
    """A sheet's name, or its position counted from 1; in JSON, the key that holds the rows."""
    na: tuple[str, ...] = ()
    """Cell values that mean missing, beside the usual markers. A number matches in any spelling."""

    def __post_init__(self) -> None:
        if self.format is not None and self.format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {self.format!r}")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", not {self.decimal!r}')
        for name in ("skip_rows", "skip_footer"):
            if (getattr(self, name) or 0) < 0:
                raise ValueError(f"{name} must be 0 or more, not {getattr(self, name)}")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f'unknown encoding "{self.encoding}"; try utf-8 or cp1252') from None
