"""The analyst's whole job: read, prepare, cluster, describe."""

import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from centra.algorithms.lloyd import Round
from centra.clustering import Clustering
from centra.data.dask.scheduler import connected
from centra.data.dask.shipping import on_workers
from centra.data.memory.scratch import tiles
from centra.fitting import fit
from centra.tables.features.training import TrainingOptions, TrainingSet, prepare
from centra.tables.reading import MissingValues, Table, parse_na, read_source, source_name, source_path
from centra.tables.remarks import Remarks, counted
from centra.tables.segments import diagnostics
from centra.tables.segments.assignment import spread_over_rows
from centra.tables.segments.cluster_count import limit_to_rows, parse_cluster_count
from centra.tables.segments.cluster_names import name_clusters
from centra.tables.segments.numbering import number_by_size
from centra.tables.segments.segmentation import Segmentation

if TYPE_CHECKING:
    from centra.quality import KChoice


def segment(
    source: Any,
    n_clusters: int | str | Iterable[int] = "auto",
    *,
    columns: str | Iterable[str] | None = None,
    exclude: str | Iterable[str] | None = None,
    scale: str | None = None,
    missing: str | None = None,
    na: MissingValues = (),
    weights: str | None = None,
    metric: str = "euclidean",
    size_min: int | None = None,
    size_max: int | None = None,
    random_state: int | np.random.Generator | None = 0,
    n_threads: int | None = None,
    memory: float | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    on_step: Callable[[str], None] = lambda step: None,
    **reading: Any,
) -> Segmentation:
    """Find the segments in a table, and say what was decided on the way.

    Parameters
    ----------
    source : a file, a folder of shards, "-" for standard input, a pandas or polars frame, or an array
    n_clusters : a number, "auto" (the best of 1 to 10), or candidates such as "2..10" or range(2, 11)
    columns, exclude : the features, or columns to leave out. By default IDs, constants, text, dates and
        integer codes are left out.
    scale : "standard" (default for tables), "none" (default for arrays and cosine), "robust" or "log"
    missing : "median" (default), "drop" or "error"
    na : values that mean missing; "none" keeps values that look like missing-value codes
    weights : the column that holds each row's weight
    metric, size_min, size_max, random_state, n_threads, checkpoint : as for `centra.fit`
    memory : as for `centra.fit`; a file that would take more is streamed
    scheduler : the address of a Dask scheduler, whose workers then do the fit
    on_step : called with a short phrase as the work goes on
    **reading : format, sheet, separator, decimal, encoding, header, units_row, skip_rows, skip_footer

    Examples
    --------
    >>> segments = centra.segment("examples/penguins.csv", 3)
    >>> segments.features
    ['bill_length_mm', 'bill_depth_mm', 'flipper_length_mm', 'body_mass_g']
    """
    k = parse_cluster_count(n_clusters)
    options = TrainingOptions(columns, exclude, weights, scale, missing, *parse_na(na), metric)
    remarks = Remarks()
    if isinstance(k, list) and (checkpoint is not None or scheduler is not None):
        raise ValueError("--checkpoint and --scheduler need a single number of clusters; pass one with -k")
    engine = {"metric": metric, "random_state": random_state, "n_threads": n_threads, "memory": memory}
    given = {"size_min": size_min, "size_max": size_max, "checkpoint": checkpoint}
    extras = {name: value for name, value in given.items() if value is not None}
    with nullcontext() if scheduler is None else connected(scheduler) as client:
        on_step(f"reading {source_name(source)}")
        table = read_source(source, options.na, reading, remarks, memory)
        training = prepare(table, options, remarks)
        k = limit_to_rows(k, len(training.scaled))
        clustering, choice = _cluster(training, k, engine, extras, client, on_step, remarks)
    on_step("describing the clusters")
    clustering, distances = number_by_size(clustering, training.scaled, n_threads)
    seed = int(random_state) if isinstance(random_state, int | np.integer) else None
    return _describe(source, table, training, clustering, distances, choice, seed, remarks)


def _cluster(
    training: TrainingSet,
    k: int | list[int],
    engine: dict[str, Any],
    extras: dict[str, Any],
    client: Any,
    on_step: Callable[[str], None],
    remarks: Remarks,
) -> tuple[Clustering, "KChoice | None"]:
    points, choice = training.scaled, None
    diagnostics.check_directions(points, training.rows.used, engine["metric"])
    if isinstance(k, list):
        from centra.quality import choose_k

        on_step(f"comparing k from {k[0]} to {k[-1]}")
        choice = choose_k(points, k, sample_weight=training.weights, **engine)
        (remarks.decisions if choice.has_structure else remarks.warnings).append(choice.reason)
        if not extras:
            return choice.clustering, choice
        k = choice.k
    on_step("choosing the first centres")

    def show(round: Round) -> None:
        on_step(f"round {round.number}: {counted(round.changed, 'row')} moved")

    with nullcontext(points) if client is None else on_workers(points, client) as rows:
        found = fit(rows, k, sample_weight=training.weights, on_round=show, **engine, **extras)
        return replace(found, labels=np.asarray(found.labels)), choice


def _describe(
    source: Any,
    table: Table,
    training: TrainingSet,
    clustering: Clustering,
    distances: np.ndarray,
    choice: "KChoice | None",
    seed: int | None,
    remarks: Remarks,
) -> Segmentation:
    preparation, rows = training.preparation, training.rows
    centers = _member_means(clustering, training) if clustering.metric == "cosine" else clustering.centers
    diagnostics.remark_on_fit(table, training, clustering, remarks)
    labels, distances = spread_over_rows(clustering.labels, distances, rows.used, table.cells.height)
    return Segmentation(
        source=source_name(source),
        features=preparation.features,
        preparation=preparation,
        clustering=clustering,
        centers=preparation.scaling.invert(centers),
        names=name_clusters(centers, training.scaled, preparation.features, preparation.scaling.is_standard),
        labels=labels,
        distances=distances,
        used=rows.used,
        values=rows.values,
        scaled=training.scaled,
        weights=training.weights,
        left_out=training.left_out,
        n_filled=rows.n_filled,
        decisions=remarks.decisions,
        warnings=remarks.warnings,
        choice=choice and replace(choice, clustering=clustering),
        seed=seed,
        table=table,
        source_path=source_path(source),
    )


def _member_means(clustering: Clustering, training: TrainingSet) -> np.ndarray:
    """Cosine centres have length 1, which says nothing in the file's units; their rows' means do."""
    labels, sums = clustering.labels, np.zeros(clustering.centers.shape)
    weights = np.ones(len(labels)) if training.weights is None else training.weights
    for place, tile in tiles(training.scaled):
        order = np.argsort(labels[place], kind="stable")
        present, starts = np.unique(labels[place][order], return_index=True)
        sums[present] += np.add.reduceat((tile * weights[place, None])[order], starts)
    totals = np.bincount(labels, weights, len(sums))[:, None]
    return np.divide(sums, totals, out=clustering.centers.astype(float), where=totals > 0)
