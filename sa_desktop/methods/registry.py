"""Every method, in the order in which they are offered. A method is imported when first used."""

from importlib import import_module
from typing import TYPE_CHECKING

from sa_desktop.core import catalogue
from sa_desktop.core.notices import Refusal

if TYPE_CHECKING:
    from sa_desktop.methods.contract import Method

DEFAULT = "auto"
FAMILIES = {
    "Emulators": ("auto", "gbm", "forest", "mars", "pce"),
    "Regression": ("regression", "rank-regression", "stepwise", "lasso"),
    "Whole distribution": ("mutual-information", "delta", "pawn"),
    "Chosen points": ("derivative", "oat", "morris", "fast", "sobol"),
}
NAMES = tuple(name for family in FAMILIES.values() for name in family)


def method(name: str) -> "Method":
    if name not in NAMES:
        raise Refusal("unknown-method", f"There is no method “{name}”.", f"Choose from {', '.join(NAMES)}.")
    declared: Method = import_module(f"sa_desktop.methods.{name.replace('-', '_')}").METHOD
    catalogue.declare(declared.statistics)
    catalogue.TRAITS[name] = declared.traits
    return declared
