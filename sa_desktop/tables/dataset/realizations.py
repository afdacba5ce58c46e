"""What a data set holds: its columns, their roles, and the rows in use."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import failures, histories
from sa_desktop.tables.dataset.parts import RESULT_ROLES, Aside, Derived, Faults, Filter, Role, Source
from sa_desktop.tables.dataset.reasons import in_words
from sa_desktop.tables.wording import counted, listed


@dataclass(frozen=True, eq=False)
class Realizations:
    """`roles` has an entry for each column and each history. Derived responses are among them."""

    name: str
    columns: tuple[Column, ...]
    roles: dict[str, Role]
    ids: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    histories: tuple[History, ...] = ()
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()  # what the import did
    faults: tuple[Faults, ...] = ()
    aside: tuple[Aside, ...] = ()
    excluded: dict[str, tuple[int, ...]] = field(default_factory=dict)  # rows, by their code in `reasons`
    filters: tuple[Filter, ...] = ()
    derived: tuple[Derived, ...] = ()
    codes: dict[str, bool] = field(default_factory=dict)  # the user's word on what marks a failed run
    reasons: dict[str, str] = field(default_factory=dict)  # the code for each column's role, if it has one
    assessment: str = ""  # data sets that share one are its scenarios
    scenario: str = ""
    contributors: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the user's word, by total
    aleatory: tuple[str, ...] = ()  # the inputs that the user has marked so

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return self.named("input")

    @cached_property
    def responses(self) -> tuple[str, ...]:
        """All that is analyzed, the intermediate results too."""
        return tuple(name for name, role in self.roles.items() if role in RESULT_ROLES)

    @property
    def intermediates(self) -> tuple[str, ...]:
        """The results that may also help to explain a later one."""
        return self.named("intermediate")

    def named(self, role: Role) -> tuple[str, ...]:
        return tuple(name for name, its in self.roles.items() if its == role)

    @cached_property
    def all_columns(self) -> tuple[Column, ...]:
        """The columns, and the peak of each history under the history's name."""
        return self.columns + tuple(histories.peak(history, self.codes) for history in self.histories)

    def column(self, name: str) -> Column:
        return self._by_name[name]

    def history(self, name: str) -> History | None:
        return next((history for history in self.histories if history.name == name), None)

    @property
    def weight(self) -> Column | None:
        return next(map(self.column, self.named("weight")), None)

    @property
    def replicate(self) -> Column | None:
        return next(map(self.column, self.named("replicate")), None)

    def id(self, row: int) -> str:
        return self.ids[row] if self.ids else str(row + 1)

    @cached_property
    def rows(self) -> Ints:
        """The realizations that are neither excluded nor filtered out. Some may have failed."""
        kept = np.ones(self.row_count, bool)
        for excluded in self.excluded.values():
            kept[list(excluded)] = False
        for rule in self.filters:
            kept &= rule.keeps(self.column(rule.column))
        rows = np.flatnonzero(kept)
        rows.flags.writeable = False
        return rows

    @property
    def exclusions(self) -> list[Notice]:
        """Why the other realizations are not among `rows`: each reason of `excluded`, then the filters."""
        notices = [
            Notice("excluded", f"{self.left_out(rows)} Reason: {in_words(why)}.")
            for why, rows in self.excluded.items()
        ]
        if self.filters:
            rules = listed([rule.in_words for rule in self.filters])
            text = f"Only realizations with {rules} are used: {len(self.rows):,} of {self.row_count:,}."
            notices.append(Notice("filtered", text))
        return notices

    def left_out(self, rows: Sequence[int] | Ints) -> str:
        ids = listed([self.id(row) for row in rows[:20]], 20, len(rows))
        return f"{counted(len(rows), 'realization')} {'is' if len(rows) == 1 else 'are'} left out: {ids}."

    def failed(self, name: str) -> Flags:
        """For every realization, whether this column has no value or a failure code."""
        return failures.failed(self.column(name), self.codes)

    def usable(self, name: str) -> Ints:
        """The realizations in use that have a true value in this column: what to plot."""
        failed = self.failed(name)
        return self.rows[~failed[self.rows]] if failed.any() else self.rows

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.all_columns}
