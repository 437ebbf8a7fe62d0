"""The report as a reader meets it, in a browser."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from centra import load, segment
from centra.report import write_report

PENGUINS = Path(__file__).parents[2] / "examples" / "penguins.csv"
DESKTOP, PHONE, PAPER = 1280, 360, 688  # the last is A4 within the page's margins
HOSTILE = [
    "<script>document.title='x'</script>",
    '"><img src=x onerror=alert(1)>',
    "</style>{{7*7}}",
    "W" * 300,
]


def table(columns, k=3, n_rows=150):
    rng = np.random.default_rng(0)
    centers = rng.normal(0, 20, (k, len(columns)))
    return pd.DataFrame(
        centers[np.arange(n_rows) % k] + rng.normal(size=(n_rows, len(columns))), columns=columns
    )


@pytest.fixture(scope="module")
def segmentations():
    hostile = table(HOSTILE)
    hostile.insert(0, "id", [f"<iframe src=//x>\u202e{row}" for row in range(150)])
    return {
        "penguins": segment(PENGUINS, 3),
        "scripts": segment(table(["年收入（万元）", "درآمد سالانه", "سن"])),
        "hostile": segment(hostile, 3),
        "noise": segment(np.random.default_rng(0).random((300, 2))),
        "one feature": segment(table(["income"]), 3),
        "many": segment(table([f"measurement_{index}" for index in range(80)], k=30), 30),
        "log": segment(np.exp(table(["fresh", "frozen"]) / 2), 3, scale="log"),
        "cosine": segment(table(["a", "b", "c"]).assign(w=range(150)), 3, metric="cosine", weights="w"),
        "one row": segment(np.array([[1.5, 2.5, 3.5]]), 1),
    }


@pytest.fixture(scope="module")
def reports(segmentations, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for name, segmentation in segmentations.items():
        write_report(segmentation, folder / f"{name}.html")
    return folder


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page()
    yield page
    page.close()


@pytest.fixture
def visit(tab, reports):
    def open_report(name, width=DESKTOP):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(media="print" if width == PAPER else "screen")
        tab.goto((reports / f"{name}.html").as_uri())
        return tab

    return open_report


def numbers(locator):
    return [float(text.replace(",", "").replace("−", "-").strip("▲▼ ")) for text in locator.all_inner_texts()]


@pytest.mark.parametrize("width", [DESKTOP, PHONE, PAPER])
def test_no_report_is_wider_than_its_page_or_shows_a_broken_number(visit, segmentations, width):
    for name in segmentations:
        page = visit(name, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert not re.search(r"\b(nan|inf|None)\b", page.content()), name


def test_profiles_are_the_segments_means_in_the_files_units(visit, segmentations):
    penguins = segmentations["penguins"]
    rows = pd.read_csv(PENGUINS)[penguins.features].assign(cluster=penguins.labels).dropna()
    expected = np.vstack([rows.groupby("cluster").mean(), rows[penguins.features].mean()]).T
    page = visit("penguins")
    np.testing.assert_allclose(numbers(page.locator(".profile td")), expected.ravel(), rtol=0.005)
    sizes = [f"{size} rows" for size in rows.groupby("cluster").size()]
    assert page.locator("#overview .sizes small").all_inner_texts() == sizes


def test_typical_and_outlying_rows_are_the_nearest_and_the_farthest(visit, segmentations):
    penguins, page = segmentations["penguins"], visit("penguins")
    distances = pd.Series(penguins.distances)[penguins.labels == 1]
    for kind, rows in [("typical", distances.nsmallest(3)), ("outlying", distances.nlargest(3))]:
        shown = page.locator(f"#segment-1 .{kind} bdi").all_inner_texts()
        assert shown == [f"row {row + 1}" for row in rows.index]


def test_states_the_variation_that_the_picture_keeps_and_the_segments_explain(visit, segmentations):
    penguins, page = segmentations["penguins"], visit("penguins")
    kept = PCA(2).fit(penguins.scaled).explained_variance_ratio_.sum()
    assert f"keep {kept:.0%} of the variation" in page.inner_text("#overview figcaption")
    assert f"{1 - penguins.inertia / penguins.scaled.size:.0%}" in page.inner_text(".figures")


def test_a_centre_is_drawn_amid_its_own_dots(visit):
    page = visit("scripts")
    for number in range(3):
        dots, pin = (page.locator(f".map {part}.c{number}").bounding_box() for part in ("path", ".badge"))
        for start, length in [("x", "width"), ("y", "height")]:
            assert dots[start] < pin[start] + pin[length] / 2 < dots[start] + dots[length]


def test_holds_every_decision_the_evidence_and_the_stability(visit, segmentations):
    penguins, page = segmentations["penguins"], visit("penguins")
    assert page.locator("#decisions li").all_inner_texts() == penguins.decisions
    assert page.locator("#warnings li").all_inner_texts() == penguins.warnings
    assert page.locator(".candidates tbody tr").count() == 10
    assert page.inner_text(".candidates .used th") == "3 (used)"
    assert min(numbers(page.locator("#stability b"))) > 0.7


def test_noise_is_called_noise(visit):
    page = visit("noise")
    assert page.inner_text("h1").startswith("No distinct segments")
    assert page.locator("#stability").count() == 0


def test_says_what_it_leaves_out(visit):
    text = visit("many").inner_text("main")
    assert "24 largest of 30 segments" in text
    assert "60 of 80 features" in text


def test_chinese_and_persian_names_are_whole_and_run_their_own_way(visit):
    names = visit("scripts").locator(".profile tbody bdi")
    assert names.all_inner_texts() == ["年收入（万元）", "درآمد سالانه", "سن"]
    assert names.evaluate_all("all => all.map(name => getComputedStyle(name).direction)") == [
        "ltr",
        "rtl",
        "rtl",
    ]


def test_hostile_names_stay_text_and_nothing_is_loaded(visit, tab):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    page = visit("hostile")
    assert page.locator("script, img, iframe, link").count() == 0
    assert page.locator(".profile tbody bdi").all_inner_texts()[:3] == HOSTILE[:3]
    assert page.inner_text("#segment-0 .typical bdi").startswith("<iframe src=//x>\ufffd")
    assert requests == [page.url]


def test_prints_on_a_few_pages(visit):
    pages = re.findall(rb"/Type /Page\b", visit("penguins", PAPER).pdf(format="A4"))
    assert 2 <= len(pages) <= 4


def test_stays_small_for_many_rows_keeps_a_tiny_segment_in_view_and_states_its_samples(tmp_path):
    X = table(["a", "b", "c"], n_rows=200_000).to_numpy(copy=True)
    X[:5] += 1e5
    write_report(segment(X, 4), tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(html) < 150_000
    assert re.search(r'<path class="c3" d="(M[^M]+h0){5}"', html)
    assert re.search(r"A random [\d,]+ of the 200,000 rows are drawn", html)
    assert html.count("random sample of 5,000") == 2


def test_a_missing_folder_is_named(segmentations, tmp_path):
    with pytest.raises(ValueError, match="no folder"):
        write_report(segmentations["penguins"], tmp_path / "absent" / "report.html")


def test_never_replaces_the_table_that_it_reports_on(tmp_path):
    table(["a", "b"]).to_csv(source := tmp_path / "rows.csv", index=False)
    before = source.read_bytes()
    with pytest.raises(ValueError, match="input file"):
        write_report(segment(source, 3), source)
    assert source.read_bytes() == before


def test_a_loaded_model_has_no_rows_to_report_on(segmentations, tmp_path):
    segmentations["penguins"].save(tmp_path / "model.npz")
    with pytest.raises(ValueError, match="no rows"):
        write_report(load(tmp_path / "model.npz"), tmp_path / "report.html")
