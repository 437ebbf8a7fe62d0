"""The result of segmenting a table."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

import numpy as np

from centra import model_file
from centra.clustering import Clustering
from centra.tables.features.preparation import Preparation
from centra.tables.segments.assignment import Assignment

if TYPE_CHECKING:
    from centra.quality import KChoice

SECTION = "segmentation"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Segmentation(Assignment):
    """Segments of a table, with every decision that led to them, ready to take new rows.

    Clusters are numbered from 0 by falling size. Rows that have no cluster are absent from the
    arrays marked "used": `labels[used]` lines up with `values` and `scaled`. One that was loaded
    from a file has the clusters and no rows.
    """

    source: str  # the file's name, or "data frame" or "array"
    preparation: Preparation
    clustering: Clustering  # in scaled units, over the used rows
    centers: np.ndarray  # (k, features), in the file's units
    names: list[str]  # (k,), such as "high income, low spending"
    values: np.ndarray  # (used, features), in the file's units with gaps filled
    scaled: np.ndarray  # (used, features), what was clustered
    weights: np.ndarray | None  # (used,)
    left_out: dict[str, str]  # why each column that is no feature was left out
    choice: KChoice | None  # the evidence for k, unless k was given
    seed: int | None

    @property
    def scale(self) -> str:
        return self.preparation.scaling.method

    @property
    def k(self) -> int:
        return len(self.centers)

    @property
    def sizes(self) -> np.ndarray:
        """Rows in each cluster."""
        return self.clustering.sizes

    @property
    def inertia(self) -> float:
        """Sum of squared distances, in scaled units."""
        return self.clustering.inertia

    @property
    def naming_column(self) -> str | None:
        """The column of names, or else of IDs, by which a reader knows the rows."""
        ids = (name for name, reason in self.left_out.items() if reason == "an ID")
        return None if self.table is None else self.table.row_names or next(ids, None)

    @cached_property
    def row_names(self) -> Sequence[str] | None:
        """One name for each row, from `naming_column`."""
        if (column := self.naming_column) is None:
            return None
        return self._rows().cells[column].cast(str).fill_null("").to_list()

    def assign(self, source: Any, **options: Any) -> Assignment:
        """Give the rows of another table their nearest clusters, with warnings about any that look wrong.

        `options` are `missing`, `na`, `memory` and the reading options of `centra.segment`.
        """
        from centra.tables.segments.predicting import assign

        return assign(source, self.clustering, self.preparation, **options)

    def predict(self, source: Any, **options: Any) -> np.ndarray:
        """The labels of `assign`, with -1 for a row that has no values. Its warnings are issued."""
        assignment = self.assign(source, **options)
        for warning in assignment.warnings:
            warn(warning, stacklevel=2)
        return assignment.labels

    def save(self, path: str | os.PathLike[str]) -> None:
        """Store the clusters and the preparation, but no rows, for `centra.load` and `centra predict`."""
        self._protect_source(path)
        arrays, sections = replace(self.clustering, labels=self.clustering.labels[:0]).stored()
        more_arrays, more_sections = self.preparation.stored()
        section = {"names": self.names, "left_out": self.left_out, "seed": self.seed}
        arrays = arrays | more_arrays | {"centers_in_file_units": self.centers}
        model_file.write(path, arrays, sections | more_sections | {SECTION: section})

    @classmethod
    def from_stored(
        cls, arrays: dict[str, np.ndarray], sections: dict[str, Any], source: str
    ) -> Segmentation:
        clustering = Clustering.from_stored(arrays, sections)
        preparation = Preparation.from_stored(arrays, sections)
        centers, section = arrays["centers_in_file_units"], sections[SECTION]
        shape = len(section["names"]), len(preparation.features)
        if not centers.shape == clustering.centers.shape == shape:
            raise ValueError("its centres, names and features do not match")
        no_rows, no_values = np.empty(0, int), np.empty((0, len(preparation.features)))
        return cls(
            source=Path(source).name,
            features=preparation.features,
            preparation=preparation,
            clustering=clustering,
            centers=centers,
            names=[str(name) for name in section["names"]],
            labels=no_rows,
            distances=np.empty(0),
            used=no_rows,
            values=no_values,
            scaled=no_values,
            weights=None,
            left_out=dict(section["left_out"]),
            n_filled=0,
            decisions=[],
            warnings=[],
            choice=None,
            seed=section["seed"],
            table=None,
            source_path=None,
        )

    def __repr__(self) -> str:
        clusters = (f"\n  {j}: {self.sizes[j]:,} rows, {name!r}" for j, name in enumerate(self.names))
        warnings = (f"\n  warning: {warning!r}" for warning in self.warnings)
        return f"Segmentation of {self.source!r} on {len(self.features)} features" + "".join(
            [*clusters, *warnings]
        )


def load(path: str | os.PathLike[str]) -> Clustering | Segmentation:
    """Return the `Clustering` or `Segmentation` that was saved at `path`. Loading runs no code from it."""
    arrays, sections = model_file.read(path)
    with model_file.reporting_damage(path):
        if SECTION in sections:
            return Segmentation.from_stored(arrays, sections, os.fspath(path))
        return Clustering.from_stored(arrays, sections)
