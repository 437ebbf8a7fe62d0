"""The PDF handout: the listing, the key steps, and the round table."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import fill

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from centra.explainer.printing.drawing import (
    ACCENT,
    INK,
    RULE,
    SOFT,
    STYLE,
    WELL,
    draw_chart,
    draw_picture,
    phase,
    trails_at,
)
from centra.explainer.printing.fonts import FallbackFonts
from centra.explainer.round_table import row_lines
from centra.explainer.textbook import source
from centra.explainer.textbook.recording import TABLE_HEADINGS, HalfStep, Recording
from centra.explainer.textbook.wording import cut_short

TITLE = "k-means, step by step"
LEGEND = "× centre    ··· its trail    shapes: clusters"
# All lengths are in points, from the top left corner of an A4 page.
WIDTH, HEIGHT, MARGIN = 595, 842, 50
BOTTOM, FOOTER = HEIGHT - 62, HEIGHT - 38
PANELS_PER_PAGE = 6
MAX_PANELS = 12  # a longer run shows its first steps and its last
TABLE_LINE = 15
CONTINUED_TOP = 104  # of the table on its later pages
TABLE_COLUMNS = (78, 130, 170, 188, 385, 465, 545)  # where each column ends; the centres' is where it begins
NOTES = {
    "kmeans": (
        "The loop",
        "Assign, then move, until a round changes no label. Neither half-step can raise the inertia, "
        "and there are only finitely many groupings, so the loop ends. It may end in a local optimum: "
        "the best grouping is NP-hard to find.",
    ),
    "assign": ("Assign", "The centres hold still, and each point joins the nearest."),
    "nearest": (
        "The tie rule",
        "Only a strictly smaller distance takes the lead, so a tie goes to the lowest index.",
    ),
    "update": (
        "Move",
        "The labels hold still, and each centre moves to its points' mean: "
        "no spot has a smaller sum of squared distances to them.",
    ),
    "inertia": (
        "The objective",
        "Inertia sums each point's squared distance from its centre. "
        "A larger k can always lower it, so compare inertias only at the same k.",
    ),
}


def write_handout(recording: Recording, path: Path) -> None:
    fonts = FallbackFonts()
    with matplotlib.rc_context(STYLE):
        pages = [_listing_page(recording), *_step_pages(recording), *_table_pages(recording)]
        for number, page in enumerate(pages, 1):
            page.text(MARGIN, FOOTER, f"{TITLE} · centra explain", size=7.5, color=SOFT)
            page.text(WIDTH - MARGIN, FOOTER, f"{number} / {len(pages)}", size=7.5, color=SOFT, ha="right")
            fonts.apply(page.figure)
        # Type 42 looks best, but is valid only for TrueType outlines, which an installed font may not have.
        matplotlib.rcParams["pdf.fonttype"] = 3 if fonts.families else 42
        with PdfPages(path, metadata={"Title": TITLE}) as pdf:
            for page in pages:
                pdf.savefig(page.figure)
    fonts.warn_of_missing()


class _Page:
    def __init__(self, heading: str, size: int = 16) -> None:
        self.figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72))
        self.text(MARGIN, MARGIN, heading, size=size, family="serif", weight="bold")

    def text(self, x: float, top: float, text: str, **look: object) -> None:
        self.figure.text(x / WIDTH, 1 - top / HEIGHT, text, look, va="top", linespacing=1.4)

    def line(self, x: float, baseline: float, text: str, **look: object) -> None:
        self.figure.text(x / WIDTH, 1 - baseline / HEIGHT, text, look)

    def rule(self, y: float, color: str = RULE) -> None:
        ends = [MARGIN / WIDTH, 1 - MARGIN / WIDTH]
        self.figure.add_artist(Line2D(ends, [1 - y / HEIGHT] * 2, color=color, lw=0.6))

    def shade(self, x: float, y: float, width: float, height: float) -> None:
        left, bottom, *size = _box(x, y, width, height)
        self.figure.add_artist(Rectangle((left, bottom), *size, color=WELL, zorder=0))

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        return self.figure.add_axes(_box(x, y, width, height))


def _box(x: float, y: float, width: float, height: float) -> tuple[float, float, float, float]:
    return x / WIDTH, 1 - (y + height) / HEIGHT, width / WIDTH, height / HEIGHT


def _listing_page(recording: Recording) -> _Page:
    scene, page = recording.scene, _Page(TITLE, size=24)
    subtitle = f"{cut_short(scene.title, 44)}: {recording.summary()}"
    page.text(MARGIN, 86, subtitle, size=11, color=ACCENT, weight="bold")
    teaches = fill(scene.teaches, 104, max_lines=8)
    page.text(MARGIN, 105, teaches, color=SOFT)
    top = 136 + 12.6 * teaches.count("\n")
    spacing = (BOTTOM - top - 20) / len(source.LINES)
    page.shade(MARGIN, top, 336, BOTTOM - top)
    for number, line in enumerate(source.LINES, 1):
        _listing_line(page, top + 7 + number * spacing, number, line)
    return page


def _listing_line(page: _Page, y: float, number: int, line: str) -> None:
    code, hash_sign, comment = line.partition("#")
    defines = code.startswith("def ")
    look = {"size": 7.9, "family": "monospace"}
    emphasis = {"color": ACCENT, "weight": "bold"} if defines else {}
    page.line(MARGIN + 18, y, str(number), size=6, color=SOFT, ha="right")
    page.line(MARGIN + 28, y, code, **look, **emphasis)
    page.line(MARGIN + 28, y, " " * len(code) + hash_sign + comment, color=SOFT, style="italic", **look)
    if defines and (note := NOTES.get(code.removeprefix("def ").partition("(")[0])):
        heading, body = note
        page.line(400, y, heading, family="serif", **emphasis)
        page.text(400, y + 6, fill(body, 33), size=8, family="serif")


def _key_steps(recording: Recording) -> list[HalfStep]:
    """Every half-step but the last move of a converged run, which moves nothing."""
    halves = recording.halves if recording.rounds[-1].changed else recording.halves[:-1]
    return halves if len(halves) <= MAX_PANELS else [*halves[: MAX_PANELS - 2], *halves[-2:]]


def _step_pages(recording: Recording) -> Iterator[_Page]:
    halves, layout = _key_steps(recording), recording.layout()
    for first in range(0, len(halves), PANELS_PER_PAGE):
        page = _Page("The key steps, continued" if first else "The key steps")
        page.line(WIDTH - MARGIN, MARGIN + 12, LEGEND, size=7.5, color=SOFT, ha="right")
        for i, half in enumerate(halves[first : first + PANELS_PER_PAGE]):
            x, y = MARGIN + 258 * (i % 2), 92 + 238 * (i // 2)
            view = recording.view_at(half)
            page.line(x, y, phase(half), weight="bold", color=ACCENT)
            if view.inertia is not None:
                page.line(x + 237, y, f"inertia {view.cost}", size=8, color=SOFT, ha="right")
            draw_picture(
                page.axes(x + 24, y + 7, 213, 156), recording, layout, view, trails_at(recording, half)
            )
            page.text(
                x, y + 186, fill(recording.steps[half.step].say, 54, max_lines=3), size=8, family="serif"
            )
        yield page


def _table_pages(recording: Recording) -> Iterator[_Page]:
    page = _Page("Round by round")
    page.text(MARGIN, 78, fill(recording.steps[-1].say, 100), family="serif")
    page.line(MARGIN, 126, "Inertia never rises", weight="bold", color=ACCENT)
    draw_chart(page.axes(MARGIN + 32, 142, WIDTH - 2 * MARGIN - 32, 210), recording, recording.halves[-1])
    y = _table_head(page, 420)
    for row in recording.rounds:
        lines = row_lines(row)
        height = TABLE_LINE * (len(lines) - 1)
        # A round starts a new page to stay whole, unless no page could hold it.
        needed = height if CONTINUED_TOP + 20 + height <= BOTTOM else 0
        for index, cells in enumerate(lines):
            if y + (0 if index else needed) > BOTTOM:
                yield page
                page = _Page("Round by round, continued")
                y = _table_head(page, CONTINUED_TOP)
            _table_line(page, y, cells, color=INK)
            y += TABLE_LINE
        page.rule(y - 7)
        y += 8
    yield page


def _table_head(page: _Page, y: float) -> float:
    """Returns the baseline of the first line under it."""
    _table_line(
        page, y, tuple(heading.replace(" after", "\nafter") for heading in TABLE_HEADINGS), color=SOFT
    )
    page.rule(y + 6, INK)
    return y + 20


def _table_line(page: _Page, y: float, cells: tuple[str, ...], color: str) -> None:
    for x, heading, cell in zip(TABLE_COLUMNS, TABLE_HEADINGS, cells, strict=True):
        page.line(x, y, cell, size=9, color=color, ha="left" if heading == "Centres" else "right")
