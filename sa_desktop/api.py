"""The Python interface."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sa_desktop.core.notices import Refusal
from sa_desktop.core.results import Result
from sa_desktop.core.scales import ScaleChoice
from sa_desktop.core.settings import Value
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.methods.registry import DEFAULT
from sa_desktop.tables.frames import from_frames

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Refusal", "Result", "analyze"]


def analyze(
    inputs: pd.DataFrame,
    response: pd.Series,
    method: str = DEFAULT,
    scale: ScaleChoice = "auto",
    seed: int = 0,
    weights: pd.Series | None = None,
    groups: Mapping[str, Sequence[str]] | None = None,
    categorical: Sequence[str] | None = None,
    limit: float | None = None,
    floor: float | None = None,
    **settings: Value,
) -> Result:
    """Finds which inputs drive the response. See `result.table`, `result.r2` and `result.notices`.

    Every column of `inputs` is an input. Further keywords are the method's own settings, such as
    `loss="absolute"` for gbm. Data that cannot be analyzed raise `Refusal`, a ValueError.
    """
    dataset = from_frames(inputs, response, weights, groups, categorical)
    return analyze_sample(dataset.sample(dataset.responses[0], limit), method, settings, scale, floor, seed)
