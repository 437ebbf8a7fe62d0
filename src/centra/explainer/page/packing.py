"""Packs recordings, styles, scripts and the textbook package into one HTML file."""

import zlib
from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import jinja2
import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from centra.explainer import marks, textbook
from centra.explainer.inputs.presets import PRESETS, preset_scene
from centra.explainer.round_table import round_table
from centra.explainer.textbook import source
from centra.explainer.textbook.exercises.checkpoints import CHECKPOINTS, provided_signatures
from centra.explainer.textbook.recording import TABLE_HEADINGS, Recording
from centra.explainer.textbook.tracing.stepper import record

PYODIDE_VERSION = "314.0.8"
PYODIDE_URL = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"


def render_page(recording: Recording, example_id: str, pyodide_url: str | None) -> str:
    """A page that opens on `recording` and offers every preset as well."""
    opening = _example(example_id, recording)
    examples = [opening if name == example_id else _preset_example(name) for name in PRESETS]
    data = {
        "id": sha256(opening["packed"].encode()).hexdigest()[:16],  # keeps each page's stored edit apart
        "opening": example_id,
        "examples": examples if example_id in PRESETS else [opening, *examples],
        "marks": _marks(),
        "starters": [[name, checkpoint.starter] for name, checkpoint in CHECKPOINTS.items()],
        "pyodide_url": (pyodide_url or PYODIDE_URL).rstrip("/") + "/",
        "sources": _read_files(files(textbook), ".py"),
    }
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    return templates.get_template("page.html").render(
        data=data,
        styles=_styles(),
        import_map=_import_map(),
        listing=_highlight(source.TEXT).splitlines(),
        highlight=_highlight,
        headings=TABLE_HEADINGS,
        round_table=round_table(recording),
        checkpoints=CHECKPOINTS,
        provided_signatures=provided_signatures,
    )


def _example(example_id: str, recording: Recording) -> dict[str, str]:
    packed = b64encode(zlib.compress(recording.to_json().encode())).decode()
    return {"id": example_id, "title": recording.scene.title, "packed": packed}


@lru_cache
def _preset_example(name: str) -> dict[str, str]:
    return _example(name, record(preset_scene(name)))


def _read_files(folder: Traversable, suffix: str) -> dict[str, str]:
    """The text of each such file in or below `folder`, by its relative path."""
    texts: dict[str, str] = {}
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            texts |= {f"{entry.name}/{path}": text for path, text in _read_files(entry, suffix).items()}
        elif entry.name.endswith(suffix):
            texts[entry.name] = entry.read_text(encoding="utf-8")
    return texts


def _import_map() -> dict[str, dict[str, str]]:
    """Each script as a data: address, so that they import one another inside one file with no bundler."""
    return {
        "imports": {
            name.removesuffix(".js"): f"data:text/javascript;base64,{b64encode(text.encode()).decode()}"
            for name, text in _read_files(files(__package__) / "scripts", ".js").items()
        }
    }


def _styles() -> str:
    sheets = _read_files(files(__package__) / "styles", ".css")
    colors = "".join(f"--c{i}: light-dark({light}, {dark});" for i, (light, dark) in enumerate(marks.COLORS))
    # The page's layout comes last, because its rules for small screens override the parts' own.
    base, layout = sheets.pop("base.css"), sheets.pop("page.css")
    return "\n".join([f":root {{{colors}}}", base, *sheets.values(), layout])


def _marks() -> dict[str, Any]:
    return {
        "shapes": ["M" + "L".join(f"{x},{-y}" for x, y in shape) + "Z" for shape in marks.SHAPES],
        "styles": [
            dict(zip(("color", "shape"), marks.style(j), strict=True)) for j in range(marks.MAX_STYLES)
        ],
    }


def _highlight(code: str) -> str:
    return pygments.highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
