"""Sensitivity analysis of Monte Carlo realizations."""

from typing import TYPE_CHECKING, Any

from sa_desktop.core import __version__

if TYPE_CHECKING:
    from sa_desktop.api import Refusal, Result, analyze

__all__ = ["Refusal", "Result", "__version__", "analyze"]


def __getattr__(name: str) -> Any:
    """Loads the numerical libraries on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sa_desktop import api

    return getattr(api, name)
