"""Functions whose sensitivities are known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column, History
from sa_desktop.core.sample import Sample
from sa_desktop.designs.distributions import Definition
from sa_desktop.designs.plans import Plan, make

_NODES = 24  # of the Gauss–Legendre rule for each input


@dataclass(frozen=True)
class Drawn:
    """Points that come from none of our plans. `table` gives a row for each run."""

    title: str
    table: Callable[[], Floats]


@dataclass(frozen=True, eq=False)
class Case:
    """`function` takes an array for each input. `adjust` adds weights, groups or the like to its sample."""

    title: str
    description: str
    inputs: tuple[Definition, ...]
    function: Callable[..., Floats]
    adjust: Callable[[Sample], Sample] = lambda sample: sample

    def sample(self, plan: Plan | Drawn) -> Sample:
        if isinstance(plan, Drawn):
            columns = tuple(Column(each.name, x) for each, x in zip(self.inputs, plan.table().T, strict=True))
        else:
            columns = make(plan, self.inputs)
        y = self.function(*(column.values for column in columns))
        return self.adjust(Sample(columns, Column("y", y), np.arange(len(y))))

    def mean(self, held: Mapping[int, Floats]) -> Floats:
        """The mean response with these inputs held, by quadrature over a few uniform others."""
        nodes, weights = np.polynomial.legendre.leggauss(_NODES)
        free = [j for j in range(len(self.inputs)) if j not in held]
        axes = np.meshgrid(*(self.inputs[j].marginal().quantile((nodes + 1) / 2) for j in free))
        mass = np.prod(np.meshgrid(*[weights / 2] * len(free)), axis=0)
        x = {j: axis.ravel() for j, axis in zip(free, axes, strict=True)}
        x |= {j: np.asarray(values)[..., None] for j, values in held.items()}
        return self.function(*np.broadcast_arrays(*(x[j] for j in sorted(x)))) @ np.ravel(mass)

    @cached_property
    def terms(self) -> dict[tuple[int, ...], float]:
        """The share of the variance in each set of inputs (Sobol', 2001), by quadrature."""
        nodes, weights = np.polynomial.legendre.leggauss(_NODES)
        axes = [each.marginal().quantile((nodes + 1) / 2) for each in self.inputs]
        y, every = self.function(*np.meshgrid(*axes, indexing="ij")), range(len(axes))

        def mean(values: Floats, over: set[int]) -> Floats:
            for axis in over:
                values = np.average(values, axis, weights, keepdims=True)
            return values

        squares: dict[tuple[int, ...], float] = {}
        for held in (held for size in range(len(axes) + 1) for held in combinations(every, size)):
            within = sum(square for part, square in squares.items() if set(part) < set(held))
            squares[held] = mean(mean(y, {*every} - {*held}) ** 2, {*held}).item() - within
        del squares[()]
        return {held: square / sum(squares.values()) for held, square in squares.items()}

    @property
    def indices(self) -> dict[str, Floats]:
        every = range(len(self.inputs))
        total = np.array([sum(share for held, share in self.terms.items() if j in held) for j in every])
        return {"si": total / total.sum(), "first": np.array([self.terms[j,] for j in every]), "total": total}

    @property
    def shapley(self) -> Floats:
        every, terms = range(len(self.inputs)), self.terms.items()
        return np.array([sum(share / len(held) for held, share in terms if j in held) for j in every])


def _alike(count: int, kind: str, parameters: str) -> tuple[Definition, ...]:
    return tuple(Definition(f"x{j + 1}", kind, parameters) for j in range(count))


G_COEFFICIENTS = np.array([99, 0, 9, 0, 99, 4.5, 1, 99])
_G_PARTS = 1 / (3 * (1 + G_COEFFICIENTS) ** 2)
_G_OTHERS = np.prod(1 + _G_PARTS) / (1 + _G_PARTS)
G_SHARES = _G_PARTS * _G_OTHERS / (_G_PARTS @ _G_OTHERS)  # the total indices, scaled to one
G_DERIVATIVES = 4 / (1 + G_COEFFICIENTS) * np.sqrt(_G_OTHERS / 12)
G = Case(
    "g-function",
    "Sobol's product of (|4x − 2| + a) / (1 + a) over eight inputs uniform on 0 to 1, with a = 99, 0, 9, "
    "0, 99, 4.5, 1 and 99. Its indices are known in closed form.",
    _alike(8, "uniform", "0, 1"),
    lambda *x: np.prod((np.abs(4 * np.array(x).T - 2) + G_COEFFICIENTS) / (1 + G_COEFFICIENTS), axis=1),
)
QUADRATIC = Case(
    "Quadratic",
    "The tutorial's y = 2 x1 − 3 x2², here with both inputs uniform on 0 to 1. Its answers are exact.",
    _alike(2, "uniform", "0, 1"),
    lambda x1, x2: 2 * x1 - 3 * x2**2,
)
HILL = Case(
    "Hill",
    "The tutorial's Hill function a x^c / (x^c + b^c), here with a uniform on 1 to 3, b on 0.5 to 1.5, c "
    "on 1 to 4 and x on 0.2 to 2. Its indices are found by quadrature.",
    tuple(
        Definition(name, "uniform", ends)
        for name, ends in zip("abcx", ("1, 3", "0.5, 1.5", "1, 4", "0.2, 2"), strict=True)
    ),
    lambda a, b, c, x: a * x**c / (x**c + b**c),
)
ISHIGAMI = Case(
    "Ishigami",
    "y = sin x1 + 7 sin² x2 + 0.1 x3⁴ sin x1, with inputs uniform on −π to π. x3 acts only together with x1. "
    "Its indices are found by quadrature.",
    _alike(3, "uniform", f"{-np.pi}, {np.pi}"),
    lambda x1, x2, x3: np.sin(x1) + 7 * np.sin(x2) ** 2 + 0.1 * x3**4 * np.sin(x1),
)
INTERACTION = Case(
    "Interaction",
    "y = 2 x1 − 3 x2² + 6 (x1 − ½)(x3 − ½), with four inputs uniform on 0 to 1, in two replicates. x4 has no "
    "effect. Its indices and curves are found by quadrature.",
    _alike(4, "uniform", "0, 1"),
    lambda x1, x2, x3, x4: 2 * x1 - 3 * x2**2 + 6 * (x1 - 0.5) * (x3 - 0.5),
    lambda sample: replace(sample, replicate=Column("Replicate", sample.rows % 2.0, levels=("A", "B"))),
)
CORRELATIONS = np.array([0.8, -0.48, 0.36, 0])
SHARES = CORRELATIONS**2
NORMAL = Case(
    "Normal sum",
    "y = 0.8 x1 − 0.48 x2 + 0.36 x3, with four standard normal inputs, so each coefficient is a correlation. "
    "The measures of a bivariate normal distribution are known.",
    _alike(4, "normal", "0, 1"),
    lambda *x: CORRELATIONS @ x,
)
WIDE = Case(
    "Wide",
    "The normal sum among 200 inputs, of which 197 have no influence.",
    _alike(200, "normal", "0, 1"),
    lambda *x: CORRELATIONS @ x[:4],
)
NOISY = Case(
    "Noisy",
    "The normal sum plus a standard normal input that the method is not shown, so R² is 0.5.",
    _alike(5, "normal", "0, 1"),
    lambda *x: CORRELATIONS @ x[:4] + x[4],
    lambda sample: replace(
        sample, inputs=sample.inputs[:4], replicate=Column("Replicate", sample.rows % 2.0, levels=("A", "B"))
    ),
)


def _repeated(sample: Sample) -> Sample:
    labels = np.tile(sample.rows, 5)
    *inputs, response = (Column(c.name, c.values[labels]) for c in (*sample.inputs[:4], sample.response))
    return Sample(tuple(inputs), response, np.arange(len(labels)), clusters=Clusters("repeats", labels))


REPEATED = Case(
    "Repeated", "The noisy case, with each run listed five times.", NOISY.inputs, NOISY.function, _repeated
)
INNER_RUNS = 10


def _nested(sample: Sample) -> Sample:
    sets = sample.rows // INNER_RUNS
    x1, x2, x3, x4, x5 = sample.inputs
    x1, x3, x5 = (replace(outer, values=outer.values[::INNER_RUNS][sets]) for outer in (x1, x3, x5))
    response, clusters = (
        Column("y", x1.values + x2.values + x5.values),
        Clusters("nested", sets, ("x2", "x4")),
    )
    return Sample((x1, x2, x3, x4), response, sample.rows, clusters=clusters)


NESTED = Case(
    "Nested",
    f"y = x1 + x2 + x5, with five standard normal inputs. x1, x3 and x5 are held over each {INNER_RUNS} "
    "runs, and the method is not shown x5.",
    NOISY.inputs,
    lambda x1, x2, x3, x4, x5: x1 + x2 + x5,
    _nested,
)
DECADES = Case(
    "Decades",
    "10 to the power of the normal sum, with a limit at its median of 1. Its indices on the log, rank and "
    "exceedance scales are known in closed form.",
    NORMAL.inputs,
    lambda *x: 10 ** (CORRELATIONS @ x),
    lambda sample: replace(sample, limit=1.0),
)
ZEROS = Case(
    "Zeros",
    "10 to the power of the normal sum where that is over 1, and zero in the other half of the runs. The "
    "log scale's floor is 1.",
    NORMAL.inputs,
    lambda *x: np.where(CORRELATIONS @ x > 0, 10 ** (CORRELATIONS @ x), 0),
)
STRETCH = 1.6


def _weighted(sample: Sample) -> Sample:
    density_ratio = np.exp(-(sample.values("x1") ** 2) * (1 - STRETCH**-2) / 2)
    return replace(sample, weight=Column("Weight", density_ratio))


WEIGHTED = Case(
    "Weighted",
    f"The normal sum, with x1 drawn {STRETCH} times too widely, and importance weights that correct this.",
    (Definition("x1", "normal", f"0, {STRETCH}"), *NORMAL.inputs[1:]),
    NORMAL.function,
    _weighted,
)
GROUPED = Case(
    "Grouped",
    "The normal sum, with x2 and x3 declared as one group.",
    NORMAL.inputs,
    NORMAL.function,
    lambda sample: replace(sample, groups={"Group": ("x2", "x3")}),
)


def _correlated(sample: Sample) -> Sample:
    x1, x2, *others = sample.inputs
    return replace(sample, inputs=(x1, Column("x2", 0.8 * x1.values + 0.6 * x2.values), *others))


DEPENDENT = Case(
    "Dependent",
    "y = x1 + 0.5 x2 + x3, with four standard normal inputs, of which x1 and x2 have a correlation of 0.8.",
    NORMAL.inputs,
    lambda x1, apart, x3, x4: x1 + 0.5 * (0.8 * x1 + 0.6 * apart) + x3,
    _correlated,
)
TIMES = np.array([0.2, 0.8, 1.3])


def _with_history(sample: Sample) -> Sample:
    values = np.outer(sample.values("x1"), np.cos(TIMES)) - np.outer(sample.values("x2"), np.sin(TIMES))
    return replace(sample, history=History("y", TIMES, values))


HISTORY = Case(
    "History",
    "y(t) = x1 cos t − x2 sin t at three times, with four standard normal inputs.",
    NORMAL.inputs,
    lambda x1, x2, *_: x1 * np.cos(TIMES[-1]) - x2 * np.sin(TIMES[-1]),
    _with_history,
)
RANDOM_RUNS = 1000
RANDOM = Drawn("random", lambda: np.random.default_rng(0).standard_normal((RANDOM_RUNS, 4)))
# The Ishigami function as SALib describes it, for the designs that SALib draws and analyzes by itself.
SALIB_PROBLEM = {"num_vars": 3, "names": ["x1", "x2", "x3"], "bounds": [[-np.pi, np.pi]] * 3}
