"""How far the segments can be trusted: the evidence for their number, and their stability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from centra.quality import KChoice, Stability, choose_k, stability
from centra.quality.sampling import draw_sample
from centra.report.axes import Axis
from centra.tables.segments.segmentation import Segmentation

USUAL_CANDIDATES = range(1, 11)
# A given k joins the sweep up to here; beyond, its fits of noise would take longer than the segmentation.
LARGEST_CANDIDATE = 100
MOST_LABELS = 12
# A measure's title and note, and its chart's least height, so that chance does not look like a finding.
CHARTS = {
    "inertia": ("Spread left", "Inertia. Look for the bend where it levels off.", 0.0),
    "silhouette": ("Distinctness", "Silhouette. Higher is better; 1 is the most.", 0.5),
    "gap": ("Lead over noise", "Gap. Near or under 0, noise does as well.", 0.25),
}


@dataclass(frozen=True)
class Curve:
    """One measure against k."""

    axis: Axis
    points: list[tuple[int, float, float]]  # k and its place
    labelled: list[tuple[float, int]]  # a place along the bottom and its k


@dataclass(frozen=True)
class Evidence:
    choice: KChoice
    curves: list[Curve]
    n_rows_swept: int


def evidence_for_k(segmentation: Segmentation) -> Evidence:
    """The sweep that chose k, or a new one that shows what the data says about a given k."""
    choice = segmentation.choice
    if choice is None:
        metric, seed = segmentation.clustering.metric, segmentation.seed or 0
        rng = np.random.default_rng(seed)
        candidates = {*USUAL_CANDIDATES, segmentation.k if segmentation.k <= LARGEST_CANDIDATE else 1}
        # Sampling here spares the fit of all rows that choose_k would end with.
        sample = draw_sample(segmentation.scaled, segmentation.weights, metric, max(candidates), rng)
        choice = choose_k(
            sample.rows, candidates, sample_weight=sample.weights, random_state=seed, metric=metric
        )
        n_rows_swept = len(sample.rows) if sample.is_random else sample.n_rows
    else:
        n_rows_swept = choice.n_rows_swept
    entries = choice.evidence
    ks = [entry.k for entry in entries]
    curves = [
        _curve(ks, [getattr(entry, name) for entry in entries], *chart) for name, chart in CHARTS.items()
    ]
    return Evidence(choice, curves if len(ks) > 1 else [], n_rows_swept)


def measure_stability(segmentation: Segmentation) -> Stability | None:
    """None for one segment, which no resampling could change."""
    if segmentation.k == 1:
        return None
    return stability(
        segmentation.scaled,
        segmentation.clustering,
        sample_weight=segmentation.weights,
        random_state=segmentation.seed or 0,
    )


def _curve(ks: list[int], values: Sequence[float | None], title: str, note: str, least_top: float) -> Curve:
    known = [(k, value) for k, value in zip(ks, values, strict=True) if value is not None]
    across = Axis.around([0, len(ks) - 1])
    axis = Axis.around([0, least_top, *(value for _, value in known)], title, note)
    return Curve(
        axis=axis,
        points=[
            (k, float(across.place(ks.index(k))), round(100 - float(axis.place(value)), 1))
            for k, value in known
        ],
        labelled=[(float(across.place(ks.index(k))), k) for k in ks[:: -(-len(ks) // MOST_LABELS)]],
    )
