"""One offline HTML page that presents a segmentation."""

from centra.report.page import write_report

__all__ = ["write_report"]
