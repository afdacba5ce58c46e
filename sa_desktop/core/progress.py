"""Reporting how far a piece of work is, which is also where it gets cancelled."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """Raised by a `Progress.report` whose work is no longer wanted."""


@dataclass(frozen=True)
class Progress:
    """Call it with the share done. `provisional`, where set, takes an early, rough outcome."""

    report: Callable[[float, str], None] = lambda done, stage: None
    provisional: Callable[[Any], None] | None = None
    start: float = 0.0
    end: float = 1.0

    def __call__(self, done: float, stage: str = "") -> None:
        self.report(self._overall(done), stage)

    def part(self, start: float, end: float) -> Progress:
        """The progress of a step that takes this stretch of the work."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def each(self, items: Collection[T], stage: str = "") -> Iterator[T]:
        for index, item in enumerate(items):
            self(index / len(items), stage)
            yield item

    def _overall(self, done: float) -> float:
        return self.start + done * (self.end - self.start)


SILENT = Progress()
