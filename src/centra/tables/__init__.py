"""From an analyst's table to segments: reading, features, scaling, names, and a model for new rows.

polars is imported only once a table is read, so that loading a model for arrays does not pay for it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from centra.tables.loading import load as load
    from centra.tables.segmentation import Segmentation as Segmentation
    from centra.tables.segmenting import segment as segment

_HOME_OF = {"Segmentation": "segmentation", "load": "loading", "segment": "segmenting"}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
