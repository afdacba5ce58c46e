"""What a method finds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from sa_desktop.core.arrays import Array, Floats
from sa_desktop.core.catalogue import STATISTICS
from sa_desktop.core.notices import Notice
from sa_desktop.core.records import record
from sa_desktop.core.sample import RAW, Sample
from sa_desktop.core.scales import Scale
from sa_desktop.core.settings import Value

if TYPE_CHECKING:
    import pandas as pd

POOR_FIT = 0.5  # the held-out R² under which a fit is called poor
MOST_ANSWERS = 200  # that a result keeps, each of a few kilobytes


def with_idle(values: Mapping[str, Array], count: int) -> dict[str, Array]:
    """Statistics with entries added for inputs that do nothing: zeros, unless a zero would be a finding."""
    undefined = {key for key in values if key in STATISTICS and not STATISTICS[key].zero_if_unused}
    return {
        key: np.pad(column, (0, count), constant_values=np.nan if key in undefined else 0)
        for key, column in values.items()
    }


@record("ranking")
class Ranking:
    """Every input with its statistics, most influential first.

    `values` has an array for each statistic, under its public name ("si", "srrc"), and always the
    flags "significant". NaN means that it does not apply. `by` is the headline statistic. A group
    is one entry, and `members` ranks what is inside it.
    """

    names: tuple[str, ...]
    values: dict[str, Array]
    by: str
    members: dict[str, Ranking] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        values: Mapping[str, Array],
        by: str,
        members: Mapping[str, Ranking] | None = None,
    ) -> Ranking:
        """Sorts the significant entries first, then by the size of the headline statistic."""
        order = np.lexsort((-np.abs(np.nan_to_num(values[by])), ~values["significant"]))
        ordered = {key: np.asarray(column)[order] for key, column in values.items()}
        return cls(tuple(names[j] for j in order), ordered, by, dict(members or {}))

    @property
    def significant(self) -> tuple[str, ...]:
        return self.names[: int(self.values["significant"].sum())]

    def __getitem__(self, name: str) -> dict[str, Any]:
        """One entry's statistics."""
        position = self.names.index(name)
        return {key: column[position].item() for key, column in self.values.items()}


@record("findings")
class Findings:
    """`detail` is the method's own record, which only its views read."""

    ranking: Ranking
    r2: float | None
    source: Literal["emulator", "sample", "design"]
    notices: tuple[Notice, ...] = ()
    detail: Any = None


@record("timeline")
class Timeline:
    """Statistics against time: arrays of times by `names`, NaN where the response does not vary."""

    times: Floats
    names: tuple[str, ...]
    values: dict[str, Floats]
    r2: Floats
    scale: Scale = RAW
    screened: bool = False  # whether PRCC allows only for the inputs that stepwise regression chose


@record("answers")
class Answers:
    """What has been computed from a result, by question. It only saves time, so it may grow in place."""

    known: dict[str, Any] = field(default_factory=dict)

    def keep(self, question: str, answer: object) -> None:
        """In a new dict, since another thread may be saving the old one."""
        latest = [*self.known.items(), (question, answer)][-MOST_ANSWERS:]
        object.__setattr__(self, "known", dict(latest))


@record("result")
class Result:
    """A method's findings on one response, with all that is needed to show and to repeat them."""

    sample: Sample
    method: str
    settings: dict[str, Value]
    seed: int
    findings: Findings
    also: Result | None = None  # the same on another scale, where a few runs carry the variance
    timeline: Timeline | None = None
    provisional: bool = False
    outer: Result | None = None  # of a nested sample: the outer inputs, on the mean over the inner loop
    answers: Answers = field(default_factory=Answers)  # see `decisions.remembered`

    @property
    def ranking(self) -> Ranking:
        return self.findings.ranking

    @property
    def r2(self) -> float | None:
        return self.findings.r2

    @property
    def scale(self) -> str:
        return self.sample.scale.name

    @property
    def rows_used(self) -> int:
        return len(self.sample.rows)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.sample.notices + self.findings.notices

    @property
    def table(self) -> pd.DataFrame:
        """The ranking, indexed by input name."""
        import pandas as pd

        return pd.DataFrame(self.ranking.values, index=pd.Index(self.ranking.names, name="name"))
