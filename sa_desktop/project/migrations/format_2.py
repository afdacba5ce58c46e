"""From format 2, in which a network's input curves had no logarithm among their shapes."""

import numpy as np

from sa_desktop.project.migrations.migration import Fields, Migration


def _warp(fields: Fields) -> Fields:
    """The constant now comes before the coordinate, and the logarithm, with no amount, after the cubic."""
    return fields | {"mixing": np.insert(fields["mixing"][..., [1, 0, *range(2, 8)]], 4, 0, axis=-1)}


MIGRATION = Migration(records={"input-warp": _warp})
