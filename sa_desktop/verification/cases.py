"""Functions whose sensitivities are known, and runs of the methods on them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import Value
from sa_desktop.designs.distributions import Definition
from sa_desktop.methods.analysis import analyze_sample


@dataclass(frozen=True)
class Case:
    """`function` takes an array for each input."""

    title: str
    description: str
    inputs: tuple[Definition, ...]
    function: Callable[..., Floats]

    def run(
        self, method: str, columns: tuple[Column, ...], settings: Mapping[str, Value], progress: Progress
    ) -> Result:
        y = self.function(*(column.values for column in columns))
        sample = Sample(columns, Column("y", y), np.arange(len(y)))
        return analyze_sample(sample, method, settings, "raw", progress=progress)

    def of(self, result: Result, key: str) -> Floats:
        """A statistic of every input, in the case's order."""
        return np.array([result.ranking[each.name][key] for each in self.inputs], float)

    @cached_property
    def indices(self) -> dict[str, Floats]:
        """First-order and total indices by Gauss–Legendre quadrature, for a few uniform inputs."""
        nodes, weights = np.polynomial.legendre.leggauss(24)
        axes = [each.marginal().quantile((nodes + 1) / 2) for each in self.inputs]
        y = self.function(*np.meshgrid(*axes, indexing="ij"))

        def mean(values: Floats, over: set[int]) -> Floats:
            for axis in over:
                values = np.average(values, axis, weights if values.shape[axis] > 1 else None, keepdims=True)
            return values

        every = set(range(len(axes)))
        y = y - mean(y, every)
        variance = mean(y**2, every).item()
        return {
            "first": np.array([mean(mean(y, every - {j}) ** 2, every).item() for j in every]) / variance,
            "total": np.array([mean((y - mean(y, {j})) ** 2, every).item() for j in every]) / variance,
        }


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
CORRELATIONS = np.array([0.8, -0.48, 0.36, 0])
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
CASES = (QUADRATIC, HILL, ISHIGAMI, NORMAL, WIDE, G)
