"""From the evidence at each k to an answer, and the sentences that justify it."""

from collections.abc import Sequence

from centra.quality.choosing.evidence import KEvidence
from centra.quality.choosing.separation import CONVINCING, DISTINCT, MORE_THAN_A_BELL
from centra.quality.sampling import Sample

MOST_RUNNERS_UP = 2


def best_entry(evidence: Sequence[KEvidence]) -> KEvidence:
    winners = [entry for entry in evidence if entry.beats_noise]
    if not winners:
        return evidence[0] if evidence[0].k == 1 else max(evidence, key=_plausibility)
    apart = [entry for entry in winners if entry.is_apart]
    if apart:
        # Never merge clusters that have empty space between them, nor split one that is a single bell.
        finest = _finest(apart)
        winners = [finest] + [e for e in winners if e.k > finest.k and e.separation > MORE_THAN_A_BELL]
        return max(winners, key=lambda entry: entry.score)
    # Slices of one skewed cloud beat noise by more with every further cut, so the fewest must do.
    distinct = [entry for entry in winners if entry.separation > DISTINCT]
    return max(distinct, key=lambda entry: entry.score, default=winners[0])


def _finest(apart: Sequence[KEvidence]) -> KEvidence:
    """The most clusters that lie apart, but for a narrow split that gains nothing on noise: that is luck."""
    finest = apart[0]
    for entry in apart[1:]:
        if entry.gap > finest.gap or entry.separation > CONVINCING:
            finest = entry
    return finest


def runners_up(evidence: Sequence[KEvidence], best: KEvidence) -> tuple[int, ...]:
    others = [entry for entry in evidence if entry.k not in (1, best.k)]
    return tuple(entry.k for entry in sorted(others, key=_plausibility, reverse=True)[:MOST_RUNNERS_UP])


def _plausibility(entry: KEvidence) -> tuple[bool, bool, float]:
    """Without distinct clusters the gap reflects chance or skew, so there the silhouette decides."""
    is_distinct = entry.beats_noise and entry.separation > DISTINCT
    return is_distinct, entry.beats_noise, entry.score if is_distinct else entry.silhouette or 0.0


def reason(best: KEvidence, evidence: Sequence[KEvidence], sample: Sample, n_ignored: int) -> str:
    if len(evidence) == 1:
        text = f"k={best.k} was the only possible candidate."
    elif not best.beats_noise:
        text = "No cluster structure: no candidate fits these rows clearly better than it fits random noise."
        if best.k > 1:
            text += f" k={best.k} has the best silhouette, but it is an arbitrary cut."
    elif best.is_apart:
        text = f"The rows fall into {best.k} groups with clear space between them."
    elif best.separation > MORE_THAN_A_BELL:
        text = f"{best.k} clusters fit these rows better than they fit random noise, though some overlap."
    else:
        text = f"The structure is weak: {best.k} clusters beat random noise, but blend into one another."
    if best.beats_noise and best.k == evidence[-1].k > 2 and len(evidence) > 1:
        text += " That is the most that was tried, so there may be more."
    if n_ignored:
        subject = "1 column has" if n_ignored == 1 else f"{n_ignored} columns have"
        text += f" {subject} few values and no relation to the others, and so had no say in this."
    if sample.is_random:
        text += f" This was judged on a random sample of {len(sample.rows):,} of the {sample.n_rows:,} rows."
    return text
