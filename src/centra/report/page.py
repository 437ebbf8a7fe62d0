"""Assemble the page and write it."""

import os
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from centra.atomic_file import check_not_input, check_writable, writing
from centra.report import formatting
from centra.report.profiles import describe
from centra.report.scatter import scatter
from centra.report.trust import evidence_for_k, measure_stability
from centra.tables.remarks import counted
from centra.tables.segments.segmentation import Segmentation

FILTERS = ["amount", "firmness", "name", "percent", "plain", "score", "sentence"]


def write_report(segmentation: Segmentation, path: str | os.PathLike[str]) -> None:
    """Write the report: one HTML file with no scripts, which loads nothing and stays small for any data.

    It measures the segments' stability, and sweeps k if k was given, each on a sample that it states.
    """
    if not len(segmentation.used):
        raise ValueError("a loaded model holds no rows to report on; pass the result of centra.segment")
    if segmentation.source_path is not None:
        check_not_input(path, segmentation.source_path)
    check_writable(path)
    page = _templates().get_template("report.html")
    html = page.render(
        segmentation=segmentation,
        profiles=describe(segmentation),
        scatter=scatter(segmentation),
        evidence=evidence_for_k(segmentation),
        stability=measure_stability(segmentation),
        version=version("centra"),
    )
    with writing(path) as draft:
        draft.write_text(html, encoding="utf-8")


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("centra.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {name: getattr(formatting, name) for name in FILTERS}
    templates.filters["count"] = counted
    return templates
