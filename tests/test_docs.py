"""The examples in the README, the docs and the docstrings run, and their links lead somewhere."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

import centra
from centra.cli import main

ROOT = Path(__file__).parent.parent
every_page = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def readers_things(tmp_path, monkeypatch):
    """The files and variables that the examples take the reader to have."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", lambda *_, **__: True)
    shutil.copytree(ROOT / "examples", "examples")
    for name in ("customers.csv", "new_customers.csv"):
        shutil.copy("examples/penguins.csv", name)
    rng = np.random.default_rng(0)
    X = rng.standard_normal((1000, 4)) + 9 * rng.integers(3, size=(1000, 1))
    np.save("embeddings.npy", rng.standard_normal((5000, 8)).astype(np.float16))
    texts = [" ".join(f"word{number}" for number in row) for row in rng.integers(300, size=(1000, 12))]
    given = {"X": X, "embeddings": X, "values": X[:, 0], "texts": texts, "k": 5, "old": KMeans(3).fit(X)}
    return given | {"centra": centra, "np": np, "TfidfVectorizer": TfidfVectorizer}


@every_page
def test_examples_run(page, readers_things):
    for block in blocks(page, "python"):
        if "Client(" not in block:  # tests/data/test_distributed.py brings its own cluster
            exec(block, readers_things)
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("centra ") and "--scheduler" not in line:
            assert main(shlex.split(line, comments=True)[1:]) == 0, line


@every_page
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in titles]


@pytest.mark.parametrize(
    "source",
    [path for path in sorted((ROOT / "src").rglob("*.py")) if ">>> " in path.read_text()],
    ids=lambda path: path.name,
)
def test_docstring_examples_give_what_they_show(source):
    module = importlib.import_module(".".join(source.relative_to(ROOT / "src").with_suffix("").parts))
    failed, attempted = doctest.testmod(module, extraglobs={"centra": centra})
    assert attempted
    assert not failed
