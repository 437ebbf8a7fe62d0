"""The pictures in docs/images that show benchmark results."""

from pathlib import Path

import harness
import numpy as np

IMAGES = Path(__file__).parent.parent / "docs" / "images"
OURS, PEERS = "#1f6feb", ["#e8a33d", "#8c959f", "#57ab8f"]


def _axes(height):
    from matplotlib.figure import Figure

    axes = Figure(figsize=(8, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return axes


def speed(seconds):
    """`seconds[workload][contender]`, with centra first."""
    axes = _axes(3.6)
    for at, who in enumerate(next(iter(seconds.values()))):
        speeds = [times["scikit-learn"] / times[who] for times in seconds.values()]
        bars = axes.bar(
            np.arange(len(speeds)) + (at - 1.5) * 0.21, speeds, 0.2, label=who, color=[OURS, *PEERS][at]
        )
        axes.bar_label(bars, fmt="%.0f×" if at == 0 else "%.1f", fontsize=9 if at == 0 else 6.5, padding=1)
    axes.set_xticks(range(len(seconds)), [name.replace(", ", "\n") for name in seconds])
    axes.set_ylabel("times scikit-learn's speed")
    axes.set_title("20 rounds of k-means on real data (higher is faster)", loc="left")
    axes.figure.legend(ncols=4, frameon=False, loc="outside lower center")
    axes.figure.savefig(IMAGES / "speed.png", dpi=130)


def quality(results):
    """`results[contender]` is each problem's relative time and excess inertia, with centra's two first."""
    axes = _axes(4.2)
    for (who, (times, excess)), color, marker in zip(
        results.items(), [OURS, "#8250df", *PEERS], "osD^v", strict=True
    ):
        axes.scatter(times, 100 * excess, 14, color, marker=marker, alpha=0.35, linewidths=0)
        axes.scatter(
            harness.geometric_mean(times),
            100 * excess.mean(),
            110,
            color,
            marker=marker,
            edgecolors="white",
            label=who,
        )
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.grid(alpha=0.3)
    axes.set_xlabel("time, against scikit-learn's default")
    axes.set_ylabel("% inertia above the best peer's")
    axes.set_title("Lower and further left is better (small marks: problems; large: means)", loc="left")
    axes.legend(frameon=False, loc="upper right")
    axes.figure.savefig(IMAGES / "quality.png", dpi=130)
