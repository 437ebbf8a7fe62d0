"""Editing, which reruns the listing in Pyodide."""

import pytest
from playwright.sync_api import expect

from centra.explainer import explain


@pytest.fixture(scope="module")
def shared_page(open_page, pyodide_url):
    page = open_page(explain(preset="four-points", pyodide_url=pyodide_url))
    page.click("#edit")
    return page


@pytest.fixture
def page(shared_page):
    shared_page.select_option("#example", "four-points")
    expect(shared_page.locator("#teaches")).to_contain_text("The smallest whole run")
    return shared_page


def middle(page, mark):
    box = page.locator(f"#picture [{mark}] .grip").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, mark, onto):
    start, end = middle(page, mark), middle(page, onto)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def after_move(page):
    return page.locator("#rounds td:last-child")


def test_the_browser_traces_the_same_lines_as_the_recording(page):
    read_every_step = """() => {
        const scrubber = document.getElementById("scrubber");
        return Array.from({length: Number(scrubber.max) + 1}, (_, step) => {
            scrubber.value = step;
            scrubber.dispatchEvent(new Event("input"));
            const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
            return [texts("#say, #stack"), texts("#variables *").sort(), texts("#variables .changed").sort()];
        });
    }"""
    recorded = page.evaluate(read_every_step)
    page.click("#edit-run")
    expect(page.locator("#example")).to_have_value("edit")
    assert page.evaluate(read_every_step) == recorded


def test_dragging_a_point_reruns_and_keeps_the_place_in_the_run(page):
    page.click("#assign")
    drag(page, "data-point='1'", onto="data-point='3'")
    expect(after_move(page)).to_have_text(["2.67", "2.67"])  # 0 alone; 8, 10 and 10 together
    expect(page.locator("#phase")).to_have_text("Round 1 · assign")
    expect(page.locator("#edit-points")).to_have_value("A: 0, 0\nB: 10, 0\nC: 8, 0\nD: 10, 0")


def test_dragging_a_centre_makes_a_new_start_to_compare_with_the_old(page):
    drag(page, "data-center='1'", onto="data-point='1'")
    expect(after_move(page)).to_have_text(["34.67", "4", "4"])
    expect(page.locator("#rival option").first).to_have_text("Your previous start")


def test_a_click_adds_a_point(page):
    (left, y), (right, _) = middle(page, "data-point='1'"), middle(page, "data-point='2'")
    page.mouse.click((left + right) / 2, y)
    expect(page.locator("#points tbody tr").last.locator("td")).to_have_text(["E", "(5, 0)", "–"])


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("k", "5", "k = 5 is more than the 4 points"),
        ("k", "", "k must be a whole number"),
        ("points", "A 1 2\nB 3 <b>x", 'point 2 holds "<b>x", which is not a number'),
        ("points", "1 2\n" * 61, "traces up to 60 points"),
    ],
    ids=["large k", "no k", "malformed point", "too many points"],
)
def test_a_bad_edit_gets_a_message_and_loses_nothing(page, field, text, message):
    page.fill(f"#edit-{field}", text)
    page.click("#edit-run")
    expect(page.locator("#edit-status")).to_contain_text(message)
    expect(page.locator(f"#edit-{field}")).to_have_value(text)
    expect(after_move(page)).to_have_text(["4", "4"])


def test_typed_points_with_a_new_k_and_start_run_and_survive_a_reload(page):
    page.fill("#edit-points", "0\n10\n20\n1\n11\n21")
    page.fill("#edit-k", "3")
    page.select_option("#edit-method", "first")
    page.click("#edit-run")
    expect(after_move(page)).to_have_text(["1.5", "1.5"])
    page.reload()
    page.select_option("#example", "edit")
    expect(after_move(page)).to_have_text(["1.5", "1.5"])
    page.click("#edit")
