"""Numbers and the table's own text, as the page shows them."""

import math
import re

from markupsafe import Markup, escape

LONGEST_NAME = 120
# Controls, halves of characters, and the marks that would reverse the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"
_RIGHT_TO_LEFT_PHRASE = re.compile(f"{_RIGHT_TO_LEFT}(?:[ _\u200c]+{_RIGHT_TO_LEFT})*")
_OPTION = re.compile(r"(?<!\S)--[a-z][a-z-]{0,20}\b")
_MAGNITUDES = [(1e12, "T"), (1e9, "B"), (1e6, "M")]


def plain(text: object) -> str:
    """The text with every unprintable character shown as a replacement mark."""
    return _UNPRINTABLE.sub("\ufffd", str(text))


def name(text: object) -> Markup:
    """A name from the table, which runs in its own direction and leaves its neighbours alone."""
    shown = plain(text)
    shown = shown if len(shown) <= LONGEST_NAME else shown[:LONGEST_NAME] + "…"
    return Markup("<bdi>{}</bdi>").format(escape(shown).replace("_", Markup("_<wbr>")))


def sentence(text: str) -> Markup:
    """An English sentence whose Persian, Arabic or Hebrew names keep their places in it."""
    html = _OPTION.sub(r"<code>\g<0></code>", str(escape(plain(text))))
    return Markup(_RIGHT_TO_LEFT_PHRASE.sub(r"<bdi>\g<0></bdi>", html))


def amount(value: float, spread: float) -> str:
    """A value with the digits that matter in a column with this standard deviation."""
    needs_digits = spread / 1000 < abs(value) < spread / 10 and (value % 1 != 0 or spread > 1e5)
    # A small value of a skewed column would otherwise show as 0.
    resolution = abs(value) if needs_digits else spread
    if not 0 < resolution < math.inf:
        return f"{value:,.10g}".replace("-", "−")
    decimals = 1 - math.floor(math.log10(resolution))
    size, suffix = next((unit for unit in _MAGNITUDES if abs(value) >= unit[0] and decimals <= -4), (1.0, ""))
    decimals = max(decimals + round(math.log10(size)), 1 if suffix else 0)
    if decimals > 7 or abs(value) >= 1e15:
        digits = 2 + math.floor(math.log10(max(abs(value) / resolution, 1)))
        return f"{value:.{digits + 1}g}".replace("-", "−")
    return f"{value / size:z,.{decimals}f}{suffix}".replace("-", "−")


def distance_text(distance: float, usual: float) -> str:
    """Distances line up on the same decimals, in whatever unit."""
    return f"{distance:.2f}" if 0.3 < usual < 1000 else amount(distance, usual / 10)


def tick(value: float, step: float) -> str:
    """The shortest label for a multiple of a round step."""
    units = [*_MAGNITUDES, (1e3, "k")] if step >= 5000 and abs(value) < 1e15 else []
    size, suffix = next((unit for unit in units if abs(value) >= unit[0]), (1.0, ""))
    return f"{value / size:z,.12g}{suffix}".replace("-", "−")


def percent(share: float) -> str:
    """A share that rounds to none or all only if it is."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def score(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def firmness(score: float) -> str:
    """A word for a stability score."""
    if math.isnan(score):
        return "unmeasured"
    return "firm" if score >= 0.85 else "fair" if score >= 0.6 else "fragile"
