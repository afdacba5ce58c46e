"""Ready-made appendices, each with the analyses that it calls for."""

from dataclasses import dataclass, replace

from sa_desktop.core.settings import configure
from sa_desktop.methods import registry
from sa_desktop.project.reports import CHAPTERS, USUAL_PARTS, Report
from sa_desktop.project.study import Analysis, Study


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    analyses: tuple[Analysis, ...]
    parts: tuple[str, ...]
    percent: bool = False
    in_full: bool = False

    def apply(self, study: Study, report: Report) -> Study:
        """Sets the report's contents, and adds those of the analyses that the study lacks."""
        names = []
        for wanted in self.analyses:
            present = [each.name for each in study.analyses if _serves(each, wanted)]
            if not present:
                study = study.add(wanted)
            names.append(present[0] if present else study.analyses[-1].name)
        report = report.with_chapters(tuple(CHAPTERS))
        return study.update(
            replace(
                report, parts=self.parts, analyses=tuple(names), percent=self.percent, in_full=self.in_full
            )
        )


def _serves(analysis: Analysis, wanted: Analysis) -> bool:
    """The same method and settings, and the same scale where the preset asks for one."""
    if analysis.method != wanted.method or wanted.scale not in ("auto", analysis.scale):
        return False
    settings = registry.method(wanted.method).settings
    return configure(settings, analysis.settings) == configure(settings, wanted.settings)


PRESETS = (
    Preset(
        "Default",
        "The blend of emulators, with intervals, the sheet, and the answers that follow from them.",
        (Analysis(),),
        USUAL_PARTS,
    ),
    Preset(
        "Neptune",
        "Boosted trees with squared error: a table of SI in percent and one sheet for each response.",
        (Analysis("Boosted trees", "gbm"),),
        ("commentary", "ranking", "second-scale", "sheet"),
        percent=True,
        in_full=True,
    ),
    Preset(
        "WIPP",
        "Stepwise rank regression, with scatter plots, PRCC against time and replicates' concordance.",
        (Analysis("Stepwise rank regression", "stepwise", scale="rank"),),
        ("commentary", "compliance", "statistics", "ranking", "details", "scatter", "timeline"),
    ),
)
