"""How people write numbers, dates and missing values. Each pattern serves both `re` and polars."""

import re

import polars as pl

MISSING_MARKERS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "<na>", "null", "(null)", "none", "nil", "missing", "\\n"}
    | {"?", "-", "--", "---", "—", ".", "..", "...", "…"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
BOOLEANS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}

# Full-width, Arabic-Indic, Persian, Devanagari, Bengali and Thai digits.
_ZEROS = "０٠۰०০๐"
_TO_ASCII = {
    **{chr(ord(zero) + digit): str(digit) for zero in _ZEROS for digit in range(10)},
    **dict(zip("−–－＋．，％٪٫٬’（）\u00a0\u202f\u2009", "---+.,%%.''()   ", strict=True)),
    **dict.fromkeys("\u200b\u200e\u200f\u061c\ufeff\0", ""),
}
_TRANSLATION = str.maketrans(_TO_ASCII)

CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|NT|MX|[ACRS])?[$＄]|[€£¥￥₹₽₩₺₪₫₴₦₱฿﷼元円]|zł|Kč|kr\.?|Rs\.?|ریال|تومان"
    r"|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|RUB)"
)


def _number_pattern(decimal: str) -> str:
    mark, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    thousands = rf"[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+"
    lakhs = rf"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    whole = rf"(?:[0-9]+|{thousands}|{lakhs})"
    digits = rf"(?:{whole}(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    before, after = rf"(?:{CURRENCY} *)?", rf"(?: *(?:{CURRENCY}|%))?"
    signed = rf"[-+] ?{before}{digits}|{before}[-+]?{digits}|{before}{digits}-"
    return rf"^(?:(?:{signed}){after}|{before}\({before}{digits}{after}\){after})$"


_NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()))
# A number and then its unit: "12 kg", "3.5°C", "80 km/h". "4th" and "9 am" are no amounts.
_QUANTITY = r"^([-+]?[0-9.,' ]*[0-9]) ?([^\W\d_]{1,12}[23²³]?(?:/[^\W\d_]{1,6}[23²³]?)?|° ?[CF]?|[℃℉‰])\.?$"
_NOT_UNITS = frozenset({"st", "nd", "rd", "th", "am", "pm"})
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d{{4}}-\d\d|\d\d?:\d\d(?::\d\d)?|\d{{4}}年\d\d?月(?:\d\d?日)?"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}})(?:[ T.,].*)?",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """The text with ASCII digits and signs, and no padding."""
    return text.translate(_TRANSLATION).strip()


def plain_column(column: pl.Series) -> pl.Series:
    """`plain` for a whole column."""
    return column.str.replace_many(_TO_ASCII).str.strip_chars()


def is_missing(text: str) -> bool:
    return plain(text).lower() in MISSING_MARKERS


def is_number(text: str) -> bool:
    """Whether the text is a number under either decimal mark."""
    return _ANY_NUMBER.match(plain(text)) is not None


def unit_of(text: str) -> str | None:
    """The "kg" of "12 kg", in the singular so that "1 day" and "2 days" agree."""
    match = re.match(_QUANTITY, plain(text))
    if not match or match[2].lower() in _NOT_UNITS or not is_number(match[1]):
        return None
    return match[2].removesuffix("s") if len(match[2]) > len("ms") and "/" not in match[2] else match[2]


def without_unit(texts: pl.Series, unit: str) -> pl.Series:
    """The number in each plain text that has this unit, and null for the others. Zero needs no unit."""
    plural = "s?" if len(unit) > 1 else ""
    return texts.str.extract(rf"^(.*[0-9]) ?{pl.escape_regex(unit)}{plural}\.?$").zip_with(
        texts != "0", texts
    )


def is_date(text: str) -> bool:
    return _DATE.fullmatch(plain(text)) is not None


def has_leading_zeros(written: pl.Series) -> bool:
    """Whether cells such as "00417" would change if they were stored as numbers."""
    return written.dtype == pl.String and written.str.contains(r"^\s*0\d").any()


def decimal_mark(texts: pl.Series) -> str | None:
    """The mark under which more of these plain texts are numbers; None where both do equally well."""
    with_point, with_comma = (texts.str.contains(_NUMBER[mark]).sum() for mark in ".,")
    return None if with_point == with_comma else "." if with_point > with_comma else ","


def swap_marks(texts: pl.Expr) -> pl.Expr:
    """Let a cast read decimal commas, and fail on points."""
    return texts.str.replace(".", "!", literal=True).str.replace(",", ".", literal=True)


def to_numbers(texts: pl.Series, decimal: str) -> pl.Series:
    """Plain texts as floats, null where a text is no number under this decimal mark."""
    swapped = texts if decimal == "." else texts.to_frame().select(swap_marks(pl.all())).to_series()
    numbers = swapped.cast(pl.Float64, strict=False)
    rest = (numbers.is_null() & texts.is_not_null()).arg_true()
    return numbers.scatter(rest, _undress(texts.gather(rest), decimal)) if len(rest) else numbers


def _undress(texts: pl.Series, decimal: str) -> pl.Series:
    """The slow way, for numbers with thousands marks, currency, or an accountant's minus."""
    text = pl.col("text")
    bare = text.str.replace_all(CURRENCY, "")
    digits = bare.str.replace_all(rf"[^-+0-9eE{decimal}]", "").str.strip_chars("+-")
    size = digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    signed = pl.when(text.str.contains(r"(?:^|[^eE])-|\(")).then(-size).otherwise(size)
    numbers = texts.to_frame("text").select(pl.when(text.str.contains(_NUMBER[decimal])).then(signed))
    return numbers.to_series()
