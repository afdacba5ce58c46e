"""The g-function table of Neptune and Company (2011), Clive DU PA, Appendix 15, and how it is recomputed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sa_desktop.answers.cases import G_DERIVATIVES, G_SHARES, G
from sa_desktop.answers.trials import Answer, Trial, column
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import Derivative, Fast, LatinHypercube, Plan


@dataclass(frozen=True)
class Published:
    """A column with its printed goodness of fit. It is recomputed from the statistic `key` of a method."""

    heading: str
    values: tuple[float, ...]
    fit: str
    method: str
    key: str
    plan: Plan
    scaled: bool = True

    def recomputed(self, result: Result) -> Floats:
        found = column(result, self.key)
        return found / found.sum() if self.scaled else found

    def answers(self, result: Result) -> Iterator[Answer]:
        if self.key == "derivative":
            yield Answer(self.key, column(result, self.key), G_DERIVATIVES, 0.06)
        elif self.scaled:
            yield Answer(
                "Summed error, within the published",
                summed_error(self.recomputed(result)),
                0,
                summed_error(self.values),
            )
        else:
            yield Answer(self.key, self.recomputed(result), 0, 0.005)

    @property
    def trial(self) -> Trial:
        return Trial(G, self.plan, self.answers, method=self.method)


SAMPLE = LatinHypercube(5000)
COLUMNS = (
    Published(
        "GBM",
        (0.0003, 0.4146, 0.0011, 0.42, 0.0001, 0.0335, 0.1303, 0),
        "3.3",
        "gbm",
        "si",
        LatinHypercube(10_000),
    ),
    Published(
        "MARS", (0, 0.4397, 0.0084, 0.4239, 0, 0.0239, 0.1041, 0), "14.8", "mars", "si", LatinHypercube(1000)
    ),
    Published(
        "FAST",
        (0.0043, 0.4287, 0.019, 0.4269, 0.0006, 0.0141, 0.1063, 0.0002),
        "3.6",
        "fast",
        "total",
        Fast(2049),
    ),
    Published(
        "DERIV",
        (0.0037, 0.3151, 0.0401, 0.3169, 0.0037, 0.0787, 0.2382, 0.0037),
        "470",
        "derivative",
        "derivative",
        Derivative(512),
    ),
    Published(
        "SSRC",
        (0.688, 0.0137, 0.0003, 0.0163, 0.035, 0.0012, 0.0574, 0.1881),
        "7,250",
        "regression",
        "ssrc",
        SAMPLE,
        False,
    ),
    Published(
        "SSRRC",
        (0.7805, 0.0036, 0, 0.0098, 0.1152, 0.0554, 0.0344, 0.0012),
        "535",
        "rank-regression",
        "ssrrc",
        SAMPLE,
        False,
    ),
)


def summed_error(values: Floats | tuple[float, ...]) -> float:
    return float(np.abs(values - G_SHARES).sum())


def goodness_of_fit(values: Floats | tuple[float, ...]) -> float:
    return float(((values - G_SHARES) ** 2 / G_SHARES).sum())
