"""`explain`, and the `Explanation` that it returns."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from numbers import Integral
from pathlib import Path
from typing import Any

from centra.atomic_file import check_writable, writing
from centra.explainer.inputs.own_data import Points, as_coordinates, gather_points
from centra.explainer.inputs.presets import DEFAULT_PRESET, preset_scene
from centra.explainer.round_table import round_table
from centra.explainer.textbook.recording import Recording, Round
from centra.explainer.textbook.scene import Point, Scene, check_cluster_count, complete_names, is_traceable
from centra.explainer.textbook.starts import check_start, choose_start
from centra.explainer.textbook.tracing.stepper import record

OWN_DATA = "own-data"
DEFAULT_CLUSTERS = 2
DEFAULT_START = "k-means++"
SUFFIXES = (".html", ".htm", ".pdf", ".gif")


@dataclass(frozen=True, repr=False)
class Explanation:
    """A recorded run of k-means. It shows itself in a notebook, and prints as its round table."""

    recording: Recording
    example_id: str = OWN_DATA
    pyodide_url: str | None = None
    decisions: Sequence[str] = ()  # what was settled while reading a table
    warnings: Sequence[str] = ()  # what in that table may mislead

    @property
    def rounds(self) -> list[Round]:
        return self.recording.rounds

    def to_html(self) -> str:
        """The whole interactive page."""
        from centra.explainer.page.packing import render_page

        return render_page(self.recording, self.example_id, self.pyodide_url)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page (.html), a handout (.pdf) or an animation (.gif)."""
        suffix = check_output(path)
        with writing(path) as draft:
            if suffix == ".pdf":
                from centra.explainer.printing.handout import write_handout

                write_handout(self.recording, draft)
            elif suffix == ".gif":
                from centra.explainer.printing.animation import write_animation

                write_animation(self.recording, draft)
            else:
                draft.write_text(self.to_html(), encoding="utf-8")

    def __repr__(self) -> str:
        return round_table(self.recording)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and keys apart from the notebook's.
        look = "width: 100%; height: 900px; border: 0"
        page = escape(self.to_html())
        return f'<iframe title="k-means, step by step" style="{look}" srcdoc="{page}"></iframe>'


def check_output(path: str | os.PathLike[str]) -> str:
    """Raise unless an explanation can be saved at `path`. Returns its suffix."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise ValueError(f"cannot write {path}: the name must end in .html, .pdf or .gif")
    check_writable(path)
    return suffix


def explain(
    points: Any = None,
    n_clusters: int | None = None,
    *,
    preset: str | None = None,
    init: Any = None,
    names: Sequence[str] | None = None,
    random_state: int = 0,
    pyodide_url: str | None = None,
    **table_options: Any,
) -> Explanation:
    """Record textbook k-means step by step.

    Parameters
    ----------
    points : list, dict of name to point, array, data frame or path, optional
        Up to 60 points with 2 features and 8 clusters are traced line by line; more are replayed by
        half-step. Without points, a preset is shown.
    n_clusters : int, optional
        By default the number of centres in `init` or the preset, else 2.
    preset : str, optional
        A built-in example, such as "two-squares" or "local-optimum".
    init : {"k-means++", "first", "random", "uniform"} or array of centres, optional
        By default the preset's start, else "k-means++".
    names : sequence of str, optional
        A name for each point.
    random_state : int
        The seed of a random start.
    pyodide_url : str, optional
        The folder from which the page loads Pyodide for editing, instead of its public CDN.
    **table_options
        For a file or frame: `columns`, `exclude`, `scale`, `missing` and the reading options of `segment`.

    Examples
    --------
    >>> lesson = explain({"A": (0, 0), "B": (2, 0), "C": (8, 0), "D": (10, 0)}, init=[(0, 0), (8, 0)])
    >>> lesson.rounds[-1].centers
    [[1.0, 0.0], [9.0, 0.0]]
    """
    if not isinstance(random_state, Integral) or random_state < 0:
        raise ValueError(f"the seed must be a whole number of at least 0, not {random_state!r}")
    seed = int(random_state)
    if init is not None and not isinstance(init, str):
        init = as_coordinates(init, "centre")
        n_clusters = len(init) if n_clusters is None else n_clusters
    if points is not None:
        if preset is not None:
            raise ValueError("give points or a preset, not both")
        data = gather_points(points, names, table_options)
        k = DEFAULT_CLUSTERS if n_clusters is None else n_clusters
        recording = _record(data, k, init or DEFAULT_START, seed)
        return Explanation(recording, OWN_DATA, pyodide_url, data.decisions, data.warnings)
    if unused := [*table_options, *(["names"] if names is not None else [])]:
        raise ValueError(f"{', '.join(unused)} cannot apply to a preset; give points or a file")
    preset = preset or DEFAULT_PRESET
    scene = preset_scene(preset, seed)
    own_k = len(scene.start.centers)
    if init is None and n_clusters in (None, own_k):
        return Explanation(record(scene), preset, pyodide_url)
    # The preset's line about what it teaches holds only for its own start.
    note = "The preset's points, from another start."
    data = Points(scene.points, scene.names, f"{scene.title}, restarted", note, scene.axes)
    k = own_k if n_clusters is None else n_clusters
    return Explanation(_record(data, k, init or DEFAULT_START, seed), OWN_DATA, pyodide_url)


def _record(data: Points, n_clusters: int, init: str | list[Point], seed: int) -> Recording:
    k = check_cluster_count(n_clusters, len(data.rows))
    check_start(init, k, len(data.rows[0]))
    if data.scale and not isinstance(init, str):
        init = data.scale(init).tolist()
    if not is_traceable(len(data.rows), len(data.rows[0]), k):
        from centra.explainer.replay import replay

        return replay(data, k, init, seed)
    points = as_coordinates(data.rows)
    names = complete_names([""] * len(points) if data.names is None else data.names)
    start = choose_start(points, k, init, seed)
    return record(Scene(points, names, start, data.title, data.note, data.axes))
