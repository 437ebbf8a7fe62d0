"""The checkpoints' editor, running in Pyodide."""

import pytest
from playwright.sync_api import expect

from centra.explainer import explain

MISTAKES = {
    "assign": ("< least", "<= least", "Wrong tie"),
    "update": ("list(old_centers)", "old_centers", "Changed inputs"),
    "kmeans": ("labels, history", "labels, [8, 4, 4]", "Made-up history"),
}


@pytest.fixture(scope="module")
def page(open_page, pyodide_url):
    return open_page(explain(pyodide_url=pyodide_url))


def submit(page, code, button):
    page.fill("#code", code)
    page.click(button)


def test_the_editor_indents_and_lets_the_keyboard_out(page):
    page.fill("#code", "")
    page.keyboard.type("if True:\npass\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("x")
    expect(page.locator("#code")).to_have_value("if True:\n    pass\nx")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#check")).to_be_focused()


def test_any_python_runs_and_prints(page):
    submit(page, "print('<b>6 × 7</b> =', 6 * 7, end='')\n1 / 0", "#run")
    expect(page.locator("#feedback")).to_contain_text("ZeroDivisionError on line 2")
    expect(page.locator("#printed")).to_have_text("<b>6 × 7</b> = 42")


def test_an_endless_loop_is_stopped_and_python_works_again(page):
    submit(page, "while True: print('again')", "#run")
    expect(page.locator("#feedback")).to_contain_text("endless loop")
    expect(page.locator("#printed")).to_contain_text("further output is not shown")
    submit(page, "print(1 + 1)", "#run")
    expect(page.locator("#printed")).to_have_text("2")


def test_each_checkpoint_fails_a_wrong_answer_passes_a_right_one_and_survives_a_reload(page):
    answers = {}
    for passed, (name, (right, wrong, feedback)) in enumerate(MISTAKES.items()):
        page.click(f"[data-checkpoint={name}]")
        answers[name] = page.text_content(f"[data-task={name}] .answer")
        submit(page, answers[name].replace(right, wrong), "#check")
        expect(page.locator("#feedback")).to_contain_text(feedback)
        expect(page.locator("#passed")).to_contain_text(f"{passed} of 3")
        submit(page, answers[name], "#check")
        expect(page.locator("#feedback")).to_contain_text(f"Passed: {name}")
    page.reload()
    expect(page.locator("#passed")).to_have_text("3 of 3 checkpoints passed")
    for name, answer in answers.items():
        page.click(f"[data-checkpoint={name}]")
        expect(page.locator("#code")).to_have_value(answer)


def test_tab_passes_through_the_editor_until_one_types_in_it(open_page):
    page = open_page(explain())
    draft = page.input_value("#code")
    page.focus("#check")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#check")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    for key in ("Control+End", "#", "Tab"):
        page.keyboard.press(key)
    assert page.input_value("#code") == f"{draft}#    "
