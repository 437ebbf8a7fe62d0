"""`centra fit`: from a file to segments."""

import warnings
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from centra.cli.outputs import (
    JsonOption,
    MemoryOption,
    MissingOption,
    OutOption,
    check_outputs,
    print_json,
    tell_remarks,
)
from centra.cli.progress import showing_progress
from centra.cli.reading_options import with_reading_options
from centra.cli.terminal import tell

if TYPE_CHECKING:
    from centra.tables import Segmentation


@with_reading_options
def fit(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="CSV, xlsx, Parquet, JSON, .npy or a folder; - for standard input."),
    ],
    k: Annotated[
        str, Option("-k", "--clusters", metavar="K", help="A number, a range such as 2..10, or auto (1..10).")
    ] = "auto",
    columns: Annotated[
        list[str] | None, Option(metavar="A,B", help="Cluster on exactly these columns.")
    ] = None,
    exclude: Annotated[list[str] | None, Option(metavar="A,B", help="Leave these columns out.")] = None,
    scale: Annotated[
        str | None, Option(metavar="HOW", help="standard (default for tables), none (arrays), robust or log.")
    ] = None,
    missing: MissingOption = None,
    weights: Annotated[str | None, Option(metavar="COLUMN", help="The column of row weights.")] = None,
    metric: Annotated[str, Option(metavar="NAME", help="euclidean or cosine.")] = "euclidean",
    size_min: Annotated[int | None, Option(metavar="N", help="The fewest rows in a cluster.")] = None,
    size_max: Annotated[int | None, Option(metavar="N", help="The most rows in a cluster.")] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same result.")] = 0,
    memory: MemoryOption = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Fit on the workers of this Dask scheduler.")
    ] = None,
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="Keep progress here, and go on from it if it exists.")
    ] = None,
    out: OutOption = None,
    model: Annotated[Path | None, Option(metavar="FILE", help="Save a model for centra predict.")] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write a report as one HTML file.")] = None,
    as_json: JsonOption = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Find the segments in a table, and say what was decided on the way."""
    from centra.cli.summary import print_segments
    from centra.fitting import FewDistinctRowsWarning
    from centra.tables import segment

    warnings.simplefilter("ignore", FewDistinctRowsWarning)  # the segments' own warnings say it
    check_outputs([file], out, model, report, checkpoint)
    with showing_progress() as show:
        segments = segment(
            file,
            k,
            columns=columns or None,
            exclude=exclude,
            scale=scale,
            missing=missing,
            weights=weights,
            metric=metric,
            size_min=size_min,
            size_max=size_max,
            random_state=seed,
            memory=memory,
            scheduler=scheduler,
            checkpoint=checkpoint,
            on_step=show,
            **reading,
        )
        show("writing")
        _write(segments, out, model, report)
    if as_json:
        print_json(segments, _json_fields(segments))
    else:
        print_segments(segments)
    tell_remarks(segments, out)
    for path in filter(None, (model, report)):
        tell("wrote", str(path))


def _write(segments: "Segmentation", out: Path | None, model: Path | None, report: Path | None) -> None:
    if out is not None:
        segments.write(out)
    if model is not None:
        segments.save(model)
    if report is not None:
        from centra.report import write_report

        write_report(segments, report)


def _json_fields(segments: "Segmentation") -> dict[str, Any]:
    choice = segments.choice
    return {
        "columns": segments.features,
        "left_out": segments.left_out,
        "scale": segments.scale,
        "metric": segments.clustering.metric,
        "seed": segments.seed,
        "k": segments.k,
        "runners_up": choice.runners_up if choice else [],
        "evidence": [asdict(each) for each in choice.evidence] if choice else [],
        "inertia": segments.inertia,
        "n_iter": segments.clustering.n_iter,
        "converged": segments.clustering.converged,
        "sizes": segments.sizes,
        "names": segments.names,
        "centers": segments.centers,
    }
