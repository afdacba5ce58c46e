"""Each kind of emulator, as something that can be fitted to any set of rows."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from sa_desktop.emulators.fitting.cross_validation import Learner
from sa_desktop.emulators.fitting.growth import NETWORK_ROWS, Growth, strongest
from sa_desktop.emulators.fitting.screening import SEARCHED_ROWS, Screen
from sa_desktop.emulators.fitting.transforms import bounded
from sa_desktop.emulators.models.gaussian_process import conditioned, tuned
from sa_desktop.emulators.models.mars import fit_mars
from sa_desktop.emulators.models.model import Blend, Model
from sa_desktop.emulators.models.network import Network, networks_in
from sa_desktop.emulators.models.pce import QUICK_TERMS, StepwiseChaos
from sa_desktop.emulators.models.products import Products
from sa_desktop.emulators.models.projection_pursuit import fit_projection
from sa_desktop.emulators.models.ridge import fit_ridge
from sa_desktop.emulators.models.separable import fit_separable
from sa_desktop.emulators.models.trees import Trees, fit_boosting, fit_forest

CHAOS, SPLINES = "Polynomial chaos", "MARS"
# The most rows that each learns from: the cost of a Gaussian process grows as their cube.
_PROCESS_ROWS, _TUNING_ROWS, _BOOSTED_ROWS = 1200, 300, 30_000
_TUNING_STEPS = 25  # more overfit the length scales as often as they improve them
# Logarithms. An input that the network has not found starts weak.
_START_SCALE, _WEAK_SCALE, _START_NUGGET = -2.0, -3.5, -6.0
_UNSCREENED = 100  # with no more coordinates than this, the dense emulators are given all of them
_NEEDLESS_SCALE = 5  # a length scale this many natural logarithms over the shortest has no effect
_LEADING = 12  # coordinates for the splines and the product of curves: more are the network's work
_BLEND_MARS_TERMS = 60  # enough for thresholds, which are few
_MORE_TREES = 1.2  # for the last fit, which has more rows than the folds'
_CONTINUED = 2  # networks taken on to a second scale, which has no tail and so gains less from averaging


def expansion(terms: int, degree: int, order: int) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return StepwiseChaos(screen.searched, screen.y, terms, degree, order).run()

    return Learner(CHAOS, fit)


def hinges(terms: int, order: int) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return bounded(
            fit_mars(screen.searched, screen.columns, screen.y[:SEARCHED_ROWS], terms, order), screen.y
        )

    return Learner(SPLINES, fit)


def boosting(trees: int, depth: int, rate: float, leaf: int, absolute: bool = False) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        counts = [model.count for model in earlier if isinstance(model, Trees)]
        limit = min(trees, round(_MORE_TREES * np.median(counts))) if counts else trees
        training, y = screen.training.first(_BOOSTED_ROWS), screen.y[:_BOOSTED_ROWS]
        return fit_boosting(training, screen.columns, y, limit, depth, rate, leaf, absolute, bool(counts))

    return Learner("Boosted trees", fit)


def forest(trees: int, leaf: int, share: float) -> Learner:
    def fit(screen: Screen, earlier: Sequence[Model]) -> Model:
        return fit_forest(screen.training, screen.columns, screen.y, trees, leaf, share)

    return Learner("Random forest", fit)


def _bagged(model: Model, earlier: Sequence[Model]) -> Model:
    """A greedy search is unstable, so the last fit is averaged with the folds' (Breiman, 1996, "Bagging")."""
    return Blend((model, *earlier), (1 / (1 + len(earlier)),) * (1 + len(earlier))) if earlier else model


def _expansion(screen: Screen, earlier: Sequence[Model]) -> Model:
    """Dense where the evidence favours many small effects, and otherwise sparse."""
    if screen.dense is None:
        return _bagged(bounded(screen.search.run(), screen.y), earlier)
    return screen.transformed.restored(screen.dense, screen.misfit(screen.dense))


def _regression(screen: Screen, earlier: Sequence[Model]) -> Model:
    """Lines and their products, with the inputs and the response in their own units.

    The line of a skewed input always rests on a few rows, and holds beyond them. Even odds are enough for the
    ridge, which finds no inputs for the others and is judged by the blend.
    """
    training = replace(screen.training.first(NETWORK_ROWS), polynomials=screen.lines)
    y = screen.y[:NETWORK_ROWS]
    sparse = StepwiseChaos(training, y, QUICK_TERMS, degree=1, wary=False).run(patience=2)
    return bounded(fit_ridge(training, y, sparse, evidence=0) or sparse, screen.y, margin=np.inf)


def _mars(screen: Screen, earlier: Sequence[Model]) -> Model:
    training, columns = screen.training.first(NETWORK_ROWS), screen.leading(_LEADING)
    model = fit_mars(training, columns, screen.y[:NETWORK_ROWS], _BLEND_MARS_TERMS)
    return _bagged(bounded(model, screen.y), earlier)


def _projection(screen: Screen, earlier: Sequence[Model]) -> Model:
    training, columns = screen.training.first(NETWORK_ROWS), screen.candidates(_UNSCREENED)
    return bounded(fit_projection(training, columns, screen.y[:NETWORK_ROWS]), screen.y)


def _separable(screen: Screen, earlier: Sequence[Model]) -> Model:
    training, columns = screen.training.first(NETWORK_ROWS), screen.leading(_LEADING)
    guide = screen.transformed.restored(screen.network, screen.network.misfit)
    return bounded(fit_separable(training, columns, screen.y[:NETWORK_ROWS], guide), screen.y)


def _network(screen: Screen, earlier: Sequence[Model]) -> Model:
    """An average of networks (Hansen and Salamon, 1990). The last fit retrains the best of each fold.

    A lone network, which can overshoot between the rows of a long tail, is averaged with the expansion.
    """
    growth, misfit = screen.growth, attrgetter("misfit")
    by_fold = sorted((min(found, key=misfit) for found in map(networks_in, earlier) if found), key=misfit)
    if screen.trained:
        networks = [growth.retrained(network, network.columns) for network in screen.trained[:_CONTINUED]]
    elif by_fold:
        z = growth.training.z[growth.training.rows]
        weights = screen.transformed.weights(np.mean([network.predict(z) for network in by_fold], axis=0))
        growth = Growth(growth.training, growth.y, weights)
        columns = np.union1d(by_fold[0].columns, strongest(screen.strengths))
        best = growth.retrained(by_fold[0], columns, search=True)
        networks = [best, *(growth.retrained(other, best.columns) for other in by_fold[1:])]
        networks += growth.restarted(best)
    else:
        networks = [screen.network, *([] if screen.quick else growth.restarted(screen.network))]
    models: list[Network | Products] = [
        *networks,
        *([screen.sparse] if len(networks) == 1 and not screen.trained else []),
    ]
    misfits = np.array([m.misfit if isinstance(m, Network) else screen.misfit(m) for m in models]) + 1e-12
    screen.trained[:] = networks
    average = Blend(tuple(models), tuple((1 / misfits / (1 / misfits).sum()).tolist()))
    return screen.transformed.restored(average, float(misfits.min()))


def _gaussian_process(screen: Screen, earlier: Sequence[Model]) -> Model:
    """Of the response as it is, so that its errors differ from the network's. The last fit tunes further."""
    training, columns = screen.training, screen.candidates(_UNSCREENED)
    y = screen.transformed.y if screen.transformed.crossing else screen.y
    tuning = np.append(
        np.where(np.isin(columns, screen.network.columns), _START_SCALE, _WEAK_SCALE), _START_NUGGET
    )
    tuning = tuned(training.first(_TUNING_ROWS), columns, y, tuning, _TUNING_STEPS)
    if earlier and len(training) > _TUNING_ROWS:
        tuning = tuned(training.first(2 * _TUNING_ROWS), columns, y, tuning, _TUNING_STEPS // 3)
    needed = tuning[:-1] > tuning[:-1].max() - _NEEDLESS_SCALE
    process = conditioned(training.first(_PROCESS_ROWS), columns[needed], y, tuning[np.append(needed, True)])
    if screen.transformed.crossing:
        return screen.transformed.restored(process, screen.network.misfit)
    return bounded(process, y)


NETWORK = Learner("Neural network", _network, screened=False, continues=True)
BLEND = (
    Learner(CHAOS, _expansion),
    Learner("Linear regression", _regression, screened=False),
    Learner(SPLINES, _mars, reserve=True),
    Learner("Product of curves", _separable),
    Learner("Projection pursuit", _projection, screened=False, reserve=True),
    Learner("Gaussian process", _gaussian_process, screened=False, reserve=True),
    NETWORK,
    replace(boosting(400, 4, 0.1, 5), reserve=True),
)
