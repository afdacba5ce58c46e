"""A fitted emulator as a function of the inputs in their own units, kept with its result."""

from collections.abc import Callable, Sequence

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.fitting.coordinates import Coordinates
from sa_desktop.emulators.models.model import Model


@record("emulator")
class Emulator:
    """Predicts the mean response, on the scale of the analysis.

    Every `x` is rows by `inputs`, a category's values being positions in its levels. With a `fold`, the
    prediction is that of the fit which never saw that fold's rows.
    """

    inputs: tuple[str, ...]  # those that it reads, and all that depend on them
    dependent_sets: tuple[tuple[str, ...], ...]  # among `inputs`; every other input is independent
    fold_of_row: Ints  # for each row in use
    space: Coordinates  # of `inputs`
    columns: Ints  # where their coordinates stand among the `width` that the models were fitted on
    width: int
    model: Model
    fold_models: tuple[Model, ...]
    centre: float
    spread: float

    @property
    def folds(self) -> int:
        return len(self.fold_models)

    def predict(self, x: Floats, fold: int | None = None) -> Floats:
        return self.centre + self.spread * self._model(fold).predict(self._placed(x))

    def sweep(self, x: Floats, fold: int | None = None) -> Callable[[Sequence[int], Floats], Floats]:
        """A function that moves some inputs to many nodes at every row of `x`, far faster than `predict`.

        It takes their positions, in rising order, and nodes by those inputs. It gives rows by nodes.
        """
        sweep = self._model(fold).sweeper(self._placed(x))

        def swept(moved: Sequence[int], nodes: Floats) -> Floats:
            columns = self.columns[self.space.coordinates(moved)]
            return self.centre + self.spread * sweep(columns, self.space.encode(nodes, moved))

        return swept

    def _model(self, fold: int | None) -> Model:
        return self.model if fold is None else self.fold_models[fold]

    def _placed(self, x: Floats) -> Floats:
        z = np.zeros((len(x), self.width), order="F")
        z[:, self.columns] = self.space.encode(x, range(len(self.inputs)))
        return z
