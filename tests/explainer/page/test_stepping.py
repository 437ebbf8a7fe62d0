"""All that is recorded, in Chromium with no network."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from centra.explainer import explain
from centra.explainer.inputs.presets import PRESETS, preset_scene


@pytest.fixture(scope="module")
def shared_page(open_page):
    return open_page(explain())


@pytest.fixture
def page(shared_page):
    shared_page.reload()
    shared_page.wait_for_selector("#position:not(:empty)")
    return shared_page


def choose(page, preset):
    page.select_option("#example", preset)
    expect(page.locator("#teaches")).to_have_text(preset_scene(preset).teaches)


def clusters(page):
    return "".join(page.locator("#points tbody td:last-child").all_inner_texts())


def lines_per_centre(page):
    return [path.get_attribute("d").count("M") for path in page.locator("#picture .spokes").all()]


def test_the_round_table_shows_the_lessons_numbers(page):
    after_move = page.locator("#rounds td:last-child")
    expect(after_move).to_have_text(["124.67", "4", "4"])
    choose(page, "tie-on-a-line")
    expect(after_move).to_have_text(["39.25", "4", "4"])


def test_arrow_keys_step_by_line_and_back_to_the_same_state(page):
    seen = []
    for _ in range(14):
        seen.append(page.inner_html(".player"))
        page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_contain_text("step 15 of")
    expect(page.locator("#listing [aria-current]")).to_contain_text("distance = squared_distance(")
    expect(page.locator("#stack li")).to_have_text(["kmeans:9", "assign:24", "nearest:31"])
    expect(page.locator("#variables .changed")).to_have_text(["distance", "1"])
    for earlier in reversed(seen):
        page.keyboard.press("ArrowLeft")
        assert page.inner_html(".player") == earlier


def test_half_steps_and_rounds_go_both_ways(page):
    def costs(*presses):
        return [page.keyboard.press(keys) or page.inner_text("#cost") for keys in presses]

    assert costs(*["Shift+ArrowRight"] * 4, "Shift+ArrowLeft") == ["398", "124.67", "45.56", "4", "45.56"]
    assert costs("Control+ArrowLeft", "Control+ArrowLeft", "Control+ArrowRight") == ["124.67", "–", "124.67"]
    page.get_by_label("Next round").click()
    page.get_by_label("Next round").click()
    expect(page.locator("#say")).to_contain_text("Converged after 3 rounds")


def test_after_a_move_the_lines_still_show_the_old_assignment(page):
    expect(page.locator("#move")).to_be_disabled()
    page.click("#assign")
    page.click("#move")
    expect(page.locator("#centers")).to_contain_text("(6.33, 6.17)")
    assert (clusters(page), lines_per_centre(page)) == ("01011111", [2, 6])
    page.click("#assign")
    assert (clusters(page), lines_per_centre(page)) == ("00001111", [4, 4])
    assert len({mark.get_attribute("d") for mark in page.locator("#picture .point path").all()}) == 2


def test_the_border_lies_midway_between_the_centres(page):
    crosses = [cross.bounding_box() for cross in page.locator("#picture .center .grip").all()]
    border = page.locator("#picture .border").first.bounding_box()
    midway = np.mean([box["x"] + box["width"] / 2 for box in crosses])
    assert border["x"] + border["width"] / 2 == pytest.approx(midway, abs=1)


def test_the_timeline_scrubs_and_counts_events(page):
    page.locator("#scrubber").press("End")
    expect(page.locator(".event b")).to_have_text(["10/10", "4/4", "3/3"])
    page.locator("#scrubber").press("Home")
    page.click(".event.move")
    expect(page.locator(".event b")).to_have_text(["8/10", "1/4", "0/3"])


def test_play_runs_to_the_end_and_stops(page):
    page.select_option("#play-unit", "half")
    page.select_option("#speed", "16")
    page.click("#play")
    expect(page.locator("#phase")).to_have_text("Finished")
    expect(page.locator("#play")).to_have_text("Play")


def test_predict_first_asks_before_it_reveals(page):
    choose(page, "tie-on-a-line")
    page.check("#predict")
    assert clusters(page) == "––––––"
    expect(page.locator("#picture .border")).to_have_count(0)
    page.get_by_label("Centre 0").click()
    expect(page.locator("#say")).to_contain_text("Right")
    page.click("#picture [data-center='1']")
    expect(page.locator("#say")).to_contain_text("Not quite: B is equally near centres 0 and 1")
    assert clusters(page) == "00––––"
    for _ in range(4):
        page.keyboard.press("1")
    expect(page.locator("#say")).to_contain_text("You predicted 5 of 6")
    page.keyboard.press("Enter")
    expect(page.locator("#cost")).to_have_text("39.25")
    page.click("#assign")
    assert clusters(page) == "––––––"
    page.click("#quiz-skip")
    assert clusters(page) == "000111"


def test_plus_plus_shows_each_points_chance(page):
    choose(page, "k-means++")
    expect(page.locator("#picture .point text")).to_have_text(["8.3%"] * 12)
    page.keyboard.press("ArrowRight")
    texts = page.locator("#picture .point text").all_text_contents()
    (drawn,) = [text for text in texts if not text.endswith("%")]
    expect(page.locator("#say")).to_contain_text(f"{drawn}, with a chance of 8.3%")
    chances = [float(text[:-1]) for text in texts if text != drawn]
    assert sum(chances) == pytest.approx(100, abs=3)


def test_two_starts_are_compared(page):
    choose(page, "local-optimum")
    expect(page.locator("#compare figcaption")).to_contain_text(["inertia 16 ", "inertia 1 "])
    page.select_option("#rival", label="The same centres in reverse order")
    expect(page.locator("#verdict")).to_contain_text("The same groups under other numbers")


def test_every_preset_plays_through(page):
    for preset in PRESETS:
        choose(page, preset)
        page.locator("#scrubber").press("End")
        assert clusters(page) == "".join(map(str, explain(preset=preset).rounds[-1].labels))


def test_the_listing_downloads(page):
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "kmeans.py"
    assert Path(download.value.path()).read_text() == explain().recording.script


def test_without_pyodide_the_page_says_so_and_still_steps(page):
    page.click("#edit")
    page.click("#edit-run")
    expect(page.locator("#edit-status")).to_contain_text("Python could not be loaded")
    page.click("#check")
    expect(page.locator("#feedback")).to_contain_text("Python could not be loaded")
    page.click("#assign")
    expect(page.locator("#cost")).to_have_text("398")


def test_names_stay_text_in_the_page_and_in_a_notebook(open_page):
    names = ["</script><b id=made>x", "\"'><i id=made>", "{{ 1 + 1 }} &amp;"]
    lesson = explain([[0, 0], [1, 0], [5, 5]], names=names)
    for frame in (open_page(lesson), open_page(lesson._repr_html_()).frames[-1]):
        frame.click("#assign")
        assert frame.locator("#points tbody td:first-child").all_text_contents() == names
        assert frame.locator("#made").count() == 0


def test_a_replay_steps_by_half_step_and_says_so(open_page):
    lesson = explain(np.random.default_rng(0).normal(size=(300, 4)), 3)
    page = open_page(lesson)
    expect(page.locator("#teaches")).to_contain_text("replayed by half-step")
    expect(page.locator("#listing")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    assert lines_per_centre(page) == lesson.rounds[0].sizes


def test_a_phone_needs_no_sideways_scrolling(open_page):
    page = open_page(explain(preset="letters"), viewport={"width": 360, "height": 740}, has_touch=True)
    page.tap("#assign")
    expect(page.locator("#say")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_long_notes_are_folded_on_a_phone_so_that_the_picture_shows(open_page):
    rows = np.random.default_rng(0).normal(size=(2000, 3))
    page = open_page(explain(rows), viewport={"width": 360, "height": 700})
    folded = page.locator("#teaches").bounding_box()["height"]
    page.click("#unfold")
    assert folded < 90 < page.locator("#teaches").bounding_box()["height"]
    page.select_option("#example", "two-squares")
    expect(page.locator("#unfold")).to_be_hidden()
