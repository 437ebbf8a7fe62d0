"""Name each cluster after the features that set it apart."""

from collections import Counter

import numpy as np

from centra.tables.features.scaling import mean_and_deviation

MAX_FEATURES = 100  # wider data (pixels, embeddings) has no single feature that characterises a cluster
NOTABLE = 0.4  # standard deviations from the mean at which a feature is called high or low
EXTREME = 2.0  # and very high or very low
USUAL_TRAITS = 2
MAX_TRAITS = 4  # a name grows up to this many traits while another cluster has the same one


def name_clusters(
    centers: np.ndarray, points: np.ndarray, features: list[str], is_standard: bool = False
) -> list[str]:
    """Return distinct names such as "high income, low spending".

    `centers` and `points` share their units; `is_standard` says that those are standard scores already.
    """
    if len(centers) == 1:
        return ["all rows"]
    if len(features) > MAX_FEATURES:
        return [f"cluster {cluster}" for cluster in range(len(centers))]
    scores = centers if is_standard else _standard_scores(centers, points)
    traits = [_traits(own, features) for own in scores]
    names = [_name(each[:USUAL_TRAITS]) for each in traits]
    for length in range(USUAL_TRAITS + 1, MAX_TRAITS + 1):
        uses = Counter(names)
        names = [
            name if uses[name] == 1 else _name(own[:length]) for name, own in zip(names, traits, strict=True)
        ]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({cluster})" for cluster, name in enumerate(names)]


def _standard_scores(centers: np.ndarray, points: np.ndarray) -> np.ndarray:
    means, deviations = np.array([mean_and_deviation(column) for column in points.T]).T
    return (centers - means) / np.where(deviations > 0, deviations, np.inf)


def _traits(scores: np.ndarray, features: list[str]) -> list[tuple[int, str]]:
    """(position, phrase) for each notable feature, the most notable first."""
    notable = [j for j in np.argsort(-np.abs(scores), kind="stable") if abs(scores[j]) >= NOTABLE]
    return [(j, f"{_level(scores[j])} {features[j]}") for j in notable]


def _level(score: float) -> str:
    return ("very " if abs(score) >= EXTREME else "") + ("high" if score > 0 else "low")


def _name(traits: list[tuple[int, str]]) -> str:
    return ", ".join(phrase for _, phrase in sorted(traits)) or "near the average"
