"""Tell numbers that label a row (IDs, dates, codes) from numbers that measure it."""

import re
from typing import cast

import numpy as np
import polars as pl

from centra.tables.column_names import folded
from centra.tables.reading.spelling import has_leading_zeros

SERIAL_DATES = 10_000, 55_000  # 1927 to 2050, as spreadsheets count days
RECENT_SERIAL_DATES = 40_179, 47_848  # 2010 to 2030

# Words are looked for at the end of a name, where its subject stands: "phone calls" is no phone number.
_ID = re.compile(
    r"^(id|index|idx|row|unnamed( \d+)?|#)$|^id |\b(id|uuid|guid|identifier|sku|ssn|isbn|شناسه|ردیف)$"
    r"|\b(cust|customer|client|user|member|order|product|item|account|patient|student|employee|emp|store"
    r"|row|record|invoice|transaction|session|serial|phone|ticket|case|sample|subject) ?(id|no|nr|number|#)$"
    r"|\b(phone|telephone|code number)$|(编号|序号|学号|工号|番号)$"
)
_MAYBE_ID = re.compile(r"\b(no|nr|num|number|key)$|#$")
_CATEGORY = re.compile(
    r"\b(class|label|target|cluster|segment|type|category|group|species|variety|region|channel|gender|sex"
    r"|status)( \d)?$|类别$"
)
_CODE = re.compile(r"(?<!of )\b(code|zip|zipcode|postcode|plz|fips|کد)$|代码$")
_QUANTITY = re.compile(
    r"^[xyz]\d*$|^n |\b(number|num|no of|count|qty|quantity|amount|total|age|years|months|days|hours|score"
    r"|rating|size|children|kids|dependents|visits|orders|purchases|calls|rooms|bedrooms|bathrooms|price)\b"
)
_DATES = [  # a name, and the values that bear it out
    (re.compile(r"\b(year|yr)\b"), 1500, 2200),
    (re.compile(r"^(month|day|weekday|week|quarter|hour)$|^(day|week|month|hour) of "), 0, 366),
    (re.compile(r"\b(date|datetime|timestamp)$|^date\b|^(created|updated) at$"), 10_000, float("inf")),
    (re.compile(r"\b(joined|born|birth|birthday|dob|hired|signup|since)$"), *SERIAL_DATES),
]
_DATE_HINT = re.compile(r"(?i)date|datum|fecha|joined|created|birth|\bdob\b|_at$|_on$")

MAX_CODES = 10  # more distinct integers than this are taken for a quantity, unless the name says otherwise
MAX_NAMED_CODES = 100
MAX_CODE_SPAN = 12
MAX_SMALL_SPAN = 20  # wide enough for a 0 to 10 scale or points typed from squared paper
MIN_ROWS_FOR_PATTERNS = 20  # in fewer rows, measurements are distinct and dense by chance
MIN_ID_DIGITS = 8


def label_by_name(name: str, column: pl.Series) -> str | None:
    """Why the column's name, borne out by its values, marks it as no measurement; None if it does not."""
    words = _words(name)
    for pattern, earliest, latest in _DATES:
        if pattern.search(words) and _lies_within(column, earliest, latest):
            return "a date"
    if _ID.search(words) and is_whole(column):
        return "an ID"
    if _CODE.search(words) and is_whole(column):
        return "a code"
    if _CATEGORY.search(words) and is_whole(column):
        n_codes = column.drop_nulls().n_unique()
        return "a code" if n_codes <= MAX_NAMED_CODES and n_codes < column.count() else None
    return None


def looks_like_id(name: str, column: pl.Series, written: pl.Series, is_first: bool) -> bool:
    """Whether the values give an ID away: a running number, or digits of one fixed length."""
    if not is_whole(column):
        return False
    hints_at_id = _MAYBE_ID.search(_words(name)) or name.endswith("ID")  # "Policy No", but also "votes no"
    if hints_at_id and (is_first or column.is_sorted()):
        return _is_distinct(column)
    if names_a_quantity(name):
        return False
    low, high = extremes(column)
    if column.count() < MIN_ROWS_FOR_PATTERNS:
        counts_up = len(column) >= 5 and low in (0, 1) and (column.diff().slice(1) == 1).all()
        return is_first and counts_up
    is_dense = column.count() - 1 <= high - low < 2 * column.count()
    is_long = len(f"{low:.0f}") == len(f"{high:.0f}") >= MIN_ID_DIGITS
    if is_dense or (is_first and (is_long or has_leading_zeros(written))):
        return _is_distinct(column)
    return False


def looks_like_codes(name: str, column: pl.Series) -> bool:
    """Whether the column repeats a few neighbouring integers, as categories do."""
    if not is_whole(column) or names_a_quantity(name):
        return False
    low, high = extremes(column)
    return high - low <= MAX_CODE_SPAN and column.drop_nulls().n_unique() <= min(
        MAX_CODES, column.count() / 3
    )


def may_be_serial_dates(name: str, column: pl.Series) -> bool:
    """Whether the column could be dates that lost their format in a spreadsheet. Salaries can look alike."""
    if _DATE_HINT.search(name):
        return _lies_within(column, *SERIAL_DATES)
    return is_whole(column) and _lies_within(column, *RECENT_SERIAL_DATES) and not names_a_quantity(name)


def names_a_quantity(name: str) -> bool:
    return _QUANTITY.search(_words(name)) is not None


def is_small_integers(column: pl.Series) -> bool:
    low, high = extremes(column)
    return high - low <= MAX_SMALL_SPAN and is_whole(column)


def extremes(column: pl.Series) -> tuple[float, float]:
    """The least and greatest of a column that holds at least one number."""
    return cast(float, column.min()), cast(float, column.max())


def _lies_within(column: pl.Series, least: float, most: float) -> bool:
    low, high = extremes(column)
    return least <= low and high <= most


def _words(name: str) -> str:
    """Return "customer id" for CustomerID, customer_id or "Customer-ID (old)"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*\)$", " ", name.strip())
    return " ".join(re.findall(r"[^\W_]+|#", folded(spaced)))


def is_whole(column: pl.Series) -> bool:
    # The first rows settle it for most columns of fractions; a null is NaN, which passes.
    parts = (part.to_numpy() for part in (column.slice(0, 100), column))
    return not any((values > np.floor(values)).any() for values in parts)


def _is_distinct(column: pl.Series) -> bool:
    return column.drop_nulls().n_unique() == column.count()
