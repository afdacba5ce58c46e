"""Finding the few inputs that matter, from the training rows alone."""

from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.emulators.expansion import fit_expansion
from sa_desktop.emulators.products import Products
from sa_desktop.emulators.training import Training

SEARCHED_ROWS = 10_000


class Screen:
    """What the emulators fitted to one set of rows have in common. Each part is worked out when first used."""

    def __init__(self, training: Training) -> None:
        self.training = training
        self.searched = training.first(SEARCHED_ROWS)

    @cached_property
    def expansion(self) -> Products:
        return fit_expansion(self.searched, self.searched.y)

    @cached_property
    def columns(self) -> Ints:
        """The coordinates that an expansion uses, of the response as it is or with its tail drawn in."""
        found = self.expansion.columns
        if self.searched.tamed.knee:
            found = np.union1d(found, fit_expansion(self.searched, self.searched.tamed.y).columns)
        return found
