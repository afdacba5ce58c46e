"""The build that a result came from."""

import platform
from functools import cache
from importlib import metadata

from sa_desktop.core import __version__

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "SALib", "PySide6-Essentials", "pyqtgraph", "typst")


@cache
def versions() -> dict[str, str]:
    return {
        "SA Desktop": __version__,
        "Python": platform.python_version(),
        "System": f"{platform.system()} {platform.machine()}",
        **{library: metadata.version(library) for library in LIBRARIES},
    }
