"""Each kind of emulator, as something that can be fitted to any set of rows."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.emulators.fitting.cross_validation import Learner
from sa_desktop.emulators.fitting.screening import NETWORK_ROWS, Screen
from sa_desktop.emulators.fitting.transforms import bounded
from sa_desktop.emulators.models.gaussian_process import conditioned, tuned
from sa_desktop.emulators.models.mars import fit_hinges
from sa_desktop.emulators.models.model import Blend, Model, unmapped
from sa_desktop.emulators.models.network import Network
from sa_desktop.emulators.models.pce import Search
from sa_desktop.emulators.models.separable import fit_separable
from sa_desktop.emulators.models.trees import Trees, fit_boosting, fit_forest

CHAOS, SPLINES, NETWORK = "Polynomial chaos", "MARS", "Neural network"
_PROCESS_ROWS, _TUNING_ROWS, _BOOSTED_ROWS = 1200, 300, 30_000


def expansion(terms: int, degree: int, order: int) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return Search(screen.searched, screen.searched.y, terms, degree, order).run()

    return Learner(CHAOS, fit)


def hinges(terms: int, order: int) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        training = screen.searched
        return bounded(fit_hinges(training, screen.columns, training.y, terms, order), screen.training.y)

    return Learner(SPLINES, fit)


def boosting(trees: int, depth: int, rate: float, leaf: int, absolute: bool = False) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        counts = [model.count for model in earlier if isinstance(model, Trees)]
        limit = min(trees, round(1.2 * np.median(counts))) if counts else trees
        training, sized = screen.training.first(_BOOSTED_ROWS), bool(counts)
        return fit_boosting(training, screen.columns, training.y, limit, depth, rate, leaf, absolute, sized)

    return Learner("Boosted trees", fit)


def forest(trees: int, leaf: int, share: float) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return fit_forest(screen.training, screen.columns, screen.training.y, trees, leaf, share)

    return Learner("Random forest", fit)


def _expansion(screen: Screen, earlier: Sequence[Model]) -> Model:
    return bounded(screen.search.run(), screen.training.y)


def _hinges(screen: Screen, earlier: Sequence[Model]) -> Model:
    training = screen.training.first(NETWORK_ROWS)
    return bounded(fit_hinges(training, screen.leading(12), training.y, 60), screen.training.y)


def _separable(screen: Screen, earlier: Sequence[Model]) -> Model:
    training = screen.training.first(NETWORK_ROWS)
    return bounded(fit_separable(training, screen.leading(24), training.y), screen.training.y)


def _network(screen: Screen, earlier: Sequence[Model]) -> Model:
    """The last fit also trains the folds' best networks on all the rows, and averages them."""
    tamed, own = screen.training.tamed, screen.network
    others = sorted((m for m in map(unmapped, earlier) if isinstance(m, Network)), key=lambda m: m.misfit)
    if not others:
        return tamed.restored(own, own.misfit)
    training = screen.training.first(NETWORK_ROWS)
    networks = [own, *(screen.descent(m.on(training, own.columns)).run(3).network for m in others[:3])]
    misfits = np.array([network.misfit for network in networks]) + 1e-12
    kept = np.flatnonzero(misfits < 4 * misfits.min())
    weights = 1 / misfits[kept]
    average = Blend(tuple(networks[m] for m in kept), tuple((weights / weights.sum()).tolist()))
    return tamed.restored(average, float(misfits.min()))


def _process(screen: Screen, earlier: Sequence[Model]) -> Model:
    """The last fit goes on to tune itself on more rows."""
    training, columns = screen.training, screen.candidates
    tuning = np.concatenate([np.full(len(columns), -2.0), [-4, -7]])
    for rows, steps in [(_TUNING_ROWS, 25), (2 * _TUNING_ROWS, 8)][: 1 + bool(earlier)]:
        tuning = tuned(training.first(rows), columns, tuning, steps)
    needed = tuning[:-2] > tuning[:-2].max() - 5
    process = conditioned(
        training.first(_PROCESS_ROWS), columns[needed], tuning[np.append(needed, [True, True])]
    )
    return training.tamed.restored(process, screen.network.misfit)


BLEND = (
    Learner(CHAOS, _expansion),
    Learner(SPLINES, _hinges),
    Learner("Product of curves", _separable),
    Learner("Gaussian process", _process),
    Learner(NETWORK, _network),
    boosting(400, 4, 0.1, 5),
)
