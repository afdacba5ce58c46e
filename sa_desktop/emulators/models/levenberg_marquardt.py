"""Training the network by Levenberg-Marquardt (Marquardt, 1963), with automatic weight decay.

The decays maximize the evidence (MacKay, 1992; Foresee and Hagan, 1997). Where MacKay has one for each
input, every weight has its own here, drawn towards that of its input, so that each unit keeps few inputs.
Steps have the geodesic acceleration of Transtrum and Sethna (2012).
"""

from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.emulators.models.curvature import Curvature
from sa_desktop.emulators.models.network import (
    CORNER_PLACE,
    Network,
    activations,
    corner_rate,
    linked,
    softplus,
)
from sa_desktop.emulators.models.training import Training

_STEPS = 4  # the most between two revisions of the decays
_TRIALS = 10  # of one step, each with more damping
_START_DAMPING, _DAMPING_FACTOR = 10.0, 3.0  # Marquardt's schedule
_POOLING = 0.3  # how many parameters' worth of say an input's other weights have in each one's decay
_DECAY_CHANGE = 5  # the most in one revision, so that a weight is not lost before its unit has settled
_OUTER_DECAY, _BIAS_DECAY = 0.15, 0.015  # enough to stop units from growing as their weights shrink
_ROUGH = 0.1  # a misfit under this lowers the first damping, and one under a tenth of it those two decays
_SLIGHT_GAIN = 0.02  # a step or a round that lowers the loss by less is mostly fitting noise
EXACT = 1e-5  # a misfit that changes no printed digit


class LevenbergMarquardt:
    """Works on one vector of all the parameters.

    In single precision, rounding would grow over the steps until two processors reached different fits.
    """

    def __init__(
        self,
        network: Network,
        training: Training,
        y: Floats,
        bent: Flags,
        connected: Flags,
        weights: Floats | None = None,
    ) -> None:
        """A coordinate moves only two bends unless it is `bent`, and one unit's weight unless `connected`."""
        self.start, self.tick, self.y = network, training.tick, y[: len(training)]
        self.values = np.ascontiguousarray(training.values(network.columns))
        self.shapes = network.warp.shapes(self.values)
        parts = network.inner, network.outer, network.link, network.warp.amounts
        ends = np.cumsum([0, *(part.size for part in parts)])
        self.places = [(slice(a, b), part.shape) for a, b, part in zip(ends, ends[1:], parts, strict=False)]
        self.parameters = np.concatenate([part.ravel() for part in parts])
        held = np.zeros(len(self.parameters), bool)
        inner, _, _, bends = self._unpacked(held)
        inner[2:, :-1], bends[:, 2:] = ~connected, ~bent[:, None]
        if network.misfit == np.inf:
            self.parameters[held] = 0
        self.moving = np.flatnonzero(~held)
        self.decay, self.misfit = network.decay, network.misfit
        self.damping = _START_DAMPING * min(1, self.misfit / _ROUGH)
        self.root = 1.0 if weights is None else np.sqrt(weights / weights.mean())
        self.state = self._forward(self.parameters)
        self.jacobian = np.empty((len(self.parameters), len(self.y)))

    @property
    def residual(self) -> Floats:
        return self.state[-1]

    @property
    def network(self) -> Network:
        inner, outer, link, amounts = self._unpacked(self.parameters.copy())
        return Network(replace(self.start.warp, amounts=amounts), inner, outer, link, self.decay, self.misfit)

    @np.errstate(over="ignore", invalid="ignore")  # a wild step is simply refused
    def run(self, rounds: int) -> "LevenbergMarquardt":
        """Each round takes some steps and then revises the decays."""
        for _ in range(rounds):
            for _ in range(_STEPS):
                self.tick()
                before = self._loss(self.parameters, self.residual)
                curvature = Curvature(self.differentiate(), self.moving, self._penalty())
                if self._step(curvature, before) >= (1 - _SLIGHT_GAIN) * before:
                    break
            self._revise(curvature)
        return self

    def settled(self, most_rounds: int) -> "LevenbergMarquardt":
        """Runs for as long as each round clearly lowers the misfit."""
        for _ in range(most_rounds):
            before = self.misfit
            if not EXACT < self.run(1).misfit < (1 - _SLIGHT_GAIN) * before:
                break
        return self

    def differentiate(self) -> Floats:
        """The derivative of each row's prediction by each parameter: parameters by rows."""
        inner, outer, link, _ = self._unpacked(self.parameters)
        by_inner, by_outer, by_link, by_bend = (
            self.jacobian[place].reshape(*shape, len(self.y)) for place, shape in self.places
        )
        bent, hidden, shares, output, _ = self.state
        amount, sharpness, place = link[:, :, None]
        rate, beyond = corner_rate(sharpness), np.array([[-1], [1]]) * output - CORNER_PLACE - place
        turned = amount * (1 + np.tanh(rate * beyond / 2)) / 2
        by_link[0] = softplus(rate * beyond) / rate
        by_link[1], by_link[2] = turned * beyond - amount * by_link[0], -turned
        by_link *= self.root
        slope = (1 + turned[1] - turned[0]) * self.root
        ramps = outer[:-1, None] * (1 - 1 / (4 * hidden[:-1] ** 2 + 1))
        slopes = slope * np.vstack([np.ones(len(slope)), ramps, outer[-1] * shares])
        np.multiply(slopes[:, None], bent, out=by_inner)
        np.multiply(hidden, slope, out=by_outer)
        np.multiply((inner[:, :-1].T @ slopes)[:, None], self.shapes, out=by_bend)
        return self.jacobian

    def gradients(self) -> Floats:
        """At each row, the slope of the prediction along the linear path and along each coordinate."""
        slopes = self.jacobian[self.places[0][0]].reshape(*self.start.inner.shape, -1)[:, -1]
        return np.vstack([slopes[0], self._unpacked(self.parameters)[0][:, :-1].T @ slopes])

    def _unpacked(self, parameters: Floats) -> list[Floats]:
        return [parameters[place].reshape(shape) for place, shape in self.places]

    def _moved(self, step: Floats) -> Floats:
        parameters = self.parameters.copy()
        parameters[self.moving] += step
        return parameters

    def _penalty(self) -> Floats:
        noise = min(10 * self.misfit / _ROUGH, 1.0)
        penalty = np.full(len(self.parameters), _BIAS_DECAY * noise)
        inner, outer, _, bends = self._unpacked(penalty)
        inner[:, :-1], outer[:], bends[:] = self.decay[:-1], _OUTER_DECAY * noise, self.decay[-1, :, None]
        return penalty[self.moving]

    def _loss(self, parameters: Floats, residual: Floats) -> float:
        return float(residual @ residual + self._penalty() @ parameters[self.moving] ** 2)

    def _forward(self, parameters: Floats) -> tuple[Floats, ...]:
        inner, outer, link, amounts = self._unpacked(parameters)
        bent = np.ones((len(self.values) + 1, len(self.y)))
        np.add(self.values, (amounts[:, None] @ self.shapes)[:, 0], out=bent[:-1])
        sums = inner @ bent
        hidden, shares = activations(sums, len(outer))
        output = sums[0] + outer @ hidden
        return bent, hidden, shares, output, (self.y - linked(output, link)) * self.root

    def _step(self, curvature: Curvature, before: float) -> float:
        """Damps the step until it lowers the loss, and gives the loss that it leaves."""
        jacobian = self.jacobian
        downhill = (jacobian @ self.residual)[self.moving] - curvature.penalty * self.parameters[self.moving]
        for _ in range(_TRIALS):
            if solved := curvature.solver(self.damping):
                half = self._moved((step := solved(downhill)) / 2)
                curving = self._forward(half)[-1] - self.residual + (half - self.parameters) @ jacobian
                moved = self._moved(step + solved(4 * (jacobian @ curving)[self.moving]))
                state = self._forward(moved)
                if (loss := self._loss(moved, state[-1])) < before:
                    self.parameters, self.state = moved, state
                    self.damping /= _DAMPING_FACTOR
                    return loss
            self.damping *= _DAMPING_FACTOR
        return before

    def _by_decay(self, values: Floats) -> Floats:
        """The sum over the parameters that share each decay."""
        inner, _, _, bends = self._unpacked(values)
        return np.vstack([inner[:, :-1], bends.sum(axis=1)])

    def _revise(self, curvature: Curvature) -> None:
        """MacKay's update: a weight's prior variance is its square over how well the data determine it."""
        if (shares := curvature.determined()) is None:
            return
        determined, rows = np.zeros(len(self.parameters)), len(self.y)
        determined[self.moving] = shares
        free = max(rows - determined.sum(), rows / 10)
        noise = float(self.residual @ self.residual) / free
        counts, squares = self._by_decay(determined) + 1e-4, self._by_decay(self.parameters**2) + 1e-13
        typical = squares[1:-1].sum(axis=0) / counts[1:-1].sum(axis=0)
        counts[:-1], squares[:-1] = counts[:-1] + _POOLING, squares[:-1] + _POOLING * typical
        self.decay = (noise * counts / squares).clip(self.decay / _DECAY_CHANGE, self.decay * _DECAY_CHANGE)
        self.misfit = float(noise * rows / free)
