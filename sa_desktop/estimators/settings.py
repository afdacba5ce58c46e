"""Settings that several methods share."""

from dataclasses import dataclass
from typing import Any

from sa_desktop.core.settings import setting


def significance() -> Any:
    return setting(
        0.05, "Significance level", "The chance of ranking any input that has no influence.", 0.0001, 0.5
    )


@dataclass(frozen=True)
class RegressionSettings:
    squares: bool = setting(False, "Square terms", "Adds each input's square, to follow simple curves.")
    pairs: bool = setting(
        False, "Pair terms", "Adds the product of each pair of inputs, to follow interactions."
    )
    level: float = significance()
