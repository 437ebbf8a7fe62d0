"""The analyst's job, one package a stage.

    reading/    a file, frame or array -> a Table
    features/   a Table -> the points to cluster, and the Preparation that repeats it for new rows
    segments/   points -> a Segmentation; new rows -> an Assignment
    output/     a Table with its clusters -> a file

polars is imported only once a table is read, so that loading a model for arrays does not pay for it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from centra.tables.segments.segmentation import Segmentation as Segmentation
    from centra.tables.segments.segmentation import load as load
    from centra.tables.segments.segmenting import segment as segment

_HOME_OF = {"Segmentation": "segmentation", "load": "segmentation", "segment": "segmenting"}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.segments.{_HOME_OF[name]}"), name)
