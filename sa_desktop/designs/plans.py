"""Sampling plans: the runs that a simulator is asked to make."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.core.settings import setting
from sa_desktop.designs import points
from sa_desktop.designs.distributions import SAMPLED, Definition, Marginal

ID = "Realization"
MOST_RUNS, MOST_INPUTS, MOST_CELLS = 200_000, 5_000, 50_000_000  # as much as can be imported again
TAIL = 0.01  # where a Morris grid ends on the unbounded side of a distribution


@dataclass(frozen=True)
class LatinHypercube:
    title = "Latin hypercube"
    purpose = "An ordinary sample, which every method can analyze. The best use of few runs."

    runs: int = setting(1000, "Runs", "Ten or more for each input that may matter.", 10, MOST_RUNS)

    def count(self, inputs: Sequence[Marginal]) -> int:
        return self.runs

    def table(self, inputs: Sequence[Marginal], rng: np.random.Generator) -> Floats:
        return _through(inputs, points.latin_hypercube(self.runs, len(inputs), rng))


@dataclass(frozen=True)
class OneAtATime:
    title = "One at a time"
    purpose = "The medians, then a low and a high for each input. Gives a tornado chart."

    tail: float = setting(5.0, "Low percentile", "The high value is as far from the top.", 0.1, 49)

    def count(self, inputs: Sequence[Marginal]) -> int:
        return 1 + sum(len(self._others(marginal)) for marginal in inputs)

    def table(self, inputs: Sequence[Marginal], rng: np.random.Generator) -> Floats:
        table, row = (
            np.repeat(_through(inputs, np.full((1, len(inputs)), 0.5)), self.count(inputs), axis=0),
            1,
        )
        for j, marginal in enumerate(inputs):
            others = self._others(marginal)
            table[row : row + len(others), j] = others
            row += len(others)
        return table

    def _others(self, marginal: Marginal) -> Floats:
        """A category takes each of its other levels, and a discrete number its extremes."""
        low, base, high = marginal.quantile(np.array([self.tail / 100, 0.5, 1 - self.tail / 100]))
        if marginal.values is None:
            return np.array([low, high])
        return marginal.values[marginal.values != base] if marginal.levels else marginal.values[[0, -1]]


@dataclass(frozen=True)
class Morris:
    title = "Morris"
    purpose = "Paths that change one input at a time. Screens many inputs with few runs."

    paths: int = setting(20, "Paths", "Each takes one run more than there are inputs.", 2, 10_000)
    levels: Literal["4", "6", "8"] = setting("4", "Levels", "The number of values that each input takes.")

    def count(self, inputs: Sequence[Marginal]) -> int:
        return self.paths * (len(inputs) + 1)

    def table(self, inputs: Sequence[Marginal], rng: np.random.Generator) -> Floats:
        grid = points.morris_paths(self.paths, len(inputs), int(self.levels), rng)
        ends = np.isfinite(_through(inputs, np.repeat([[0.0], [1.0]], len(inputs), axis=1)))
        return _through(inputs, np.clip(grid, np.where(ends[0], 0, TAIL), np.where(ends[1], 1, 1 - TAIL)))


@dataclass(frozen=True)
class Fast:
    title = "FAST"
    purpose = (
        "A search curve for each input. Gives first-order and total indices, but survives no failed run."
    )

    points: int = setting(1025, "Runs for each input", "At least 64 times the number of inputs.", 65, 65_537)

    def count(self, inputs: Sequence[Marginal]) -> int:
        return self.points * len(inputs)

    def table(self, inputs: Sequence[Marginal], rng: np.random.Generator) -> Floats:
        curves = [
            points.fast_curve(self.points, len(inputs), j, points.HARMONICS, rng) for j in range(len(inputs))
        ]
        return _through(inputs, np.clip(np.vstack(curves), 1e-12, 1 - 1e-12))


@dataclass(frozen=True)
class Sobol:
    title = "Sobol"
    purpose = (
        "Blocks that swap inputs between two samples. Gives first-order and total indices, with intervals."
    )

    blocks: int = setting(
        512, "Blocks", "A power of two is best. Each takes two runs more than there are inputs.", 8, 65_536
    )
    pairs: bool = setting(False, "Pair interactions", "Nearly doubles the number of runs.")

    def count(self, inputs: Sequence[Marginal]) -> int:
        return self.blocks * ((1 + self.pairs) * len(inputs) + 2)

    def table(self, inputs: Sequence[Marginal], rng: np.random.Generator) -> Floats:
        return _through(inputs, points.sobol_blocks(self.blocks, len(inputs), self.pairs, rng))


@dataclass(frozen=True)
class Derivative:
    title = "Derivatives"
    purpose = "A small step in each input from many base points. Gives mean slopes."

    bases: int = setting(32, "Base points", "Each takes one run more than there are inputs.", 4, 65_536)

    def count(self, inputs: Sequence[Marginal]) -> int:
        return self.bases * (len(inputs) + 1)

    def table(self, inputs: Sequence[Marginal], rng: np.random.Generator) -> Floats:
        base = points.radial_blocks(self.bases, len(inputs), rng).reshape(self.bases, -1, len(inputs))
        for j, marginal in enumerate(inputs):
            if marginal.values is not None:  # it has no slope, so it is drawn afresh
                base[:, j + 1, j] = points.latin_hypercube(self.bases, 1, rng)[:, 0]
        return _through(inputs, base.reshape(-1, len(inputs)))


@dataclass(frozen=True)
class Seeded:
    seed: int = setting(0, "Seed", "The same seed gives the same plan.", 0, 2**31 - 1)


Plan = LatinHypercube | OneAtATime | Morris | Fast | Sobol | Derivative
PLANS: dict[str, type[Plan]] = {
    "lhs": LatinHypercube,
    "oat": OneAtATime,
    "morris": Morris,
    "fast": Fast,
    "sobol": Sobol,
    "derivative": Derivative,
}


def count_runs(plan: Plan, inputs: Sequence[Marginal]) -> int:
    """Refuses a plan that could not be run, or not be imported again."""
    if len(inputs) < (least := 1 if isinstance(plan, LatinHypercube) else 2):
        raise Refusal(
            "no-inputs",
            f"This plan needs at least {'one input' if least == 1 else 'two inputs'}.",
            "Add one.",
        )
    name, times = Counter([ID, *(marginal.name for marginal in inputs)]).most_common(1)[0]
    if times > 1:
        raise Refusal("same-name", f"Two columns would be named “{name}”.", "Rename one of the inputs.")
    runs = plan.count(inputs)
    if runs > MOST_RUNS or len(inputs) > MOST_INPUTS or runs * len(inputs) > MOST_CELLS:
        raise Refusal(
            "plan-too-large",
            f"{runs:,} runs of {len(inputs):,} inputs are past the limits of {MOST_RUNS:,} runs, "
            f"{MOST_INPUTS:,} inputs and {MOST_CELLS:,} cells.",
            "Make the plan smaller, or choose a Latin hypercube.",
        )
    return runs


def make(
    plan: Plan, definitions: Sequence[Definition], seed: int = 0, progress: Progress = SILENT
) -> tuple[Column, ...]:
    """A column for each input, and a row for each run."""
    inputs = [definition.marginal() for definition in progress.each(definitions, "Making the plan")]
    count_runs(plan, inputs)
    table = plan.table(inputs, rng := np.random.default_rng(seed))
    if isinstance(plan, LatinHypercube):
        _shuffle(table, definitions, rng)
    for marginal, values in zip(inputs, table.T, strict=True):
        if not np.isfinite(values).all():
            text = f"“{marginal.name}”: the distribution gives values too large to write."
            raise Refusal("bad-distribution", text, "Check its parameters, or truncate it.")
    return tuple(
        Column(m.name, values, unit=m.unit, levels=m.levels)
        for m, values in zip(inputs, table.T, strict=True)
    )


def _shuffle(table: Floats, definitions: Sequence[Definition], rng: np.random.Generator) -> None:
    """Gives the dependent inputs' values the ranks that they have in realizations drawn from their sample.

    This is the Schaake shuffle (Clark et al., 2004, Journal of Hydrometeorology 5, 243–262).
    """
    dependent = {
        j: (each.column.values, each.weights)
        for j, each in enumerate(definitions)
        if each.dependent and each.kind == SAMPLED and each.column and each.weights is not None
    }
    if dependent:
        mass = np.min([np.nan_to_num(weights) for _, weights in dependent.values()], axis=0)
        rows = rng.choice(len(mass), len(table), p=mass / mass.sum())
        for j, (values, _) in dependent.items():
            table[np.argsort(values[rows], kind="stable"), j] = np.sort(table[:, j])


def _through(inputs: Sequence[Marginal], cube: Floats) -> Floats:
    return np.array([marginal.quantile(u) for marginal, u in zip(inputs, cube.T, strict=True)]).T
