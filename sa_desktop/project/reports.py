"""The settings of an appendix."""

from typing import Literal

from sa_desktop.core.records import record
from sa_desktop.core.settings import setting


@record
class Report:
    name: str = "Appendix"
    title: str = setting("Sensitivity Analysis", "Title", "The title on the first page.")
    paper: Literal["Letter", "A4"] = setting("Letter", "Paper", "The size of the page.")
