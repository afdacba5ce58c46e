"""Each kind of emulator, as something that can be fitted to any set of rows."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.emulators.descent import Descent
from sa_desktop.emulators.expansion import fit_expansion
from sa_desktop.emulators.hinges import fit_hinges
from sa_desktop.emulators.models import Blend, Model, unmapped
from sa_desktop.emulators.network import Network
from sa_desktop.emulators.process import conditioned, tuned
from sa_desktop.emulators.screening import NETWORK_ROWS, Screen
from sa_desktop.emulators.separable import fit_separable
from sa_desktop.emulators.training import bounded
from sa_desktop.emulators.trees import Trees, fit_boosting, fit_forest
from sa_desktop.emulators.validation import Learner

_PROCESS_ROWS, _TUNING_ROWS = 1200, 300
_NETWORKS = 3


def expansion(terms: int, degree: int, order: int) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return fit_expansion(screen.searched, screen.searched.y, terms, degree, order)

    return Learner(CHAOS, fit)


def hinges(terms: int, order: int) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return fit_hinges(screen.searched, screen.columns, screen.searched.y, terms, order)

    return Learner(SPLINES, fit)


def boosting(trees: int, depth: int, rate: float, leaf: int, absolute: bool = False) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        counts = [model.count for model in earlier if isinstance(model, Trees)]
        limit = min(trees, round(1.2 * np.median(counts))) if counts else trees
        training, sized = screen.training, bool(counts)
        return fit_boosting(training, screen.columns, training.y, limit, depth, rate, leaf, absolute, sized)

    return Learner("Boosted trees", fit)


def forest(trees: int, leaf: int, share: float) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return fit_forest(screen.training, screen.columns, screen.training.y, trees, leaf, share)

    return Learner("Random forest", fit)


def _expansion(screen: Screen, earlier: Sequence[Model]) -> Model:
    return bounded(screen.expansion, screen.training.y)


def _hinges(screen: Screen, earlier: Sequence[Model]) -> Model:
    training = screen.training.first(NETWORK_ROWS)
    return bounded(fit_hinges(training, screen.columns, training.y), screen.training.y)


def _separable(screen: Screen, earlier: Sequence[Model]) -> Model:
    training = screen.searched
    return bounded(fit_separable(training, screen.network.columns, training.y), screen.training.y)


def _network(screen: Screen, earlier: Sequence[Model]) -> Model:
    """The last fit also trains the folds' networks further, and averages the best."""
    training, tamed = screen.training.first(NETWORK_ROWS), screen.training.tamed
    networks = [screen.network]
    others = [model for model in map(unmapped, earlier) if isinstance(model, Network)]
    for network in sorted(others, key=lambda network: network.misfit)[: K["cont"]]:
        descent = Descent(network.on(training, screen.network.columns), training, tamed.y[:NETWORK_ROWS])
        networks.append(descent.run(K["rounds"]).network)
    networks = sorted(networks, key=lambda network: network.misfit)[: K["nets"]]
    weights = (
        np.array([(networks[0].misfit + 1e-9) / (network.misfit + 1e-9) for network in networks]) ** K["pw"]
    )
    return tamed.restored(
        Blend(tuple(networks), tuple(weights / weights.sum())) if earlier else screen.network
    )


def _process(screen: Screen, earlier: Sequence[Model]) -> Model:
    training, columns, tamed = screen.training, screen.network.columns, screen.training.tamed
    start = np.concatenate([np.full(len(columns), -2.0), [-4, -7]])
    rows = 2 * _TUNING_ROWS if earlier else _TUNING_ROWS
    tuning = tuned(training.first(_TUNING_ROWS), columns, tamed.y[:_TUNING_ROWS], start, 25)
    if earlier and len(tamed.y) > _TUNING_ROWS:
        tuning = tuned(training.first(rows), columns, tamed.y[:rows], tuning, 8)
    return tamed.restored(
        conditioned(training.first(_PROCESS_ROWS), columns, tamed.y[:_PROCESS_ROWS], tuning)
    )


K = dict(cont=3, rounds=3, nets=4, pw=1)
CHAOS, SPLINES = "Polynomial chaos", "MARS"
BLEND = (
    Learner(CHAOS, _expansion),
    Learner(SPLINES, _hinges),
    Learner("Product of curves", _separable),
    Learner("Gaussian process", _process),
    Learner("Neural network", _network),
    boosting(400, 4, 0.1, 5),
)
