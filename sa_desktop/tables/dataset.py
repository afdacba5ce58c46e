"""Imported realizations, with the role of each column."""

import hashlib
from dataclasses import field
from functools import cached_property
from typing import Literal

import numpy as np

from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice
from sa_desktop.core.records import record
from sa_desktop.core.sample import Sample

Role = Literal["input", "response", "id", "weight", "replicate", "ignored"]


@record
class Source:
    """A file or sheet that was read."""

    path: str
    sheet: str = ""
    sha256: str = ""


@record
class Dataset:
    """`roles` has an entry for each column and each history."""

    name: str
    columns: tuple[Column, ...]
    roles: dict[str, Role]
    ids: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    histories: tuple[History, ...] = ()
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(name for name, role in self.roles.items() if role == "input")

    @property
    def responses(self) -> tuple[str, ...]:
        return tuple(name for name, role in self.roles.items() if role == "response")

    def column(self, name: str) -> Column:
        return self._by_name[name]

    def sample(self, response: str, limit: float | None = None) -> Sample:
        """The usable realizations of one response, or a Refusal that says why there are none."""
        inputs = tuple(self.column(name) for name in self.inputs)
        return Sample(inputs, self.column(response), np.arange(self.row_count), self.ids, limit=limit)

    def digest(self, response: str) -> str:
        """A hash of all that the response's sample depends on; quick after the first call."""
        parts = [self.column(name).digest for name in (response, *sorted(self.inputs))]
        return hashlib.sha256(b"".join(parts)).hexdigest()

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}
