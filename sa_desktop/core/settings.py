"""Settings declared once, as dataclass fields, for panels, options, validation and the report."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from sa_desktop.core.notices import Refusal

S = TypeVar("S")
Value = bool | int | float | str

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def setting(default: Any, label: str, help: str, low: float = -math.inf, high: float = math.inf) -> Any:
    """A field typed bool, int, float, str, or a Literal of its choices."""
    return field(default=default, metadata={"label": label, "help": help, "low": low, "high": high})


@dataclass(frozen=True)
class Option:
    """One declared setting."""

    name: str
    kind: type
    choices: tuple[str, ...]
    default: Value
    label: str
    help: str
    low: float
    high: float

    def parse(self, given: Value) -> Value:
        """The value meant by what was typed or stored."""
        try:
            value = _SWITCH[str(given).lower()] if self.kind is bool else self.kind(str(given))
        except (KeyError, ValueError):
            value = None
        if value is None or not self._allows(value):
            raise Refusal(
                "bad-setting", f"The setting “{self.name}” cannot be “{given}”.", f"Give {self.allowed}."
            )
        return value

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.kind is bool:
            return "yes or no"
        number = "a whole number" if self.kind is int else "a number"
        return f"{number} from {self.low:.10g} to {self.high:.10g}" if math.isfinite(self.high) else number

    def _allows(self, value: Any) -> bool:
        if self.choices:
            return value in self.choices
        return self.kind not in (int, float) or (math.isfinite(value) and self.low <= value <= self.high)


def options(settings: type) -> tuple[Option, ...]:
    """The fields of a dataclass that were declared with `setting`."""
    return _options(settings)


@cache  # mypy does not take every class for hashable, so callers are spared this signature
def _options(settings: type) -> tuple[Option, ...]:
    hints = get_type_hints(settings)

    def option(declared: Any) -> Option:
        hint = hints[declared.name]
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        return Option(declared.name, str if choices else hint, choices, declared.default, **declared.metadata)

    return tuple(option(declared) for declared in fields(settings) if declared.metadata)


def configure(settings: type[S], given: Mapping[str, Value]) -> S:
    """Checked settings, with defaults for whatever is not given."""
    known = {option.name: option for option in options(settings)}
    if unknown := sorted(given.keys() - known.keys()):
        remedy = f"The settings are {', '.join(known)}." if known else "This method has no settings."
        raise Refusal("unknown-setting", f"There is no setting “{unknown[0]}”.", remedy)
    return settings(**{name: known[name].parse(value) for name, value in given.items()})
