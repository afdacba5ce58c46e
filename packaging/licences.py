"""Gathers the licences of all that the Windows program contains into one text file."""

import json
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
QT_NOTICE = """\
Qt and Qt for Python (PySide6 and Shiboken) are used, unchanged, under version 3 of the GNU Lesser
General Public License. They are the files in _internal\\PySide6 and _internal\\shiboken6, which you
may replace with your own builds. The Qt Company publishes their source at download.qt.io."""


def write_licences(target: Path) -> None:
    rule = "=" * 100
    parts = (f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in _licences())
    target.write_text("\n\n".join(parts), encoding="utf-8")


def _licences() -> Iterator[tuple[str, str]]:
    yield f"Python {sys.version.split()[0]}", _joined(Path(sys.base_prefix).glob("LICENSE*.txt"))
    yield "Qt", f"{QT_NOTICE}\n\n{_joined((HERE / 'qt-licence').iterdir())}"
    yield "Fonts", _joined((HERE.parent / "resources" / "fonts").glob("*.txt"))
    for pin in (HERE / "requirements.txt").read_text().split():
        library = metadata.distribution(pin.partition("==")[0])
        if not re.match("pyside6|shiboken6", pin):
            yield f"{library.name} {library.version}", _library_licence(library)


def _library_licence(library: metadata.Distribution) -> str:
    files = [Path(str(file.locate())) for file in library.files or () if ".dist-info" in file.parts[0]]
    texts = [file for file in files if re.match("licen[cs]e|copying|notice", file.name, re.IGNORECASE)]
    stated = library.metadata.get("License-Expression") or library.metadata.get("License", "")
    compiled_in = [
        f"Contains {part['name']} {part['version']}: {_expression(part)}"
        for file in files
        if file.name.endswith(".cyclonedx.json")
        for part in json.loads(file.read_bytes())["components"]
    ]
    return "\n".join([_joined(texts) or stated, *compiled_in])


def _expression(component: dict) -> str:
    return ", ".join(licence.get("expression", "see its source") for licence in component.get("licenses", ()))


def _joined(files: Iterator[Path] | list[Path]) -> str:
    return "\n\n".join(
        file.read_text(encoding="utf-8", errors="replace") for file in sorted(files, reverse=True)
    )
