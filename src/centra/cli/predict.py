"""`centra predict`: new rows into a saved model's clusters."""

from typing import Annotated, Any

from typer import Argument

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


@with_reading_options
def predict(
    model: Annotated[str, Argument(metavar="MODEL", help="A file from centra fit --model, or from save().")],
    file: Annotated[
        str, Argument(metavar="FILE", help="The new rows: a file or folder; - for standard input.")
    ],
    missing: MissingOption = None,
    memory: MemoryOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Give each row of a table the nearest cluster of a saved model."""
    import numpy as np

    from centra.cli.summary import print_assignment
    from centra.tables.segments.assignment import NO_CLUSTER
    from centra.tables.segments.predicting import assign
    from centra.tables.segments.segmentation import Segmentation, load

    check_outputs([model, file], out)
    with showing_progress() as show:
        show("assigning rows")
        loaded = load(model)
        if isinstance(loaded, Segmentation):
            rows, names = loaded.assign(file, missing=missing, memory=memory, **reading), loaded.names
        else:
            rows = assign(file, loaded, None, missing=missing, memory=memory, **reading)
            names = [f"cluster {cluster}" for cluster in range(len(loaded.centers))]
        if out is not None:
            show("writing")
            rows.write(out)
    sizes = np.bincount(rows.labels[rows.used], minlength=len(names))
    if as_json:
        fields = {"columns": rows.features, "k": len(names), "inertia": np.nansum(np.square(rows.distances))}
        fields |= {"sizes": sizes, "names": names, "centers": loaded.centers}
        fields["labels"] = np.where(rows.labels == NO_CLUSTER, np.array(None), rows.labels)
        print_json(rows, fields | {"far_rows": rows.far_rows})
    else:
        print_assignment(rows, sizes, names)
    tell_remarks(rows, out)
