"""Training a network by Levenberg-Marquardt, with MacKay's automatic weight decay."""

from dataclasses import replace

import numpy as np
from scipy.linalg import blas, lapack

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.emulators.models.network import Network, linked, ramp, softplus
from sa_desktop.emulators.models.training import Training
from sa_desktop.emulators.models.warps import BENDS

_STEPS = 5  # in a round


class Descent:
    """Works on one vector of all the parameters.

    In single precision, rounding would grow over the steps until two processors reached different fits.
    """

    def __init__(self, network: Network, training: Training, minor: Flags) -> None:
        """A `minor` coordinate gets to move only its linear weight, its first unit's and its first bend."""
        self.start, self.tick, y = network, training.tick, training.tamed.y
        values = training.values(network.columns)
        self.shapes = network.warp.shapes(values)
        self.values, self.y = np.ascontiguousarray(values), y
        parts = network.inner, network.outer, network.link, network.warp.amounts
        ends = np.cumsum([0, *(part.size for part in parts)])
        self.places = [(slice(a, b), part.shape) for a, b, part in zip(ends, ends[1:], parts, strict=False)]
        self.parameters = np.concatenate([part.ravel() for part in parts])
        count, units = len(values), len(network.outer)
        # Each parameter's place in `decay`. Biases and the link come last, and have a slight one.
        self.family = np.concatenate(
            [
                np.tile(np.append(np.arange(count), 2 * count + 1), units + 1),
                np.repeat([2 * count, 2 * count + 1], [units, network.link.size]),
                np.repeat(np.arange(count, 2 * count), BENDS),
            ]
        )
        held = [np.zeros(part.shape, bool) for part in parts]
        held[0][2:, :-1], held[3][:, 1:] = minor, minor[:, None]
        held_flat = np.concatenate([part.ravel() for part in held])
        self.moving = np.flatnonzero(~held_flat) if minor.any() else slice(None)
        self.parameters[held_flat] = 0
        self.family = self.family[self.moving]
        self.decay, self.damping, self.misfit = network.decay, 10.0, np.inf
        self.state = self._forward(self.parameters)
        self.jacobian = self.sensitive = np.empty((len(self.parameters), len(y)))

    @property
    def residual(self) -> Floats:
        return self.state[-1]

    @property
    def network(self) -> Network:
        inner, outer, link, amounts = self._unpacked(self.parameters.copy())
        return Network(replace(self.start.warp, amounts=amounts), inner, outer, link, self.decay, self.misfit)

    @np.errstate(over="ignore", invalid="ignore")  # a wild step is simply refused
    def run(self, rounds: int) -> "Descent":
        """Each round takes some steps and then revises the decays."""
        for _ in range(rounds):
            for _ in range(_STEPS):
                self.tick()
                curvature = self._curvature()
                if not self._step(curvature):
                    break
            self._revise(curvature)
        return self

    def gradients(self) -> Floats:
        """At each row, the slope of the prediction along the linear path and along each coordinate."""
        slopes = self.jacobian[self.places[0][0]].reshape(*self.start.inner.shape, -1)[:, -1]
        return np.vstack([slopes[0], self._unpacked(self.parameters)[0][:, :-1].T @ slopes])

    def worth(self) -> Floats:
        """Roughly the chi-squared of each coordinate."""
        return ((self.gradients()[1:] * self.state[0][:-1]) ** 2).sum(axis=1) / (self.misfit + 1e-12)

    def _unpacked(self, parameters: Floats) -> list[Floats]:
        return [parameters[place].reshape(shape) for place, shape in self.places]

    def _moved(self, step: Floats) -> Floats:
        parameters = self.parameters.copy()
        parameters[self.moving] += step
        return parameters

    def _penalty(self) -> Floats:
        return np.append(self.decay, self.decay[-1] / 10)[self.family]

    def _forward(self, parameters: Floats) -> tuple[Floats, ...]:
        inner, outer, link, amounts = self._unpacked(parameters)
        bent = np.ones((len(self.values) + 1, len(self.y)))
        np.add(self.values, (amounts[:, None] @ self.shapes)[:, 0], out=bent[:-1])
        sums = inner @ bent
        hidden = ramp(sums[1:])
        output = sums[0] + outer @ hidden
        return bent, hidden, output, self.y - linked(output, link)

    def _curvature(self) -> Floats:
        inner, outer, link, _ = self._unpacked(self.parameters)
        by_inner, by_outer, by_link, by_bend = (self.jacobian[p].reshape(*s, -1) for p, s in self.places)
        bent, hidden, output, _ = self.state
        amount, sharpness, place = link[:, :, None]
        sides, rate = np.array([[-1], [1]]), 3 * np.exp(sharpness.clip(-3, 6))
        beyond = sides * output - 0.7 - place
        turned = amount * (1 + np.tanh(rate * beyond / 2)) / 2
        by_link[0] = softplus(rate * beyond) / rate
        by_link[1], by_link[2] = turned * beyond - amount * by_link[0], -turned
        slope = 1 + turned[1] - turned[0]
        slopes = np.vstack([slope, slope * outer[:, None] * (1 - 1 / (4 * hidden**2 + 1))])
        np.multiply(slopes[:, None], bent, out=by_inner)
        np.multiply(hidden, slope, out=by_outer)
        np.multiply((inner[:, :-1].T @ slopes)[:, None], self.shapes, out=by_bend)
        self.sensitive = self.jacobian[self.moving]
        return blas.dsyrk(1.0, self.sensitive.T, trans=1)

    def _step(self, curvature: Floats) -> bool:
        penalty, before = self._penalty(), self.parameters[self.moving]
        loss = self.residual @ self.residual + penalty @ before**2
        downhill = self.sensitive @ self.residual - penalty * before
        for _ in range(10):
            factor, failed = _factored(curvature, penalty + self.damping)
            if not failed:
                step = lapack.dpotrs(factor, downhill)[0]
                # Transtrum and Sethna's second-order correction lets the step follow a curved valley.
                curving = self._forward(self._moved(step / 2))[-1] - self.residual + step @ self.sensitive / 2
                step += lapack.dpotrs(factor, 4 * (self.sensitive @ curving))[0]
                state = self._forward(self._moved(step))
                if state[-1] @ state[-1] + penalty @ (before + step) ** 2 < loss:
                    self.parameters, self.state, self.damping = self._moved(step), state, self.damping / 2.5
                    return True
            self.damping = min(max(4 * self.damping, 1e-4), 1e4)
        return False

    def _revise(self, curvature: Floats) -> None:
        """The decays that make the data most likely, from how many parameters of each family it fixes."""
        penalty, rows = self._penalty(), len(self.y)
        for jitter in (0, 1e-5, 1e-3):  # factoring can fail where the penalty is slight
            factor, failed = _factored(curvature, penalty + jitter * curvature.diagonal())
            if not failed:
                break
        else:
            return
        fixed = (1 - penalty * (lapack.dtrtri(factor)[0] ** 2).sum(axis=1)).clip(0, 1)
        free = max(rows - fixed.sum(), rows / 10)
        noise = float(self.residual @ self.residual) / free
        sizes = np.bincount(self.family, self.parameters[self.moving] ** 2) + 1e-12
        wanted = (noise * (np.bincount(self.family, fixed) + 1e-3) / sizes)[:-1]
        self.decay = wanted.clip(self.decay / 5, self.decay * 5).clip(1e-4, 1e5)
        self.misfit = float(noise * rows / free)


def _factored(curvature: Floats, diagonal: Floats) -> tuple[Floats, int]:
    matrix = curvature.copy(order="F")
    matrix.ravel(order="F")[:: len(matrix) + 1] += diagonal + 3e-7 * curvature.diagonal()
    return lapack.dpotrf(matrix, overwrite_a=True, clean=True)
