"""The run as an animated GIF."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import fill

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from centra.explainer.printing.drawing import ACCENT, SOFT, STYLE, draw_chart, draw_picture, phase, trails_at
from centra.explainer.printing.fonts import FallbackFonts
from centra.explainer.textbook.layout import Layout
from centra.explainer.textbook.recording import HalfStep, Recording, View

HOLD_MS, LAST_HOLD_MS, GLIDE_MS = 1900, 3500, 60
GLIDE_SHARES = (0.1, 0.3, 0.55, 0.78, 0.93)  # how far the centres have come in each frame of a move
MAX_HALF_STEPS = 20  # a longer run jumps from here to its end


def write_animation(recording: Recording, path: Path) -> None:
    layout, fonts = recording.layout(), FallbackFonts()
    images, durations = [], []
    with matplotlib.rc_context(STYLE):
        for half, view, duration in _shots(recording):
            figure = _frame(recording, layout, half, view)
            fonts.apply(figure)
            images.append(_to_image(figure))
            durations.append(duration)
    images[0].save(path, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
    fonts.warn_of_missing()


def _shots(recording: Recording) -> Iterator[tuple[HalfStep, View, int]]:
    """Each frame's half-step, what it shows, and for how many milliseconds."""
    *earlier, last = recording.halves
    for half, before in zip(earlier[:MAX_HALF_STEPS], [earlier[0], *earlier], strict=False):
        view, old = recording.view_at(half), recording.view_at(before)
        if half.kind == "move":
            for share in GLIDE_SHARES:
                centers = (1 - share) * np.array(old.centers) + share * np.array(view.centers)
                yield half, replace(old, centers=centers.tolist()), GLIDE_MS
        yield half, view, HOLD_MS
    yield last, recording.view_at(last), LAST_HOLD_MS


def _frame(recording: Recording, layout: Layout, half: HalfStep, view: View) -> Figure:
    figure = Figure(figsize=(6.6, 3.5), dpi=125)
    picture, chart = figure.add_axes((0.07, 0.11, 0.5, 0.85)), figure.add_axes((0.67, 0.11, 0.3, 0.36))
    draw_picture(picture, recording, layout, view, trails_at(recording, half))
    draw_chart(chart, recording, half)
    finished = half is recording.halves[-1]
    heading = "Finished" if finished else phase(half)
    figure.text(0.61, 0.9, heading, size=13, weight="bold", family="serif", color=ACCENT)
    say = recording.steps[-1 if finished else half.step].say
    figure.text(0.61, 0.85, fill(say, 38, max_lines=5), size=8.5, family="serif", va="top", linespacing=1.4)
    figure.text(0.61, 0.52, "inertia", size=8, color=SOFT)
    figure.text(0.97, 0.52, view.cost, size=11, weight="bold", ha="right")
    return figure


def _to_image(figure: Figure) -> Image.Image:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    # A median cut spends its colours on large areas, and so keeps the cells' pale tints apart.
    return image.quantize(256, Image.Quantize.MEDIANCUT)
