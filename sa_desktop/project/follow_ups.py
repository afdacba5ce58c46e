"""The analyses of differences, ratios and intermediate results, as a worker runs them."""

from dataclasses import replace

from threadpoolctl import threadpool_limits

from sa_desktop.core.arrays import tail_share
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import POOR_FIT, Result
from sa_desktop.core.scales import ScaleChoice
from sa_desktop.decisions.remembered import information
from sa_desktop.methods.analysis import LONG_TAIL, analyze_sample
from sa_desktop.project import assessment
from sa_desktop.project.study import Analysis, Response
from sa_desktop.tables.dataset import Dataset


def follow_up(
    aspect: assessment.Aspect,
    dataset: Dataset,
    response: Response,
    analysis: Analysis,
    scale: ScaleChoice,
    base: Dataset | None,
    progress: Progress,
) -> Result:
    """A difference has no logarithm, so its ranks stand in where a long tail spoils the fit."""
    sample = assessment.sample_of(dataset, response.name, aspect, base, response.floor)
    sample = replace(sample if base else response.judging(sample), aleatory=dataset.aleatory)
    floor, quiet = None if base else response.floor, replace(progress, provisional=None)

    def analyzed(on: ScaleChoice, part: Progress) -> Result:
        how = analysis.method, analysis.settings, on, floor, analysis.seed
        return analyze_sample(sample, *how, progress=part, side=sample.side)

    if aspect != "difference":
        return analyzed(scale, quiet)
    long_tailed = tail_share(sample.raw, sample.weights) > LONG_TAIL
    result = analyzed(scale, quiet.part(0, 0.5) if long_tailed else quiet)
    if long_tailed and result.r2 is not None and result.r2 < POOR_FIT:
        text = (
            "The most extreme 1% of the pairs carry over half the variance of the difference, and the fit on "
            f"the raw scale is poor (R² {result.r2:z.2f}), so its ranks are analyzed."
        )
        ranked = analyzed("rank", quiet.part(0.5, 1))
        notices = (Notice("ranks-lead", text), *ranked.findings.notices)
        result = replace(ranked, findings=replace(ranked.findings, notices=notices))
    with threadpool_limits(1):
        information(result)
    return result
