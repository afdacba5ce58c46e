"""A Gaussian process with a length scale for each coordinate (Rasmussen and Williams, 2006, chapter 5).

Its kernel is a sum of ever narrower Gaussians, weighted so as to be as rough as a Matérn 3/2 kernel. Unlike
that one it factors by coordinate, which makes a sweep a few matrix products (Oakley and O'Hagan, 2004).
"""

from collections.abc import Iterator

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Sweep, in_batches, shared
from sa_desktop.emulators.models.training import Training

_POWERS = np.array([1, 8, 64])  # each Gaussian is this power of the broadest
_SHARES = _POWERS**-1.5  # the spectrum of Matérn 3/2
_UNDERFLOW = 0.03  # the eighth power of less would be a subnormal number, which is slow
_SCALE_RANGE, _NUGGET_RANGE = (-9, 1.5), (-20, 3)  # logarithms: from no effect to white noise, and back
_LOSS_SCALE = 10  # of the loss per row, so that the optimizer's first step has about the right length
_SINGLE_PRECISION = 500  # larger weights cancel each other, which takes double precision


@record("gaussian-process")
class GaussianProcess:
    columns: Ints
    scales: Floats  # the reciprocal of each length scale
    centres: Floats  # the training rows, scaled: coordinates by rows
    weights: Floats

    @property
    def size(self) -> str:
        return f"{len(self.weights):,} points"

    def predict(self, z: Floats) -> Floats:
        def batch(rows: Floats) -> Floats:
            kernels = _gaussians(rows.T[self.columns] * self.scales[:, None], self.centres)
            return _SHARES @ [kernel @ self.weights for kernel in kernels]

        return in_batches(batch, z, 128)

    def sweeper(self, base: Floats) -> Sweep:
        kind: type[np.floating] = (
            np.float32 if np.linalg.norm(self.weights) < _SINGLE_PRECISION else np.float64
        )
        points, centres = (
            (base.T[self.columns] * self.scales[:, None]).astype(kind),
            self.centres.astype(kind),
        )

        def sweep(columns: Ints, nodes: Floats) -> Floats:
            moved, values = shared(self.columns, columns, nodes)
            kernels = _gaussians(centres[moved], (values * self.scales[moved]).T.astype(kind))
            at_nodes = [
                k * (share * self.weights[:, None]).astype(kind)
                for share, k in zip(_SHARES, kernels, strict=True)
            ]
            others = np.delete(centres, moved, axis=0)

            def batch(rows: Floats) -> Floats:
                return np.sum([*map(np.matmul, _gaussians(rows.T, others), at_nodes)], axis=0)

            return in_batches(batch, np.delete(points, moved, axis=0).T, 128).astype(float)

        return sweep


def tuned(training: Training, columns: Ints, y: Floats, start: Floats, steps: int) -> Floats:
    """The logarithms of each coordinate's scale and of the nugget, climbing the marginal likelihood."""
    from scipy.optimize import minimize

    values, y = training.values(columns), y[: len(training)]

    def loss(tuning: Floats) -> tuple[float, Floats]:
        training.tick()
        value, gradient = negative_log_likelihood(values, y, tuning)
        return _LOSS_SCALE * value / len(y), _LOSS_SCALE * gradient / len(y)

    bounds = [_SCALE_RANGE] * len(values) + [_NUGGET_RANGE]
    options = {"maxfun": steps, "maxiter": steps, "ftol": 1e-4}
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x


def negative_log_likelihood(values: Floats, y: Floats, tuning: Floats) -> tuple[float, Floats]:
    """With the overall variance profiled out, and its gradient (their equation 5.9)."""
    from scipy.linalg import lapack

    points = values * np.exp(tuning[:-1, None])
    factor, slope = _factored(points, np.exp(tuning[-1]))
    weights = lapack.dpotrs(factor, y)[0]
    variance = max(y @ weights / len(y), 1e-100)
    value = len(y) * np.log(variance) / 2 + np.log(factor.diagonal()).sum()
    inverse = lapack.dpotri(factor, overwrite_c=True)[0].T  # one triangle
    by_nugget = -np.exp(tuning[-1]) * (weights @ weights / variance - inverse.trace()) / 2
    pull = np.outer(weights, weights / (2 * variance))
    pull -= inverse
    pull *= slope
    by_scale = points**2 @ (pull.sum(axis=0) + pull.sum(axis=1)) - 2 * ((points @ pull) * points).sum(axis=1)
    return value, np.append(by_scale, by_nugget)


def conditioned(training: Training, columns: Ints, y: Floats, tuning: Floats) -> GaussianProcess:
    from scipy.linalg import lapack

    scales = np.exp(tuning[:-1])
    centres = training.values(columns) * scales[:, None]
    factor, _ = _factored(centres, np.exp(tuning[-1]))
    return GaussianProcess(columns, scales, centres, lapack.dpotrs(factor, y[: len(training)])[0])


def _gaussians(one: Floats, other: Floats) -> Iterator[Floats]:
    """Each Gaussian between two sets of points, coordinates by points. Each overwrites the one before."""
    left = np.vstack([one, -0.5 * (one**2).sum(axis=0), np.ones(one.shape[1], one.dtype)])
    right = np.vstack([other, np.ones(other.shape[1], one.dtype), -0.5 * (other**2).sum(axis=0)])
    kernel = left.T @ right
    yield np.exp(np.maximum(kernel, -30, out=kernel), out=kernel)
    for _ in _POWERS[1:]:
        np.maximum(kernel, _UNDERFLOW, out=kernel)
        for _ in range(3):
            kernel *= kernel
        yield kernel


def _factored(points: Floats, nugget: float) -> tuple[Floats, Floats]:
    """The Cholesky factor of the covariance, and minus twice its derivative by the squared distance."""
    from scipy.linalg import blas, lapack

    covariance, slope = np.zeros((2, points.shape[1], points.shape[1]))
    for share, power, kernel in zip(_SHARES, _POWERS, _gaussians(points, points), strict=True):
        blas.daxpy(kernel.ravel(), covariance.ravel(), a=share)
        blas.daxpy(kernel.ravel(), slope.ravel(), a=share * power)
    covariance[np.diag_indices_from(covariance)] += nugget
    return lapack.dpotrf(covariance.T, overwrite_a=True, clean=True)[0], slope
