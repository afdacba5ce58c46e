"""Asking the user for files and folders, starting where they last were."""

import os
import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from sa_desktop.ui import messages
from sa_desktop.ui.home import preferences


def choose_files(parent: QWidget | None, title: str, kinds: str) -> tuple[Path, ...]:
    """Files to read. `kinds` is a Qt filter, such as "Tables (*.csv *.xlsx)"."""
    names, _ = QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)
    return tuple(_remembered(Path(name)) for name in names)


def choose_file(parent: QWidget | None, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)
    return _remembered(Path(name)) if name else None


def choose_folder(parent: QWidget | None, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return Path(name) if name else None


def choose_target(parent: QWidget | None, title: str, suggestion: str, kinds: str) -> Path | None:
    """A file to write, which always ends in one of the suffixes of `kinds`."""
    start = Path(_last_folder(), re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", suggestion))
    name, kind = QFileDialog.getSaveFileName(parent, title, str(start), kinds)
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in _suffixes(kinds):
        path = Path(name + _suffixes(kind or kinds)[0])
        question = f"{path.name} already exists.", "Do you want to replace it?"
        if os.path.exists(path) and messages.ask(parent, *question, "Replace", messages.CANCEL) != "Replace":
            return None
    return _remembered(path)


def _suffixes(kinds: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", kinds)


def _last_folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next(filter(os.path.isdir, (str(preferences().value("folder", "")), documents)), str(Path.home()))


def _remembered(path: Path) -> Path:
    preferences().setValue("folder", str(path.parent))
    return path
