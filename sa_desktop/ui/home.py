"""Where the application keeps its own files."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def home() -> Path:
    """The folder of the preferences, the log and unsaved work. SA_DESKTOP_HOME moves it."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("SA_DESKTOP_HOME") or Path(usual, "SA Desktop"))


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)
