"""Settings that several methods share."""

from dataclasses import dataclass
from typing import Literal

from sa_desktop.core.settings import setting


@dataclass(frozen=True)
class Tested:
    level: float = setting(
        0.05, "Significance level", "The chance of ranking any input that has no influence.", 0.001, 0.5
    )


@dataclass(frozen=True)
class RegressionSettings(Tested):
    squares: bool = setting(False, "Square terms", "Adds each input's square, to follow simple curves.")
    pairs: bool = setting(
        False, "Pair terms", "Adds the product of each pair of inputs, to follow interactions."
    )


@dataclass(frozen=True)
class DesignSettings:
    source: Literal["auto", "emulator"] = setting(
        "auto",
        "Run on",
        "Auto uses the realizations if they are this method's design, and else the emulator.",
    )
