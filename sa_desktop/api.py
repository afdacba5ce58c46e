"""The Python interface."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from sa_desktop.core import results
from sa_desktop.core.arrays import Floats
from sa_desktop.core.limits import Criterion, Limit, Side, checked_side
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.core.scales import ScaleChoice
from sa_desktop.core.settings import Value
from sa_desktop.decisions.changes import Change
from sa_desktop.decisions.compliance import Compliance, compliance
from sa_desktop.decisions.information import Worth, value_of_information
from sa_desktop.decisions.inputs import input_named, number_of
from sa_desktop.decisions.prediction import predict
from sa_desktop.decisions.rules import Rules, rules
from sa_desktop.decisions.shapley import explain
from sa_desktop.decisions.stand_in import StandIn
from sa_desktop.decisions.statistics import PERCENTILES, Estimate, statistics
from sa_desktop.decisions.what_if import Variations
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.methods.registry import DEFAULT
from sa_desktop.tables.frames import from_frames

__all__ = ["Refusal", "Result", "analyze"]

_STATISTICS = ["mean", *PERCENTILES, "exceedance"]
_ESTIMATE = ["value", "low", "high"]


@dataclass(frozen=True, eq=False)
class Result(results.Result):
    """A result, with the answers to the questions that follow its ranking, in the response's own units.

    An answer that cannot be trusted raises `Refusal`.
    """

    also: Result | None = None

    @classmethod
    def of(cls, result: results.Result) -> Result:
        parts = {part.name: getattr(result, part.name) for part in fields(results.Result)}
        parts["also"] = result.also and cls.of(result.also)
        return cls(**parts)

    @property
    def statistics(self) -> pd.DataFrame:
        """The mean, percentiles and chance beyond the limit (NaN without one), with 95% intervals."""
        return _estimates(statistics(self, self._limit())).reindex(_STATISTICS)

    @property
    def compliance(self) -> Compliance:
        """The criterion's `estimate`, its one-sided `bound`, the `margin` and the `verdict`."""
        if (limit := self._limit()) is None:
            raise Refusal("no-limit", f"“{self.sample.response.name}” has no limit.", "Give it one.")
        return compliance(self, limit)

    def curve(self, name: str) -> pd.DataFrame:
        """The mean response against a significant input, on the scale of the analysis, with a 95% band."""
        levels = input_named(self.sample, name).levels
        for curve in getattr(self.findings.detail, "curves", ()):
            if curve.input == name:
                x = np.array(levels)[curve.x.astype(int)] if levels else curve.x
                return pd.DataFrame({"x": x, "y": curve.y, "low": curve.low, "high": curve.high})
        raise Refusal(
            "no-curve", f"“{name}” has no curve.", "Methods that fit an emulator draw the significant inputs."
        )

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The mean response at each row of inputs, and the 95% interval for one new run there."""
        rows = _framed(rows)
        x = _matrix(self.sample, self._stand_in.emulator.inputs, rows)
        return pd.DataFrame(predict(self._stand_in, x), rows.index, _ESTIMATE)

    def what_if(self, changes: Mapping[str, Change]) -> pd.DataFrame:
        """The statistics before and after some inputs are fixed or given other distributions.

        A change is a value, a level, anything with a `ppf`, or text such as "log-normal(1, 1.5)",
        "narrow(0.5)", "shift(2)", "scale(2)" or "truncate(1, 5)". `attrs` has the `basis` of the estimate,
        the share `outside` the sampled range, and the `verdict` after the change.
        """
        found = self._variations.what_if({str(name): change for name, change in changes.items()})
        table = _estimates(found.after.statistics).rename(columns={"value": "after"})
        table.insert(0, "before", _estimates(found.before.statistics)["value"])
        table = table.reindex(_STATISTICS)
        table.attrs = {"basis": found.basis, "outside": found.outside, "verdict": found.after.verdict}
        return table

    def value_of_information(self, limit: float | None = None, aleatory: Sequence[str] = ()) -> pd.DataFrame:
        """What knowing each input or group would be worth, the most valuable first.

        `attrs["together"]` has the best two and three inputs to measure together, with the same columns.
        """
        names = [aleatory] if isinstance(aleatory, str) else list(map(str, aleatory))
        found = value_of_information(self, self._limit(limit), names)
        rows = {each.names[0]: each.figures() for entry in found.entries for each in (entry, *entry.members)}
        nothing = Estimate(0.0, 0.0, 0.0)
        decisive = nothing if found.limit else None
        idle = Worth((), nothing, found.today, found.today, decisive, decisive)
        rest = [name for name in (*self.sample.names, *self.sample.left_out) if name not in found.aleatory]
        rows |= dict.fromkeys(
            [name for name in rest if name not in rows], replace(idle, halved=idle).figures()
        )
        table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="name"), list(idle.figures()))
        table.attrs = {"together": {each.names: each.figures() for each in found.together}}
        return table

    def rules(self, limit: float | None = None) -> RuleSet:
        """The combinations of inputs that go beyond the limit or, with none, into the extreme tenth."""
        return RuleSet(self.sample, rules(self, self._limit(limit), self.sample.side))

    def explain(self, position: int) -> pd.Series:
        """Each input's part in the departure from the mean of the realization at this position in the data.

        `attrs` has that `mean`, and the part that is left `unexplained`.
        """
        count = len(self.sample.response.values)
        rows = np.flatnonzero(self.sample.rows == (position + count if position < 0 else position))
        if not len(rows):
            raise Refusal("unused-row", f"No realization at position {position} was analyzed.")
        causes = explain(self, int(rows[0]))
        names = pd.Index(
            dict.fromkeys((*causes.names, *self.sample.names, *self.sample.left_out)), name="name"
        )
        effects = pd.Series(causes.effects, causes.names, name="effect").reindex(names, fill_value=0.0)
        effects.attrs = {"mean": causes.mean, "unexplained": causes.unexplained}
        return effects

    @cached_property
    def _variations(self) -> Variations:
        return Variations(self, self._limit())

    @cached_property
    def _stand_in(self) -> StandIn:
        return StandIn.of(self)

    def _limit(self, value: float | None = None) -> Limit | None:
        value = self.sample.limit if value is None else value
        return None if value is None else Limit(float(value), self.sample.side, self.sample.criterion)


@dataclass(frozen=True)
class RuleSet:
    """`found` has the conditions themselves, and the density and coverage of all the rules together."""

    sample: Sample = field(repr=False)
    found: Rules

    @property
    def table(self) -> pd.DataFrame:
        """A row for each rule: its text, density and coverage, and the realizations that meet it."""
        return pd.DataFrame(rule.figures(self.sample) for rule in self.found.rules)

    def select(self, rows: pd.DataFrame) -> pd.Series:
        """True where a row of inputs meets any rule."""
        rows = _framed(rows)
        return pd.Series(self.found.holds(lambda name: _matrix(self.sample, [name], rows)[:, 0]), rows.index)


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
    side: Side = "upper",
    criterion: str = "mean",
    **settings: Value,
) -> Result:
    """Finds which inputs drive the response. See `result.table`, `result.r2` and `result.notices`.

    Every column of `inputs` is an input. Further keywords are the method's own settings, such as
    `loss="absolute"` for gbm. Data that cannot be analyzed raise `Refusal`, a ValueError.
    `side` is the side of the `limit` that fails, and `criterion` the statistic that must respect it.
    """
    side, judged = checked_side(side), Criterion.parse(criterion)
    dataset = from_frames(inputs, response, weights, groups, categorical)
    sample = replace(dataset.sample(dataset.responses[0], limit), side=side, criterion=judged)
    return Result.of(analyze_sample(sample, method, settings, scale, floor, seed, side=side))


def _estimates(found: Mapping[str, Estimate]) -> pd.DataFrame:
    return pd.DataFrame([astuple(estimate) for estimate in found.values()], list(found), _ESTIMATE)


def _framed(rows: pd.DataFrame) -> pd.DataFrame:
    """With the names that `analyze` gives to the same columns."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return pd.DataFrame(rows, columns=[f"x{j + 1}" for j in range(rows.shape[1])])
    return pd.DataFrame(rows).rename(columns=str)


def _matrix(sample: Sample, names: Sequence[str], rows: pd.DataFrame) -> Floats:
    """Rows by these inputs, a category's values being positions in its levels."""
    x = np.empty((len(rows), len(names)))
    for j, name in enumerate(names):
        if name not in rows:
            raise Refusal("missing-input", f"The rows have no column “{name}”.", "Add it.")
        codes, distinct = pd.factorize(rows[name])
        column = sample.column(name)
        plain = distinct.dtype.kind in "fiu" and not column.levels
        numbers = distinct if plain else [number_of(column, value) for value in distinct]
        x[:, j] = np.append(np.asarray(numbers, float), np.nan)[codes]
    return x
