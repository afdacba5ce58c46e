"""Test models with known variance-based indices, as tables of realizations.

The g-function, Ishigami, borehole, Morris, dike, wing and circuit models are the usual ones of the
literature. The others are made up. The emulators were developed on CASES and never on UNSEEN.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special, stats

Marginal = Callable[[np.ndarray], np.ndarray]


def uniform(low: float, high: float) -> Marginal:
    return lambda u: low + (high - low) * u


def log_uniform(low: float, high: float) -> Marginal:
    return lambda u: low * (high / low) ** u


def normal(mean: float, sd: float) -> Marginal:
    return lambda u: mean + sd * special.ndtri(u)


def log_normal(median: float, gsd: float) -> Marginal:
    return lambda u: median * gsd ** special.ndtri(u)


def triangular(low: float, mode: float, high: float) -> Marginal:
    return stats.triang((mode - low) / (high - low), low, high - low).ppf


def discrete(*probabilities: float) -> Marginal:
    return lambda u: 1.0 + np.searchsorted(np.cumsum(probabilities)[:-1], u)


INERT = (uniform(0, 1), log_normal(1, 2), normal(10, 1), log_uniform(1e-3, 1), triangular(0, 1, 4))


@dataclass(frozen=True)
class Case:
    """A model of `len(marginals)` inputs, followed by `inert` inputs that it never reads."""

    model: Callable[..., np.ndarray]
    marginals: tuple[Marginal, ...]
    inert: int = 0
    rows: int = 1000

    def inputs(self, u: np.ndarray) -> np.ndarray:
        marginals = self.marginals + tuple(INERT[j % len(INERT)] for j in range(self.inert))
        return np.column_stack([ppf(column) for ppf, column in zip(marginals, u.T, strict=False)])

    def response(self, x: np.ndarray) -> np.ndarray:
        return self.model(*x[:, : len(self.marginals)].T)

    def realizations(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """A Latin hypercube sample, as simulators draw by default."""
        sampler = stats.qmc.LatinHypercube(len(self.marginals) + self.inert, seed=seed)
        x = self.inputs(sampler.random(self.rows))
        return x, self.response(x)

    def true_indices(self, log2_n: int = 19) -> tuple[np.ndarray, np.ndarray]:
        """First-order and total indices by pick-freeze on the model itself."""
        k = len(self.marginals)
        u = stats.qmc.Sobol(2 * k, seed=0).random_base2(log2_n).clip(1e-12, 1 - 1e-12)
        a, b = self.inputs(u[:, :k]), self.inputs(u[:, k:])
        ya, yb = self.response(a), self.response(b)
        both = np.concatenate([ya, yb])
        first, total = np.zeros((2, k + self.inert))
        for j in range(k):
            mixed = a.copy()
            mixed[:, j] = b[:, j]
            change = self.response(mixed) - ya
            first[j] = np.mean((yb - both.mean()) * change)
            total[j] = np.mean(change**2) / 2
        return first / both.var(), total / both.var()


def g_function(*x):
    a = (99, 0, 9, 0, 99, 4.5, 1, 99)
    return np.prod([(abs(4 * xi - 2) + ai) / (1 + ai) for xi, ai in zip(x, a, strict=True)], axis=0)


def ishigami(x1, x2, x3):
    return np.sin(x1) * (1 + 0.1 * x3**4) + 7 * np.sin(x2) ** 2


def borehole(rw, r, tu, hu, tl, hl, length, kw):
    log_ratio = np.log(r / rw)
    resistance = 1 + 2 * length * tu / (log_ratio * rw**2 * kw) + tu / tl
    return 2 * np.pi * tu * (hu - hl) / (log_ratio * resistance)


def morris(*x):
    w = [2 * (1.1 * xi / (xi + 0.1) - 0.5) if i in (2, 4, 6) else 2 * xi - 1 for i, xi in enumerate(x)]
    y = sum((20 if i < 10 else (-1) ** (i + 1)) * w[i] for i in range(20))
    y += sum((-15 if j < 6 else (-1) ** (i + j)) * w[i] * w[j] for j in range(20) for i in range(j))
    y -= 10 * sum(w[i] * w[j] * w[k] for k in range(5) for j in range(k) for i in range(j))
    return y + 5 * w[0] * w[1] * w[2] * w[3]


def dike_cost(flow, strickler, z_down, z_up, dike, bank, length, width):
    depth = (flow / (width * strickler * np.sqrt((z_up - z_down) / length))) ** 0.6
    overflow = z_down + depth - dike - bank
    damage = np.where(overflow > 0, 1.0, 0.2 + 0.8 * (1 - np.exp(-1000 / overflow**4)))
    return damage + np.maximum(dike, 8) / 20


def well_dose(
    inventory,
    infiltration,
    kd,
    moisture,
    density,
    thickness,
    dispersivity,
    solubility,
    cover_life,
    darcy,
    mixing,
    intake,
    coefficient,
    climate,
):
    """Peak drinking-water dose below a landfill: a solubility cap, a front and a scenario switch."""
    flux = infiltration * np.choose(climate.astype(int) - 1, [1.0, 3.0, 0.5])
    source = np.minimum(inventory / (moisture + density * kd), solubility)
    travel = thickness * (moisture + density * kd) / flux
    elapsed = (10_000 - cover_life) / travel
    arrived = 0.5 * special.erfc((1 - elapsed) / (2 * np.sqrt(dispersivity / thickness * elapsed)))
    return source * arrived * flux / (flux + darcy * mixing / 100) * intake * coefficient


def log_well_dose(*x):
    return np.log10(well_dose(*x) + 1e-6)


UNIT = (uniform(0, 1),)
WELL = (
    log_normal(50, 1.6),
    log_normal(1e-3, 1.8),
    log_uniform(0.05, 3),
    uniform(0.1, 0.3),
    normal(1.6, 0.08),
    triangular(6, 10, 16),
    log_uniform(0.3, 2),
    log_uniform(30, 300),
    uniform(300, 3000),
    log_normal(5, 1.4),
    uniform(3, 8),
    log_normal(0.7, 1.25),
    log_normal(1, 1.2),
    discrete(0.5, 0.3, 0.2),
)
DIKE = (
    lambda u: stats.gumbel_r.ppf(0.0815 + 0.8905 * u, 1013, 558),
    stats.truncnorm(-1.875, np.inf, 30, 8).ppf,
    triangular(49, 50, 51),
    triangular(54, 55, 56),
    uniform(7, 9),
    triangular(55, 55.5, 56),
    triangular(4990, 5000, 5010),
    triangular(295, 300, 305),
)
BOREHOLE = (
    normal(0.1, 0.0161812),
    log_normal(np.exp(7.71), np.exp(1.0056)),
    uniform(63070, 115600),
    uniform(990, 1110),
    uniform(63.1, 116),
    uniform(700, 820),
    uniform(1120, 1680),
    uniform(9855, 12045),
)

CASES = {
    "g": Case(g_function, UNIT * 8),
    "g_wide": Case(g_function, UNIT * 8, inert=192),
    "ishigami": Case(ishigami, (uniform(-np.pi, np.pi),) * 3),
    "borehole_wide": Case(borehole, BOREHOLE, inert=92),
    "morris": Case(morris, UNIT * 20),
    "dike": Case(dike_cost, DIKE),
    "well_log": Case(log_well_dose, WELL, inert=186),
    "well_raw": Case(well_dose, WELL, inert=186),
    "well_few_rows": Case(log_well_dose, WELL, inert=386, rows=300),
}


def wing_weight(area, fuel, aspect, sweep, pressure, taper, thickness, load, gross, paint):
    cosine = np.cos(np.radians(sweep))
    shape = (aspect / cosine**2) ** 0.6 * taper**0.04 * (100 * thickness / cosine) ** -0.3
    return (
        0.036 * area**0.758 * fuel**0.0035 * pressure**0.006 * shape * (load * gross) ** 0.49 + area * paint
    )


def circuit_voltage(rb1, rb2, rf, rc1, rc2, gain):
    base, load = 12 * rb2 / (rb1 + rb2), gain * (rc2 + 9)
    return ((base + 0.74) * load + 11.35 * rf + 0.74 * rf * load / rc1) / (load + rf)


def ripples(a, b, c, d, e, f):
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.4) ** 2 + 8 * np.abs(d - e) + 4 * np.cos(9 * f) * a


def plume(source, wind, height, distance, offset, stability, deposition, breathing):
    """Inhalation downwind of a stack, in one of three stability classes."""
    kind = stability.astype(int) - 1
    wide = np.choose(kind, [0.16, 0.08, 0.05]) * distance / np.sqrt(1 + 1e-4 * distance)
    tall = np.choose(kind, [0.12, 0.05, 0.025]) * distance / np.sqrt(1 + 5e-4 * distance)
    spread = np.exp(-((offset / wide) ** 2 + (height / tall) ** 2) / 2) / (np.pi * wide * tall * wind)
    return source * spread * np.exp(-deposition * distance / (wind * tall)) * breathing


def canister(wall, corrosion, pitting, quake, inventory, leaching, flow, sorption, dilution):
    """Release by 10,000 years: nothing until corrosion or an earthquake opens the canister."""
    opened = np.minimum(wall / (corrosion * pitting), np.where(quake < 0.15, 2000, np.inf))
    moving = np.maximum(10_000 - opened - 300 * (1 + sorption) / flow, 0)
    return inventory * (1 - np.exp(-leaching * moving)) / dilution


def pathways(rain, depth, kd_a, kd_b, stock_a, stock_b, water, crops, uptake, aquifer):
    """The logarithm of a dose from two nuclides by two routes."""
    a, b = (
        stock * np.exp(-depth * kd / rain / 40) / (1 + kd) for stock, kd in ((stock_a, kd_a), (stock_b, kd_b))
    )
    return np.log10((a * (water + crops * uptake) + b * water) * rain / (rain + aquifer) + 1e-5)


def uniforms(*ranges):
    return tuple(uniform(low, high) for low, high in ranges)


WING = uniforms(
    (150, 200),
    (220, 300),
    (6, 10),
    (-10, 10),
    (16, 45),
    (0.5, 1),
    (0.08, 0.18),
    (2.5, 6),
    (1700, 2500),
    (0.025, 0.08),
)
CIRCUIT = uniforms((50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300))
PLUME = (
    log_normal(1, 1.5),
    log_normal(3, 1.5),
    uniform(20, 60),
    triangular(400, 800, 2000),
    normal(0, 50),
    discrete(0.3, 0.5, 0.2),
    log_uniform(1e-3, 3e-2),
    normal(1, 0.1),
)
CANISTER = (
    normal(50, 4),
    log_normal(2e-3, 2),
    uniform(1, 5),
    uniform(0, 1),
    log_normal(1, 1.3),
    log_uniform(5e-5, 1e-3),
    log_normal(1, 1.5),
    log_uniform(0.5, 10),
    triangular(1, 2, 4),
)
PATHWAYS = (
    log_normal(1, 1.6),
    uniform(5, 20),
    log_uniform(0.3, 10),
    log_uniform(1, 30),
    log_normal(1, 2),
    log_normal(8, 2),
    normal(1, 0.15),
    uniform(0.2, 2),
    log_normal(0.5, 2.5),
    log_uniform(5, 100),
)

UNSEEN = {
    "wing": Case(wing_weight, WING, inert=90, rows=300),
    "circuit": Case(circuit_voltage, CIRCUIT, inert=14, rows=150),
    "ripples": Case(ripples, UNIT * 6, inert=44, rows=500),
    "plume": Case(plume, PLUME, inert=92),
    "canister": Case(canister, CANISTER, inert=141),
    "pathways": Case(pathways, PATHWAYS, inert=290, rows=400),
}
