"""Installed fonts for the letters that matplotlib's own lack, such as Chinese, Japanese and Korean."""

import warnings
from collections.abc import Iterator
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from centra.explainer.textbook.wording import series

BUNDLED = "DejaVu Sans"  # it has more scripts than its serif sibling
PLACEHOLDER = "□"


class FallbackFonts:
    """Finds a font for each letter of one document, and remembers the letters that have none."""

    def __init__(self) -> None:
        self.families: list[str] = []  # of the installed fonts that were needed
        self.known = set(_letters_in(font_manager.findfont(BUNDLED)))
        self.missing: set[str] = set()

    def apply(self, figure: Figure) -> None:
        for text in figure.findobj(Text):
            content = text.get_text()
            lacking = set(content) - {"\n"} - _letters_in(font_manager.findfont(text.get_fontproperties()))
            if lacking:
                self._search(lacking - self.known - self.missing)
                text.set_fontfamily([*text.get_fontfamily(), BUNDLED, *self.families])
                text.set_fontweight("normal")  # many such fonts have no bold
                text.set_text("".join(PLACEHOLDER if each in self.missing else each for each in content))

    def warn_of_missing(self) -> None:
        if self.missing:
            warnings.warn(
                f"No installed font has {series(sorted(self.missing))}, so {PLACEHOLDER} is drawn instead. "
                "Install a font for that script, such as Noto Sans CJK, or save the page as .html.",
                stacklevel=4,  # the call of Explanation.save
            )

    def _search(self, wanted: set[str]) -> None:
        for path, font in _installed_fonts() if wanted else ():
            if any(font.get_char_index(ord(letter)) for letter in wanted):
                font_manager.fontManager.addfont(path)  # matplotlib's list may be older than the font
                self.families.append(font.family_name)
                self.known |= _letters_in(path)
                wanted -= self.known
                if not wanted:
                    return
        self.missing |= wanted


def _installed_fonts() -> Iterator[tuple[str, FT2Font]]:
    """Those of regular style that have outlines, in a fixed order."""
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # a damaged font, or bitmaps such as colour emoji
            continue
        # A last-resort font claims every letter, and draws a box for each.
        is_real = "lastresort" not in font.family_name.lower().replace(" ", "")
        if font.scalable and is_real and not any(word in font.style_name for word in ("Bold", "Italic")):
            yield path, font


@lru_cache
def _letters_in(path: str) -> frozenset[str]:
    return frozenset(map(chr, FT2Font(path).get_charmap()))
