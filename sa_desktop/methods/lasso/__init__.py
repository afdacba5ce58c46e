"""The lasso (Tibshirani, 1996) and ridge regression (Hoerl and Kennard, 1970)."""

from dataclasses import dataclass
from typing import Literal

from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.methods.contract import Method
from sa_desktop.methods.lasso import answers, estimator, views
from sa_desktop.views import regression

STATISTICS = {
    "selected": Statistic("Selected", "text", "Whether the input has a coefficient at the chosen shrinkage."),
}


@dataclass(frozen=True)
class Settings:
    penalty: Literal["lasso", "ridge"] = setting(
        "lasso", "Penalty", "Lasso sets weak inputs to zero; ridge shares an effect among dependent inputs."
    )
    choice: Literal["best", "sparing"] = setting(
        "best",
        "Shrinkage",
        "Best has the least held-out error; sparing shrinks more, within one standard error.",
    )
    ranks: bool = setting(False, "Use ranks", "Ranks follow any steady rise or fall, and resist outliers.")


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    return estimator.shrink(
        sample, settings.penalty == "ridge", settings.ranks, settings.choice == "sparing", seed, progress
    )


METHOD = Method(
    title="Lasso and ridge",
    summary="A linear model whose coefficients are shrunk, for many or dependent inputs.",
    settings=Settings,
    run=run,
    sections=views.sections,
    known_answers=answers.known_answers,
    definition=views.definition,
    references=(
        "Tibshirani, R. (1996). Regression shrinkage and selection via the lasso. "
        "Journal of the Royal Statistical Society B 58, 267–288.",
        "Hoerl, A. E. and Kennard, R. W. (1970). Ridge regression: biased estimation for nonorthogonal "
        "problems. Technometrics 12, 55–67.",
    ),
    statistics=regression.STATISTICS | STATISTICS,
    traits=Traits(linear=True),
)
