"""A multilayer perceptron that predicts all the times of a history, so that they share what it learns.

It is trained by Adam (Kingma and Ba, 2015) with decoupled weight decay (Loshchilov and Hutter, 2019) on the
Huber loss. The first layer is also soft-thresholded, which switches off inputs that a unit does not need.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sa_desktop.core.arrays import Floats

_HIDDEN = (40, 40, 40)  # a front that arrives at an uncertain time takes more than one layer
_BATCH = 128
_STEPS = 600, 2400  # the fewest and the most; between them, one for each row
_RATE, _WARM_UP = 0.02, 50  # the rate rises over these first steps, and then falls in a line to zero
_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's two decay rates
_DECAY, _THRESHOLD = 0.05, 0.1  # in units of the rate; without the threshold, R² falls by about a tenth
_HUBER = 1.0  # for targets with a spread of about one


@dataclass(frozen=True)
class Perceptron:
    """`weights` has a matrix for each layer, and last one from the inputs straight to the outputs."""

    weights: list[Floats]
    biases: list[Floats]

    def predict(self, z: Floats) -> Floats:
        return self._forward(z)[0]

    def gradient(self, z: Floats, targets: Floats, into: "Perceptron") -> None:
        """Of the summed Huber loss."""
        output, layers, slopes = self._forward(z)
        errors = (output - targets).clip(-_HUBER, _HUBER)
        np.matmul(z.T, errors, out=into.weights[-1])
        for k in reversed(range(len(layers))):
            np.matmul(layers[k].T, errors, out=into.weights[k])
            errors.sum(axis=0, out=into.biases[k])
            if k:
                errors = (errors @ self.weights[k].T) * slopes[k - 1]

    def _forward(self, z: Floats) -> tuple[Floats, list[Floats], list[Floats]]:
        layers = [z]
        slopes: list[Floats] = []
        for weights, bias in zip(self.weights, self.biases[:-1], strict=False):
            sums = layers[-1] @ weights + bias
            root = np.sqrt(sums * sums + 1)
            ramp = (root + sums) / 2
            layers.append(ramp - 0.5)
            slopes.append(ramp / root)
        return layers[-1] @ self.weights[-2] + self.biases[-1] + z @ self.weights[-1], layers, slopes


def fit_perceptron(
    z: Floats, targets: Floats, rng: np.random.Generator, tick: Callable[[], None]
) -> Perceptron:
    """Both arrays have a row for each realization."""
    sizes = [z.shape[1], *_HIDDEN, targets.shape[1]]
    shapes = [*pairwise(sizes), (sizes[0], sizes[-1]), *((size,) for size in sizes[1:])]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    parameters, gradient, moment, scale = np.zeros((4, ends[-1]))

    def viewed(flat: Floats) -> Perceptron:
        parts = [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]
        return Perceptron(parts[: len(sizes)], parts[len(sizes) :])

    model, slopes, centre = viewed(parameters), viewed(gradient), targets.mean(axis=0)
    for weights in model.weights[:-1]:
        weights[:] = rng.normal(0, (2 * len(weights)) ** -0.5, weights.shape)
    steps, batch, targets = int(np.clip(len(z), *_STEPS)), min(_BATCH, len(z)), targets - centre
    order = np.concatenate([rng.permutation(len(z)) for _ in range(steps * batch // len(z) + 1)])
    for step, rows in enumerate(order[: steps * batch].reshape(steps, batch), 1):
        tick()
        model.gradient(z[rows], targets[rows], slopes)
        moment += (1 - _MOMENTUM) * (gradient - moment)
        scale += (1 - _MEMORY) * (gradient * gradient - scale)
        rate = _RATE * min(step / _WARM_UP, 1) * (1 - step / steps)
        parameters -= rate * (moment / (np.sqrt(scale / (1 - _MEMORY**step)) + 1e-6) + _DECAY * parameters)
        model.weights[0] -= model.weights[0].clip(-rate * _THRESHOLD, rate * _THRESHOLD)
    model.biases[-1] += centre
    return model
