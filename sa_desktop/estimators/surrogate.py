"""The default emulator as a surrogate on the unit cube, so that a design can be run on it."""

from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Floats, quantiles
from sa_desktop.core.progress import Progress
from sa_desktop.core.sample import Sample
from sa_desktop.designs.distributions import FEW
from sa_desktop.designs.points import sobol_points
from sa_desktop.emulators.emulation import emulate
from sa_desktop.emulators.indices.marginals import marginal_of

CHUNK = 2048  # rows predicted between chances to cancel


@dataclass(frozen=True)
class Factor:
    """One input, or a group whose rows move together. Rows that have no order of their own are in that of
    their effect on the response."""

    inputs: tuple[int, ...]
    rows: Floats
    mass: Floats
    ordered: bool

    @property
    def continuous(self) -> bool:
        return self.ordered and len(self.rows) > FEW

    @property
    def spread(self) -> float:
        unit = (self.rows[:, 0] - self.mass @ self.rows[:, 0]) / (reach := np.ptp(self.rows))
        return float(reach * np.sqrt(self.mass @ unit**2))

    def at(self, u: Floats) -> Floats:
        """The rows at these quantiles."""
        if self.continuous and self.mass.max() < 0.05:
            return quantiles(self.rows[:, 0], u, self.mass)[:, None]
        return self.rows[np.searchsorted(np.cumsum(self.mass)[:-1], u)]


class Surrogate:
    """`factors` are those that the emulator uses, strongest first, and `shares` are their SIs over R²."""

    def __init__(self, sample: Sample, designed: bool, seed: int, progress: Progress) -> None:
        self.sample, self.rng = sample, np.random.default_rng(seed)
        self.emulation = emulation = emulate(sample, seed, progress.part(0, 0.9))
        self.groups = emulation.groups
        if designed:  # its inputs are independent, whatever the pattern of its points suggests
            named = {
                title: [sample.names.index(name) for name in names] for title, names in sample.groups.items()
            }
            self.groups = {title: tuple(sorted(inputs)) for title, inputs in named.items()}
        grouped = {j for inputs in self.groups.values() for j in inputs}
        used = [inputs for inputs in self.groups.values() if inputs[0] in emulation.active]
        used += [(j,) for j in emulation.active if j not in grouped]
        self.factors = [self._factor(inputs) for inputs in used]
        self.shares = np.zeros(0)
        self.explained = max(emulation.r2, 0.0)
        self.unit = float(np.ptp(sample.y))
        if used:
            self._order_levels()
            self._measure(progress.part(0.9, 1))

    def __call__(self, u: Floats, progress: Progress) -> Floats:
        """The response at these quantiles of the factors."""
        y = np.empty(len(u))
        for start in progress.each(range(0, len(u), CHUNK), "Running the emulator"):
            part = u[start : start + CHUNK]
            x = np.zeros((len(part), len(self.sample.inputs)), order="F")
            for factor, quantile in zip(self.factors, part.T, strict=True):
                x[:, factor.inputs] = factor.at(quantile)
            y[start : start + CHUNK] = self.emulation.predict(x)
        return y

    def points(self, rows: int) -> tuple[Floats, Floats]:
        """Two independent, evenly spread samples of the unit cube."""
        a, b = np.hsplit(sobol_points(rows, 2 * len(self.factors), self.rng), 2)
        return a, b

    def swapped(self, a: Floats, b: Floats, progress: Progress) -> Floats:
        """The response at `a` with each factor in turn taken from `b`: a column for each."""
        count = len(self.factors)
        parts = (progress.part(k / count, (k + 1) / count) for k in range(count))
        return np.array([self(np.where(np.arange(count) == k, b, a), part) for k, part in enumerate(parts)]).T

    def _factor(self, inputs: tuple[int, ...]) -> Factor:
        fit = self.emulation.fit
        marginal = marginal_of(fit.problem, inputs, fit.model)
        ordered = len(inputs) == 1 and not self.sample.inputs[inputs[0]].levels
        return Factor(inputs, marginal.x, marginal.mass, ordered)

    def _order_levels(self) -> None:
        others = self.points(64)[0]
        for k, factor in enumerate(self.factors):
            if not factor.ordered and len(factor.inputs) == 1:
                u = np.tile(others, (len(factor.mass), 1))
                u[:, k] = np.repeat(np.cumsum(factor.mass) - factor.mass / 2, len(others))
                order = np.argsort(self(u, Progress()).reshape(-1, len(others)).mean(axis=1))
                self.factors[k] = replace(factor, rows=factor.rows[order], mass=factor.mass[order])

    def _measure(self, progress: Progress) -> None:
        a, b = self.points(1024)
        y = self(a, progress.part(0, 0))
        totals = (((self.swapped(a, b, progress) - y[:, None]) / self.unit) ** 2).mean(axis=0)
        order = np.argsort(-totals, kind="stable")
        self.factors, self.shares = [self.factors[k] for k in order], totals[order] / (totals.sum() or 1)
