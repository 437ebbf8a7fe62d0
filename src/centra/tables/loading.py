"""Load either kind of model."""

import os

from centra import model_file
from centra.clustering import Clustering
from centra.tables.segmentation import SECTION, Segmentation


def load(path: str | os.PathLike[str]) -> Clustering | Segmentation:
    """Return the `Clustering` or `Segmentation` that was saved at `path`. Loading runs no code from it."""
    arrays, sections = model_file.read(path)
    with model_file.reporting_damage(path):
        if SECTION in sections:
            return Segmentation.from_stored(arrays, sections, os.fspath(path))
        return Clustering.from_stored(arrays, sections)
