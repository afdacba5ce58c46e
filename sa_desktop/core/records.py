"""Immutable values that a project file may hold."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")

RECORDS: dict[str, type] = {}


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """A frozen dataclass, compared by identity, that is stored under its class name.

    Fields hold None, bool, int, float, str, bytes, numeric arrays, other records, and tuples or
    str-keyed dicts of those. Renaming a record or a field changes the project format.
    """
    if RECORDS.setdefault(cls.__name__, cls).__module__ != cls.__module__:
        raise TypeError(f"Two records are named {cls.__name__}")
    return dataclass(frozen=True, eq=False)(cls)
