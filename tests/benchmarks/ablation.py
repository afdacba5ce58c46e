"""What the default loses without each emulator: `python -m tests.benchmarks.ablation`.

Each is left out on a model of the kind that it is there for. The measure is the share of the variance that
is unexplained on new runs, as a geometric mean over the samples.
"""

import numpy as np
from scipy.special import ndtri
from scipy.stats import gmean

from sa_desktop.core.progress import SILENT
from sa_desktop.emulators.fitting.cross_validation import cross_validated
from sa_desktop.emulators.fitting.learners import BLEND
from sa_desktop.emulators.fitting.problem import Problem
from tests.samples import hypercube, sample_of

SEEDS, NEW_ROWS = range(5), 3000
FLOOR = 1e-4  # a smaller share changes no printed index


def pathways(x):
    z = 4 * x.T - 2
    return np.exp(0.8 * z[0] - 0.5 * z[1]) * (np.exp(0.7 * z[2]) / (1 + np.exp(2 * z[3])) + np.exp(z[4] - 1))


def terrain(x):
    """Forty peaks and hollows in three inputs."""
    rng = np.random.default_rng(0)
    distances = np.linalg.norm(x[:, None, :3] - rng.random((40, 3)), axis=2)
    return np.exp(-4 * distances) @ rng.normal(size=40)


def small_effects(x):
    return (x + np.resize([0.6, -0.3], x.shape[1]) * x**2) @ np.linspace(1, 0.5, x.shape[1])


def inventory(x):
    """Ten log-normal amounts, each times its own factor."""
    return (x[:, :10] * x[:, 10:20]).sum(axis=1)


def stall(x):
    angle = (x - 0.5) @ np.cos(np.arange(x.shape[1])) / 1.3
    return angle - 0.15 * angle**3 + 0.2 * angle**2


def switches(x):
    a, b, c, d = x.T[:4]
    return np.where(a > 0.35, 1 + 2 * b * (c > 0.6), -d)


def torque(x):
    arm, wind, current, angle, wear = x.T[:5]
    return (1 + arm) * (wind - 0.25) * np.abs(current - 0.3) * np.cos(2.5 * angle) * np.minimum(2 * wear, 1)


def accident(x):
    """One run in thirty."""
    a, b, c, d = x.T[:4]
    return (a < 0.3) * (b > 0.65) * (c > 0.7) * (1 + 4 * d)


MODELS = {  # with their rows and inputs, and any quantile function but the uniform one
    "Neural network": (pathways, 500, 30),
    "Gaussian process": (terrain, 300, 6),
    "Polynomial chaos": (small_effects, 200, 70),
    "Linear regression": (inventory, 400, 30, lambda shares: np.exp(ndtri(shares))),
    "Projection pursuit": (stall, 200, 40),
    "MARS": (switches, 400, 20),
    "Product of curves": (torque, 500, 20),
    "Boosted trees": (accident, 800, 20),
}


def unexplained(learners, seed, model, rows, inputs, marginal=lambda shares: shares):
    x, new = marginal(hypercube(rows, inputs, seed)), marginal(hypercube(NEW_ROWS, inputs, 99))
    problem = Problem.of(sample_of(x, model(x)), 0, SILENT)
    predicted = cross_validated(problem, learners, SILENT).model.predict(
        problem.space.encode(new, range(inputs))
    )
    return max(np.mean((problem.restored(predicted) - model(new)) ** 2) / model(new).var(), FLOOR)


if __name__ == "__main__":
    for title, case in MODELS.items():
        others = [learner for learner in BLEND if learner.title != title]
        kept, lost = (gmean([unexplained(each, seed, *case) for seed in SEEDS]) for each in (BLEND, others))
        print(f"{title:19} {case[0].__name__:14} {kept:.4f} with it, {lost:.4f} without", flush=True)
