"""Immutable values that a project file may hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")

RECORDS: dict[str, type] = {}
TAGS: dict[type, str] = {}


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(tag: str) -> Callable[[type[T]], type[T]]:
    """A frozen dataclass, compared by identity, that is stored under `tag` whatever its name or module.

    Fields hold None, bool, int, float, str, bytes, numeric arrays, other records, and tuples or
    str-keyed dicts of those. Changing the tag, or renaming a field, needs a migration.
    """

    def declare(cls: type[T]) -> type[T]:
        if RECORDS.setdefault(tag, cls).__module__ != cls.__module__:
            raise TypeError(f"Two records are tagged {tag}")
        TAGS[cls] = tag
        return dataclass(frozen=True, eq=False)(cls)

    return declare
