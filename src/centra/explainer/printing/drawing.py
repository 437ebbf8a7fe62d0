"""The picture and the inertia chart in matplotlib, for the handout and the animation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from centra.explainer import marks
from centra.explainer.textbook.layout import Layout
from centra.explainer.textbook.recording import HalfStep, Recording, View
from centra.explainer.textbook.scene import Point
from centra.explainer.textbook.wording import cut_short

INK, SOFT, RULE, ACCENT, WELL = "#1d2330", "#5d6472", "#d9d5cc", "#23407a", "#f6f4ef"
# A name such as "$5 or $6" must stay text, not turn into a formula.
STYLE: Any = {"text.parse_math": False, "text.usetex": False, "text.color": INK, "font.size": 9}
LONGEST_NAME = 14
_CELL_GRID = 400  # samples a side from which matplotlib traces the borders
_LINE_LIFT = 0.4  # on a number line the centres float this far above it, clear of the points
_HALO = [withStroke(linewidth=2.2, foreground="white")]


def phase(half: HalfStep) -> str:
    if half.round:
        return f"Round {half.round} · {half.kind}"
    return "Drawing the start" if half.kind == "draw" else "Start"


def trails_at(recording: Recording, half: HalfStep) -> list[list[Point]]:
    """The centres at the start and after each move before this half-step."""
    earlier = [each for each in recording.halves if each.kind in ("start", "move") and each.step < half.step]
    return [recording.view_at(each).centers for each in earlier]


def draw_picture(
    axes: Axes, recording: Recording, layout: Layout, view: View, trails: Sequence[list[Point]]
) -> None:
    points = _in_plane(recording.scene.points, 0)
    _frame(axes, layout, recording.scene.axes)
    if view.centers and not view.chances and not recording.projected:
        _draw_cells(axes, _in_plane(view.centers, 0))
    size = 1 if layout.name_sides else 0.4
    labels = np.array([-1 if label is None else label for label in view.labels])
    axes.plot(*points[labels < 0].T, "o", ms=5.5 * size, mfc="white", mec=SOFT, mew=size, zorder=3)
    for j, center in enumerate(view.centers):
        path = _in_plane([*(centers[j] for centers in trails), center], _LINE_LIFT + 0.1 * (j % 2))
        _draw_cluster(axes, j, points[labels == j], path, size)
    for i, (dx, dy) in enumerate(layout.name_sides):
        name = cut_short(recording.scene.names[i], LONGEST_NAME)
        dx, dy = (0, -1.2) if len(layout.box) == 1 else (dx, dy)
        side = "left" if dx > 0 else "right" if dx < 0 else "center"
        # A point that was drawn has no chance left, and the sentence calls it by name.
        text = f"{view.chances[i]:.0%}" if view.chances and view.chances[i] else name
        _write_beside(axes, text, points[i], (5.5 * dx, 8.5 * dy - 0.7), size=7, ha=side)


def _in_plane(points: Sequence[Point], height: float) -> np.ndarray:
    return np.array([[*point, height][:2] for point in points])


def _style_axes(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(RULE)
    axes.tick_params(length=0, labelsize=7, labelcolor=SOFT)
    axes.locator_params(nbins=5)


def _frame(axes: Axes, layout: Layout, titles: Sequence[str]) -> None:
    _style_axes(axes)
    box = np.array([*layout.box, (-0.5, 1)][:2])
    if len(layout.box) == 1:
        axes.axhline(0, color=SOFT, lw=0.7)
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
    elif not layout.stretched:
        sides, spans = np.array([axes.bbox.width, axes.bbox.height]), box[:, 1] - box[:, 0]
        box = box.mean(axis=1, keepdims=True) + np.outer(sides * (spans / sides).max(), [-0.5, 0.5])
    axes.set(xlim=box[0], ylim=box[1], autoscale_on=False)
    for axis, title in zip((axes.xaxis, axes.yaxis), titles, strict=False):
        axis.set_label_text(title, size=7, color=SOFT)
        axis.labelpad = 2


def _color(label: int) -> str:
    return marks.COLORS[marks.style(label)[0]][0]


def _draw_cells(axes: Axes, centers: np.ndarray) -> None:
    x, y = np.meshgrid(np.linspace(*axes.get_xlim(), _CELL_GRID), np.linspace(*axes.get_ylim(), _CELL_GRID))
    distinct, labels = np.unique(centers, axis=0, return_index=True)
    if len(distinct) == 1:
        axes.set_facecolor((_color(0), 0.07))
        return
    distances = np.array([(x - a) ** 2 + (y - b) ** 2 for a, b in distinct])
    least, second = np.partition(distances, 1, axis=0)[:2]
    for own, label in zip(distances, labels, strict=True):
        lead = np.where(own == least, second, least) - own  # positive inside this centre's cell
        if lead.max() > 0:
            axes.contourf(x, y, lead, [0, np.inf], colors=[_color(label)], alpha=0.07, zorder=0)
        if lead.min() < 0 < lead.max():
            axes.contour(x, y, lead, [0], colors=["#a9adb6"], linewidths=0.6, zorder=1)


def _draw_cluster(axes: Axes, label: int, members: np.ndarray, path: np.ndarray, size: float) -> None:
    """`path` is where the centre has been, ending where it is."""
    color, center = _color(label), path[-1]
    spokes = np.array([(member, center, (np.nan, np.nan)) for member in members]).reshape(-1, 2)
    axes.plot(*spokes.T, color=color, lw=0.7 * size, alpha=0.5 * size, zorder=2)
    axes.plot(*path.T, ":o", color=color, lw=1.2, ms=3, mfc="white", mew=0.8, zorder=2)
    shape = marks.SHAPES[marks.style(label)[1]]
    width = 1.1 * size * np.abs(shape).max()
    axes.plot(
        *members.T, ls="", marker=[*shape, shape[0]], ms=width, color=color, mec="white", mew=0.4, zorder=3
    )
    # A point shows on top of the cross that starts on it, but a crowd would bury the cross.
    layer = 2.5 if size == 1 else 5
    halo = [withStroke(linewidth=3.4, foreground="white")]
    axes.plot(*center, "x", color=color, ms=10, mew=1.8, path_effects=halo, zorder=layer)
    _write_beside(axes, str(label), center, (10, 0), color=color, weight="bold", size=8, ha="center")


def _write_beside(axes: Axes, text: str, spot: np.ndarray, offset: tuple[float, float], **look: Any) -> None:
    axes.annotate(
        text,
        tuple(spot),
        offset,
        textcoords="offset points",
        va="center",
        path_effects=_HALO,
        zorder=6,
        **look,
    )


def draw_chart(axes: Axes, recording: Recording, reached: HalfStep) -> None:
    """Inertia by half-step: solid up to `reached`, dotted after."""
    halves = [half for half in recording.halves if half.round]
    inertias = np.array([recording.view_at(half).inertia for half in halves], dtype=float)
    done = sum(half.step <= reached.step for half in halves)
    x = 0.75 + np.arange(len(halves)) / 2
    _style_axes(axes)
    axes.plot(x, inertias, ":", color=RULE)
    axes.plot(x[:done], inertias[:done], color=ACCENT, lw=1.4)
    dots: dict[str, Any] = {"color": ACCENT, "ms": 4, "clip_on": False}
    axes.plot(x[:done:2], inertias[:done:2], "o", label="after assign", **dots)
    axes.plot(x[1:done:2], inertias[1:done:2], "D", mfc="white", label="after move", **dots)
    axes.set_ylim(0, 1.08 * inertias[0] or 1)
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.set_xlabel("round", size=7, color=SOFT, labelpad=2)
    axes.legend(
        frameon=False,
        fontsize=7,
        labelcolor=SOFT,
        handletextpad=0.1,
        borderaxespad=0,
        loc="upper right" if inertias[-1] < 0.7 * inertias[0] else "lower right",
    )
