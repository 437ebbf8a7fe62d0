import re
import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure
from PIL import Image

from centra.explainer import explain
from centra.explainer.marks import MAX_STYLES, style


@pytest.fixture
def printed_pages(monkeypatch):
    """The text on each figure that is saved."""
    pages, save = [], Figure.savefig

    def spy(figure, *arguments, **options):
        texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
        pages.append([text.get_text() for text in texts])
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", spy)
    return pages


def test_handout_has_the_listing_the_key_steps_and_the_round_table(tmp_path, printed_pages):
    explain(preset="two-squares").save(tmp_path / "steps.pdf")
    listing, steps, table = printed_pages
    assert "def assign(points, centers):" in listing
    assert {"Start", "Round 1 · move", "inertia 124.67", "Round 3 · assign"} <= set(steps)
    assert {"124.67", "45.56", "(6.33, 6.17)"} <= set(table)
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "steps.pdf").read_bytes())) == 3


def test_names_in_the_handout_are_not_read_as_formulas(tmp_path, printed_pages):
    explain({r"$\oops{$": 0, "B": 1, "C": 5}, init="first").save(tmp_path / "steps.pdf")
    assert r"$\oops{$" in printed_pages[1]


def test_animation_loops_through_distinct_frames(tmp_path):
    explain(preset="four-points").save(tmp_path / "steps.gif")
    with Image.open(tmp_path / "steps.gif") as animation:
        assert animation.n_frames == 5 + 5  # five half-steps, and one glide
        assert animation.info["loop"] == 0


def test_a_round_of_the_table_is_not_split_between_pages(tmp_path, printed_pages):
    explain([[x, x * x % 17] for x in range(70)], 7, init="first").save(tmp_path / "steps.pdf")
    tables = [page for page in printed_pages if page[0].startswith("Round by round")]
    assert len(tables) > 1
    assert all(sum(text.startswith("(") for text in page) % 7 == 0 for page in tables)


def test_animation_keeps_the_tints_of_the_cells_apart(tmp_path):
    explain(preset="k-means++").save(tmp_path / "steps.gif")
    with Image.open(tmp_path / "steps.gif") as animation:
        animation.seek(animation.n_frames - 1)
        counts = animation.convert("RGB").getcolors()
    assert sum(count > 20_000 for count, _ in counts) == 1 + 3  # the white ground, and a tint for each cell


def write_font(path, letters):
    """A font that draws each of the letters as a filled triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "triangle"])
    font.setupCharacterMap({ord(letter): "triangle" for letter in letters})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "triangle": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "triangle": (1000, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Triangles", "styleName": "Regular", "psName": "Triangles"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


@pytest.mark.parametrize("name", ["steps.pdf", "steps.gif"])
def test_names_are_drawn_in_an_installed_font_that_has_their_letters(name, tmp_path, monkeypatch):
    write_font(tmp_path / "triangles.ttf", "北京")
    (tmp_path / "damaged.ttf").write_text("no font")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, tmp_path.glob("*.ttf"))))
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always", UserWarning)  # matplotlib warns of each letter that it cannot draw
        explain({"北京": 0, "تهران": 1, "C": 5}, init="first").save(tmp_path / name)
    assert [str(warning.message) for warning in heard if warning.category is UserWarning] == []


@pytest.mark.parametrize("name", ["steps.pdf", "steps.gif"])
def test_letters_that_no_font_has_get_one_warning(name, tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(UserWarning, match="No installed font has 서 and 울") as heard:
        explain({"서울": 0, "B": 1, "C": 5}, init="first").save(tmp_path / name)
    assert [warning.filename for warning in heard] == [__file__]


def test_page_with_every_preset_is_under_a_megabyte():
    assert len(explain(preset="letters-bad-start").to_html().encode()) < 1_000_000


def test_an_unknown_format_is_refused_and_the_file_kept(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"\.html, \.pdf or \.gif"):
        explain().save(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_clusters_differ_by_more_than_colour():
    assert len({style(label)[1] for label in range(8)}) == 8
    assert len({style(label) for label in range(MAX_STYLES)}) == MAX_STYLES
