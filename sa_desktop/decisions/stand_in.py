"""A result's emulator in the response's own units, with the errors that it made on held-out runs."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, mean, quantiles, standard_deviation
from sa_desktop.core.notices import Refusal
from sa_desktop.core.results import POOR_FIT, Result
from sa_desktop.decisions.statistics import Runs
from sa_desktop.emulators.emulator import Emulator
from sa_desktop.emulators.explanation import Explanation

_PROBES = 1024  # new points, at which the folds' fits are compared with the whole one


class StandIn:
    """A `fitted` value is the emulator's, on the scale of its analysis.

    Its errors are those of `predicted`, which has a value for each realization: the held-out one by default.
    """

    def __init__(self, result: Result, emulator: Emulator, predicted: Floats | None = None) -> None:
        self.result, self.emulator, self.sample = result, emulator, result.sample
        self.runs, self.y = Runs.of(self.sample), self.sample.raw
        self._held_out: Floats = result.findings.detail.predicted
        self.predicted = self._held_out if predicted is None else predicted
        self._order = np.argsort(self.predicted, kind="stable")
        self._shares = np.cumsum(self.runs.weights[self._order]) / self.runs.weights.sum()

    @classmethod
    def of(cls, result: Result) -> StandIn:
        """Of the result or of its companion on another scale, whichever predicts better."""
        found = [
            cls(each, detail.emulator)
            for each in (result, result.also)
            if each and isinstance(detail := each.findings.detail, Explanation) and detail.emulator
        ]
        if not found and isinstance(result.findings.detail, Explanation) and result.ranking.significant:
            raise Refusal(
                "no-emulator",
                f"This result for “{result.sample.response.title}” was stored without its emulator, as "
                "version 1.0.0 stored them.",
                "Run the analysis again.",
            )
        if not found and isinstance(result.findings.detail, Explanation):
            raise Refusal(
                "poor-fit",
                f"No input's influence on “{result.sample.response.title}” was found, so there is "
                "nothing to answer with.",
                "Run more realizations, or add the inputs that are missing.",
            )
        if not found:
            raise Refusal(
                "no-emulator",
                f"This result for “{result.sample.response.title}” has no emulator to answer with.",
                "Run it with a method that fits one, such as auto.",
            )
        return min(found, key=lambda each: (each.poor, each._misfit))

    def for_population(self, observed: Floats, new: Floats) -> StandIn:
        """With only the errors that the spread of many predictions lacks. Both arguments are rows of inputs.

        A held-out error is what no fit explains, plus the chance error of its fold's fit. Adding the latter
        would fatten the tails, and twice over, as the whole fit already scatters by as much. It shows in how
        the fits differ at `new` points. Each prediction moves towards the whole fit's until the errors are
        that much smaller, and never past it: the whole fit's own residuals always stay.
        """
        predict, probes, weights = self.emulator.predict, new[:_PROBES], self.runs.weights
        own, folds = predict(observed), np.array([predict(probes, k) for k in range(self.emulator.folds)])
        # Sizes are mean absolute values, so that a few extreme runs do not decide.
        apart = np.abs(folds - predict(probes)).mean()
        held_out, residual = (mean(np.abs(self.sample.y - p), weights) for p in (self.predicted, own))
        wanted = held_out * max(1 - 2 * (apart / held_out) ** 2, 0) ** 0.5 if held_out else 0
        kept = (wanted - residual) / (held_out - residual) if wanted > residual else 0
        # The whole fit remembers which runs lie on a pile, and could not tell that of new points.
        predicted = np.where(self._piled, self.predicted, own + kept * (self.predicted - own))
        return StandIn(self.result, self.emulator, predicted)

    @property
    def poor(self) -> bool:
        return (self.result.r2 or 0) < POOR_FIT

    @property
    def thrift(self) -> int:
        """What budgets of points are divided by: integrating far finer than the fit's error gains nothing."""
        r2 = self.result.r2 or 0
        return 1 if r2 > 0.99 else 2 if r2 > 0.95 else 4

    def require_own_units(self) -> None:
        if self.sample.scale.name == "exceedance":
            raise Refusal(
                "exceedance-scale",
                "An emulator on the exceedance scale predicts a chance, not the response itself.",
                "Run the analysis on the raw or log scale.",
            )

    def require_good_fit(self) -> None:
        if self.poor:
            raise Refusal(
                "poor-fit",
                f"The emulator explains too little of “{self.sample.response.title}” to answer this "
                f"(held-out R² {self.result.r2 or 0:z.2f}).",
                "Run more realizations, or add the inputs that are missing.",
            )

    def expected(self, fitted: Floats) -> Floats:
        """The mean response where the emulator gives these values."""
        match self.sample.scale.name:
            case "log":
                return self._smearing * 10**fitted
            case "rank":
                return np.interp(fitted, *self._mean_by_rank)
        return fitted

    def simulated(self, fitted: Floats, u: Floats, reach: float = 1.0) -> Floats:
        """New runs: each has the error of a realization that was predicted alike, picked by `u`."""
        like = self.alike(fitted, u, reach)
        match self.sample.scale.name:
            case "log":
                return self.y[like] * 10 ** (fitted - self.predicted[like])
            case "rank":
                return quantiles(self.y, fitted + self._errors[like], self.runs.weights)
        # Where runs pile up, as at a release of zero, a difference that the fit cannot resolve moves nothing.
        stays = self._piled[like] & (np.abs(fitted - self.predicted[like]) < self._resolution)
        return np.where(stays, self.y[like], np.clip(fitted + self._errors[like], *self.bounds))

    def alike(self, fitted: Floats, u: Floats, reach: float = 1.0) -> Ints:
        """Rows within `reach` times √n places in the order of the predictions, and fewer near its ends."""
        rows = len(self.y)
        place, tied = (np.interp(fitted, self._ties[0], part) for part in self._ties[1:])
        width = np.minimum(reach * rows**-0.5, np.minimum(place, 1 - place) + 4 * reach**2 / rows)
        place = 1 - np.abs(1 - np.abs(place + np.maximum(width, tied) * (2 * u - 1)))
        return self._order[np.searchsorted(self._shares, place).clip(max=rows - 1)]

    @cached_property
    def _ties(self) -> tuple[Floats, Floats, Floats]:
        """The distinct predictions, their places in the order, and half the share of each."""
        values, which = np.unique(self.predicted, return_inverse=True)
        mass = np.bincount(which, self.runs.weights) / self.runs.weights.sum()
        return values, np.cumsum(mass) - mass / 2, mass / 2

    @cached_property
    def _misfit(self) -> float:
        """Roots of the errors, so that the few highest runs do not decide."""
        return mean(np.sqrt(np.abs(self.y - self.expected(self.predicted))), self.runs.weights)

    @cached_property
    def _piled(self) -> Flags:
        return np.isin(self.y, self.bounds)

    @cached_property
    def _resolution(self) -> float:
        return 2 * standard_deviation(self.sample.y - self._held_out)

    @cached_property
    def _errors(self) -> Floats:
        return self.sample.y - self.predicted

    @cached_property
    def _smearing(self) -> float:
        """Undoing a logarithm gives a median, which this factor makes a mean (Duan, 1983).

        Errors count by the root of the prediction: the mean rests on the high runs, but they are few.
        """
        return mean(self.y / 10**self.predicted, self.runs.weights * 10 ** (self.predicted / 2))

    @cached_property
    def _mean_by_rank(self) -> tuple[Floats, Floats]:
        ranks, u = np.linspace(0, 1, 1001), (np.arange(64) + 0.5) / 64
        return ranks, np.sort(self.simulated(ranks[:, None], u).mean(axis=1))

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """A new run keeps the sign of all the others, and does not pass a value at which they pile up."""
        low, high = self.y.min(), self.y.max()
        return (
            low if np.count_nonzero(self.y == low) > 4 else 0 if low >= 0 else -np.inf,
            high if np.count_nonzero(self.y == high) > 4 else 0 if high <= 0 else np.inf,
        )
