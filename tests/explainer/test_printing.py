import re

import pytest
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
