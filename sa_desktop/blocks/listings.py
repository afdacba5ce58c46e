"""A table so long that only a workbook has it."""

from dataclasses import dataclass

from sa_desktop.blocks.tables import Table
from sa_desktop.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class ColumnTable(Table):
    """It has `columns` in place of rows, and a worksheet of its own. NaN is an empty cell."""

    columns: tuple[Floats | tuple[str, ...], ...] = ()
