"""Records as a flat list of JSON nodes and a few long arrays, and back. Decoding runs no content.

A value is a JSON scalar, or `[n]` for the earlier node n. What is shared in memory is stored once.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from sa_desktop.core.arrays import Array
from sa_desktop.core.records import RECORDS, TAGS

_STORED_LAYERS = (
    "core",
    "blocks",
    "designs",
    "tables",
    "emulators",
    "estimators",
    "decisions",
    "views",
    "methods",
    "project",
)
SCALARS = frozenset({NoneType, bool, int, float, str})


Upgrade = Callable[[str, dict[str, Any]], tuple[str, dict[str, Any]]]


class Encoder:
    """`arrays` gathers, for each element type, the pieces that make up one long array.

    What an `earlier` encoder holds is referred to, and nodes are numbered on from its last.
    """

    def __init__(self, earlier: Encoder | None = None) -> None:
        self.nodes: list[Any] = []
        self.arrays: dict[str, list[Array]] = {}
        self._first = len(earlier.nodes) if earlier else 0
        self._lengths: dict[str, int] = {}
        self._references: dict[int, list[int]] = dict(earlier._references) if earlier else {}

    def encode(self, value: Any) -> Any:
        if type(value) in SCALARS:
            return value
        if (reference := self._references.get(id(value))) is None:
            if isinstance(value, np.generic):
                return value.item()
            self.nodes.append(self._node(value))
            reference = self._references[id(value)] = [self._first + len(self.nodes) - 1]
        return reference

    def _node(self, value: Any) -> list[Any]:
        if isinstance(value, tuple | list):
            return ["tuple", value if SCALARS.issuperset(map(type, value)) else [*map(self.encode, value)]]
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return ["dict", {key: self.encode(item) for key, item in value.items()}]
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            return ["array", self._append(value)]
        if isinstance(value, bytes):
            return ["bytes", self._append(np.frombuffer(value, np.uint8))]
        if tag := TAGS.get(type(value)):
            return [tag, {name: self.encode(getattr(value, name)) for name in _checks(tag)}]
        raise TypeError(f"A project cannot hold this {type(value).__name__}")

    def _append(self, array: Array) -> list[Any]:
        kind = array.dtype.str[1:]
        start = self._lengths.get(kind, 0)
        self._lengths[kind] = start + array.size
        self.arrays.setdefault(kind, []).append(array.ravel())
        return [kind, start, array.shape]


class Decoder:
    """Reads only the nodes that are asked for. Anything malformed raises a built-in error.

    `upgrade` brings a record's tag and fields from the stored format to today's.
    """

    def __init__(
        self,
        nodes: Sequence[Any],
        arrays: Mapping[str, Array],
        upgrade: Upgrade,
        earlier: Decoder | None = None,
    ) -> None:
        self._nodes, self._arrays, self._upgrade, self._earlier = nodes, arrays, upgrade, earlier
        self._first = len(earlier._nodes) if earlier else 0
        self._values: dict[int, Any] = {}

    def last(self) -> Any:
        return self.value(self._first + len(self._nodes) - 1)

    def value(self, number: int) -> Any:
        if self._earlier and number < self._first:
            return self._earlier.value(number)
        if number not in self._values:
            self._values[number] = self._decoded(number, *self._nodes[number - self._first])
        return self._values[number]

    def _decoded(self, number: int, kind: str, content: Any) -> Any:
        def resolved(items: Iterable[Any]) -> list[Any]:
            return [
                item if type(item) in SCALARS else self.value(range(number).index(item[0])) for item in items
            ]

        if kind == "tuple":
            return tuple(resolved(content))
        if kind in ("array", "bytes"):
            element, start, shape = content
            array = self._arrays[element][start : start + math.prod(shape)].reshape(shape)
            return array if kind == "array" else array.tobytes()
        named = dict(zip(content, resolved(content.values()), strict=True))
        return named if kind == "dict" else _record(*self._upgrade(kind, named))


def _record(tag: str, named: dict[str, Any]) -> Any:
    if tag not in RECORDS:
        declare_records()
    checks = _checks(tag)
    for name, value in named.items():
        if not checks[name](value):
            raise TypeError(f"{tag}.{name} holds the wrong kind of value")
    return RECORDS[tag](**named)


@cache
def declare_records() -> None:
    """A record is known once its module is imported, and many are imported only when first used."""
    for layer in _STORED_LAYERS:
        package = import_module(f"sa_desktop.{layer}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)


@cache
def _checks(tag: str) -> dict[str, Callable[[Any], bool]]:
    hints = get_type_hints(RECORDS[tag])
    return {field.name: _check(hints[field.name]) for field in fields(RECORDS[tag])}


def _check(hint: Any) -> Callable[[Any], bool]:
    """A test of whether a value is of this type."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if aliased := getattr(origin, "__value__", None):  # NDArray is a `type` statement from numpy 2.5
        return _check(aliased)
    if origin is Any:
        return lambda value: True
    if origin is Literal:
        return lambda value: type(value) in SCALARS and value in arguments
    if origin in (Union, UnionType):
        choices = [_check(argument) for argument in arguments]
        return lambda value: any(choice(value) for choice in choices)
    if origin is dict:
        entry = _check(arguments[1])
        return lambda value: type(value) is dict and all(map(entry, value.values()))
    if origin is tuple and arguments[-1] is not Ellipsis:
        parts = [_check(argument) for argument in arguments]
        return lambda value: (
            type(value) is tuple
            and len(value) == len(parts)
            and all(part(item) for part, item in zip(parts, value, strict=True))
        )
    if origin is tuple:
        item, exact = _check(arguments[0]), {arguments[0]}
        return lambda value: (
            type(value) is tuple and (exact.issuperset(map(type, value)) or all(map(item, value)))
        )
    kinds = (int, float) if origin is float else origin
    return lambda value: isinstance(value, kinds)
