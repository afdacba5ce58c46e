"""The report builder."""

from sa_desktop.ui.report.exporting import export_report
from sa_desktop.ui.report.page import ReportPage

__all__ = ["ReportPage", "export_report"]
