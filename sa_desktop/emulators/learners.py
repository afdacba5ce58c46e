"""Each kind of emulator, as something that can be fitted to any set of rows."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.emulators.expansion import fit_expansion
from sa_desktop.emulators.models import Model
from sa_desktop.emulators.screening import Screen
from sa_desktop.emulators.trees import fit_boosting, fit_forest
from sa_desktop.emulators.validation import Learner

EXPANSION = Learner("Polynomial chaos", lambda screen, _: screen.expansion)


def expansion(terms: int, degree: int, order: int) -> Learner:
    return Learner(
        EXPANSION.title,
        lambda screen, _: fit_expansion(screen.searched, screen.searched.y, terms, degree, order),
    )


def boosting(trees: int, depth: int, rate: float, leaf: int, absolute: bool = False) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        counts = [int(model.size.split()[0]) for model in earlier if model.size]
        limit = min(trees, round(1.2 * np.median(counts))) if counts else trees
        training = screen.training
        return fit_boosting(
            training, screen.columns, training.y, limit, depth, rate, leaf, absolute, bool(counts)
        )

    return Learner("Boosted trees", fit)


def forest(trees: int, leaf: int, share: float) -> Learner:
    return Learner(
        "Random forest",
        lambda screen, _: fit_forest(screen.training, screen.columns, screen.training.y, trees, leaf, share),
    )


BLEND = (EXPANSION,)
