"""A Gaussian process with a length scale for each coordinate.

Its kernel is a broad Gaussian plus a narrow one. That is about as forgiving of rough responses as
a Matérn kernel, and unlike one it factors by coordinate, which makes a sweep one matrix product.
"""

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Sweep, in_batches, shared
from sa_desktop.emulators.models.training import Training

NARROW = 8  # the narrow kernel is this power of the broad one


@record("gaussian-process")
class Process:
    """`tuning` has the logarithms of each coordinate's scale, the narrow kernel's share and the nugget."""

    columns: Ints
    tuning: Floats
    centres: Floats  # the training rows, scaled: coordinates by rows
    weights: Floats

    @property
    def size(self) -> str:
        return f"{len(self.weights):,} points"

    def predict(self, z: Floats) -> Floats:
        def batch(rows: Floats) -> Floats:
            broad, narrow = _kernels(self._scaled(rows.T[self.columns]), self.centres)
            return broad @ self.weights + np.exp(self.tuning[-2]) * (narrow @ self.weights)

        return in_batches(batch, z, 128)

    def sweeper(self, base: Floats) -> Sweep:
        # Large weights cancel each other, which takes double precision.
        kind: type[np.floating] = np.float32 if np.linalg.norm(self.weights) < 500 else np.float64
        points, centres = self._scaled(base.T[self.columns]).astype(kind), self.centres.astype(kind)

        def sweep(columns: Ints, nodes: Floats) -> Floats:
            moved, values = shared(self.columns, columns, nodes)
            broad, narrow = _kernels(centres[moved], self._scaled(values.T, moved).astype(kind))
            broad *= self.weights[:, None]
            narrow *= np.exp(self.tuning[-2]) * self.weights[:, None]
            others = np.delete(centres, moved, axis=0)

            def batch(rows: Floats) -> Floats:
                rest = _kernels(rows.T, others)
                return rest[0] @ broad + rest[1] @ narrow

            return in_batches(batch, np.delete(points, moved, axis=0).T, 128).astype(float)

        return sweep

    def _scaled(self, values: Floats, which: Ints | slice = slice(None)) -> Floats:
        return values * np.exp(self.tuning[:-2])[which, None]


def tuned(training: Training, columns: Ints, start: Floats, steps: int) -> Floats:
    """Climbs the marginal likelihood, with the overall variance profiled out."""
    from scipy.linalg import lapack
    from scipy.optimize import minimize

    values, y = training.values(columns), training.tamed.y

    def loss(tuning: Floats) -> tuple[float, Floats]:
        training.tick()
        points, (share, nugget) = values * np.exp(tuning[:-2, None]), np.exp(tuning[-2:])
        broad, narrow = _kernels(points, points)
        factor = _factored(broad, narrow, tuning)
        weights = lapack.dpotrs(factor, y)[0]
        variance = max(y @ weights / len(y), 1e-100)
        value = len(y) * np.log(variance) / 2 + np.log(factor.diagonal()).sum()
        inverse = lapack.dpotri(factor, overwrite_c=True)[0].T  # one triangle
        trace = inverse.trace()
        pull = np.outer(weights, weights / (2 * variance))
        pull -= inverse
        narrow *= pull
        by_share = -share * (narrow.sum() + trace / 2)
        by_nugget = -nugget * (weights @ weights / variance - trace) / 2
        pull *= broad
        pull += NARROW * share * narrow
        by_scale = points**2 @ (pull.sum(axis=0) + pull.sum(axis=1)) - 2 * ((points @ pull) * points).sum(
            axis=1
        )
        return value / len(y) * 10, np.append(by_scale, [by_share, by_nugget]) / len(y) * 10

    bounds = [(-8, 1.5)] * len(values) + [(-16, 2), (-20, 3)]
    options = {"maxfun": steps, "maxiter": steps, "ftol": 1e-4}
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x


def conditioned(training: Training, columns: Ints, tuning: Floats) -> Process:
    from scipy.linalg import lapack

    centres = training.values(columns) * np.exp(tuning[:-2, None])
    factor = _factored(*_kernels(centres, centres), tuning)
    return Process(columns, tuning, centres, lapack.dpotrs(factor, training.tamed.y)[0])


def _kernels(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The broad and the narrow kernel between two sets of points, each coordinates by points."""
    left = np.vstack([one, -0.5 * (one**2).sum(axis=0), np.ones(one.shape[1], one.dtype)])
    right = np.vstack([other, np.ones(other.shape[1], one.dtype), -0.5 * (other**2).sum(axis=0)])
    broad = left.T @ right
    np.exp(np.maximum(broad, -30, out=broad), out=broad)
    narrow = np.maximum(broad, 0.03)  # its powers must not underflow, which is slow
    narrow *= narrow
    narrow *= narrow
    narrow *= narrow
    return broad, narrow


def _factored(broad: Floats, narrow: Floats, tuning: Floats) -> Floats:
    from scipy.linalg import lapack

    matrix = np.exp(tuning[-2]) * narrow
    matrix += broad
    matrix[np.diag_indices_from(matrix)] += np.exp(tuning[-1])
    return lapack.dpotrf(matrix.T, overwrite_a=True, clean=True)[0]
