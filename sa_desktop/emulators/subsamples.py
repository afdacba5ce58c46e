"""Repeating an analysis on parts of the realizations, and on each replicate alone."""

from collections.abc import Callable

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.explanation import Stability

LEADING = 10  # entries that are followed
_FEWEST_ROWS = 20
_MOST_REPLICATES = 30


def repeated(
    sample: Sample, point: Ints, names: tuple[str, ...], whole: Floats, refitted: Callable[[Flags], Floats]
) -> Stability:
    """`point` numbers the distinct rows in a random order. `refitted` gives `whole` from some rows."""
    parts = [point < size for k in (8, 4, 2) if (size := (point.max() + 1) // k) >= _FEWEST_ROWS]
    sizes = np.array([*(part.sum() for part in parts), len(point)])
    by_size = np.array([*map(refitted, parts), whole])
    replicates = {}
    if (column := sample.replicate) is not None:
        codes = column.values[sample.rows]
        found = {level: codes == code for code, level in enumerate(column.levels)}
        enough = [level for level, rows in found.items() if _FEWEST_ROWS <= rows.sum() < len(codes)]
        if len(enough) > 1:
            replicates = {level: refitted(found[level]) for level in enough[:_MOST_REPLICATES]}
    by_replicate = np.array(list(replicates.values())) if replicates else None
    return Stability(names, sizes, by_size, tuple(replicates), by_replicate)
