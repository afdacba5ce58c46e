"""A multilayer perceptron, for a response with many outputs that share what it learns.

It is trained by Adam (Kingma and Ba, 2015). The inputs' weights are soft-thresholded at each step, as in the
lasso, which switches off those that a unit does not need. Single precision is enough for its noisy steps.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Protocol

import numpy as np

from sa_desktop.core.arrays import Floats, Ints

_HIDDEN = (32, 32)  # a front that arrives at an uncertain time takes more than one layer
_BATCH = 128
_FEWEST_STEPS = 400  # and one more for every two rows
_RATE = 0.03  # at first; it falls in a line to zero
_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's two decay rates
_THRESHOLD = 2.5  # times the rate, over the root of the rows


class Form(Protocol):
    """What the outputs stand for."""

    outputs: int

    def loss_slopes(self, outputs: Floats, rows: Ints) -> Floats:
        """By each of the outputs for these rows."""


@dataclass(frozen=True)
class Perceptron:
    """`weights` has a matrix for each layer, and last one from the inputs straight to the outputs."""

    weights: list[Floats]
    biases: list[Floats]

    def predict(self, z: Floats) -> Floats:
        return self._forward(z.astype(self.biases[0].dtype))[0]

    def gradient(self, z: Floats, by_output: Callable[[Floats], Floats], into: "Perceptron") -> None:
        """Of a loss, from its slopes by the outputs."""
        output, layers, slopes = self._forward(z)
        errors = by_output(output)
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


def fit_perceptron(z: Floats, form: Form, rng: np.random.Generator, tick: Callable[[], None]) -> Perceptron:
    """`z` has a row for each realization. The outputs start at zero."""
    z = z.astype(np.float32, order="C")
    sizes = [z.shape[1], *_HIDDEN, form.outputs]
    shapes = [*pairwise(sizes), (sizes[0], sizes[-1]), *((size,) for size in sizes[1:])]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    parameters, gradient, moment, scale = np.zeros((4, ends[-1]), np.float32)

    def viewed(flat: Floats) -> Perceptron:
        parts = [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]
        return Perceptron(parts[: len(sizes)], parts[len(sizes) :])

    model, slopes = viewed(parameters), viewed(gradient)
    for weights in model.weights[:-2]:
        weights[:] = rng.normal(0, (2 * len(weights)) ** -0.5, weights.shape)
    steps, batch = _FEWEST_STEPS + len(z) // 2, min(_BATCH, len(z))
    order = np.concatenate([rng.permutation(len(z)) for _ in range(steps * batch // len(z) + 1)])
    for step, rows in enumerate(order[: steps * batch].reshape(steps, batch), 1):
        tick()
        model.gradient(z[rows], partial(form.loss_slopes, rows=rows), slopes)
        moment += (1 - _MOMENTUM) * (gradient - moment)
        scale += (1 - _MEMORY) * (gradient * gradient - scale)
        rate = _RATE * (1 - step / steps)
        parameters -= rate * moment / (np.sqrt(scale / (1 - _MEMORY**step)) + 1e-6)
        pull = rate * _THRESHOLD / len(z) ** 0.5
        for weights in (model.weights[0], model.weights[-1]):
            weights -= weights.clip(-pull, pull)
    return model
