"""Known answers of the lasso and ridge regression."""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.linear import Textbook, keys
from sa_desktop.answers.trials import (
    SMALL,
    Answer,
    Trial,
    expecting,
    statistics,
)
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.methods.lasso.estimator import ShrinkagePath

SOLVER = 1e-3  # coordinate descent stops short of the exact minimum


def known_answers() -> Iterator[Trial]:
    sparse = np.pad(cases.CORRELATIONS, (0, 196))
    yield Trial(cases.WIDE, LatinHypercube(100), expecting(0.03, significant=sparse != 0, coefficient=sparse))
    yield Trial(cases.NOISY, SMALL, _path)
    yield Trial(cases.NOISY, SMALL, _path, {"penalty": "ridge", "ranks": True})


def _path(result: Result) -> Iterator[Answer]:
    """Ridge has a closed form. The lasso is found by plain coordinate descent on the correlations."""
    path: ShrinkagePath = result.findings.detail
    ranks = bool(result.settings["ranks"])
    plain = Textbook.of(result.sample, ranks)
    among, unit = np.corrcoef(plain.x.T), np.eye(plain.x.shape[1])
    if result.settings["penalty"] == "ridge":
        known = np.array(
            [np.linalg.solve(among + penalty * unit, plain.correlations) for penalty in path.penalties]
        )
    else:
        known = np.zeros((len(path.penalties), len(unit)))
        for j in list(range(len(unit))) * 30:
            left = plain.correlations[j] - known @ (among - unit)[j]
            known[:, j] = np.sign(left) * np.maximum(np.abs(left) - path.penalties, 0)
    src, (key, square, *_) = known[path.chosen], keys(ranks)
    yield from statistics(
        result,
        SOLVER,
        **{key: src, square: src**2},
        coefficient=src * plain.y.std() / plain.x.std(axis=0),
        selected=src != 0,
    )
    yield Answer(
        "Path of the coefficients",
        path.coefficients,
        known[:, [result.sample.names.index(name) for name in path.inputs]],
        SOLVER,
    )
    yield Answer("Shrinkage", path.shrinkage, np.abs(known).sum(axis=1) / np.abs(plain.src).sum(), SOLVER)
    x, y = ((values - values.mean(axis=0)) / values.std(axis=0) for values in (plain.x, plain.y))
    squares = (y[:, None] - x @ known.T) ** 2
    yield Answer("r2", result.r2 or 0, plain.held_out_r2, 0.01)  # five folds against leaving out one
    yield Answer(
        "Held-out R² along the path", path.r2, 1 - squares.mean(axis=0), 0.025
    )  # against the fitted rows'
    yield Answer("Its standard error", path.r2_error, squares.std(axis=0) / np.sqrt(len(y)), 0.05, "relative")
