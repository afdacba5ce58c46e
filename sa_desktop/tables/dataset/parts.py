"""What a data set remembers besides its values: where they came from, and what the user has asked for."""

import operator
import re
from dataclasses import field, replace
from typing import Literal

import numpy as np

from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.core.records import record
from sa_desktop.tables.request import Request
from sa_desktop.tables.wording import listed, quoted, spelled

Role = Literal["input", "response", "intermediate", "id", "weight", "replicate", "scenario", "ignored"]
RESULT_ROLES = ("response", "intermediate")
Recipe = Literal["formula", "sum", "at", "peak", "peak-time", "integral", "at-peak-of-mean"]

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
COMPARED = {
    "<=": "at most",
    ">=": "at least",
    "!=": "other than",
    "<": "below",
    ">": "above",
    "=": "equal to",
}


@record("source")
class Source:
    """A file or sheet that was read, with the `request` that reads it again and the `names` it supplied."""

    path: str
    sheet: str = ""
    sha256: str = ""
    request: Request | None = None
    names: tuple[str, ...] = ()
    rows: int = 0
    units: dict[str, str] = field(default_factory=dict)  # as the file states them


@record("cell-faults")
class Faults:
    """The cells of one column that hold no number: empty or error values, or else (`stray`) other text.

    `rows` has them all; `places` (such as D6) and `texts` describe the first of them.
    """

    column: str
    rows: Ints
    table: str
    places: tuple[str, ...]
    texts: tuple[str, ...]
    stray: bool = False

    def described(self, among: Ints | None = None) -> str:
        """As "D6 (#N/A) and D9 (empty) of runs.csv", for all these cells or those in some rows."""
        wanted = np.ones(len(self.rows), bool) if among is None else np.isin(self.rows, among)
        cells = zip(self.places, self.texts, wanted, strict=False)
        shown = [f"{place} ({text or 'empty'})" for place, text, is_wanted in cells if is_wanted]
        return f"{listed(shown, 6, int(wanted.sum()))} of {self.table}" if shown else ""


@record("set-aside-row")
class Aside:
    """A row of the table that is not a realization, such as a mean, kept so that it can be put back."""

    label: str
    values: dict[str, float] = field(default_factory=dict)


@record("filter")
class Filter:
    """Keeps the realizations in which `column` compares so with `value`, a number or a category's level."""

    column: str
    comparison: str
    value: str

    def __str__(self) -> str:
        return f"{self.column} {self.comparison} {self.value}"

    @property
    def in_words(self) -> str:
        return f"“{self.column}” {COMPARED[self.comparison]} {self.value}"

    @classmethod
    def parse(cls, text: str) -> "Filter":
        if match := re.fullmatch(r"(.*[^<>!=])(<=|>=|!=|==?|<|>)([^<>=]+)", text):
            return cls(match[1].strip(), match[2].replace("==", "="), match[3].strip())
        raise Refusal("bad-filter", f"“{text}” is not a filter.", "Write one such as “Depth >= 2.5”.")

    def keeps(self, column: Column) -> Flags:
        compare, known = COMPARISONS[self.comparison], np.isfinite(column.values)
        if self.value in column.levels and self.comparison in ("=", "!="):
            return compare(column.values, column.levels.index(self.value)) & known
        try:
            return compare(as_numbers(column).values, float(self.value)) & known
        except ValueError:
            remedy = (
                f"Use = or != with one of {quoted(column.levels)}." if column.levels else "Give a number."
            )
            raise Refusal("bad-filter", f"The filter “{self}” cannot be applied.", remedy) from None


@record("derived-column")
class Derived:
    """A response made from others: a `formula` in the names `of`, their sum, or a summary of one history.

    "at" takes its time from `start`. The other summaries look from `start` to `end`, by default at all times.
    """

    name: str
    recipe: Recipe
    of: tuple[str, ...]
    start: float | None = None
    end: float | None = None
    formula: str = ""
    unit: str = ""  # of a formula or a sum, where the user gave one


def as_numbers(column: Column) -> Column:
    """A category whose levels are numbers, as those numbers."""
    if not column.levels:
        return column
    try:
        numbers = np.array([*({"False": 0, "True": 1}.get(x, x) for x in column.levels), "nan"], float)
    except ValueError:
        text = f"“{column.name}” holds text, such as {quoted(column.levels[:3])}, not numbers."
        raise Refusal("text-in-numbers", text, "Choose another column, or correct the file.") from None
    values = numbers[np.nan_to_num(column.values, nan=-1).astype(int)]
    return replace(column, values=values, levels=())


def as_category(column: Column) -> Column:
    """Each distinct number becomes a level."""
    if column.levels:
        return column
    known = np.isfinite(column.values)
    numbers = np.unique(column.values[known])
    values = np.where(known, np.searchsorted(numbers, column.values), np.nan)
    return replace(column, values=values, levels=tuple(map(spelled, numbers)))
