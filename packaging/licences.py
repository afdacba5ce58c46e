"""Gathers the licences of all that the Windows program contains into one text file."""

import json
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import qVersion

HERE = Path(__file__).resolve().parent
QT_NOTICE = """\
Qt and Qt for Python (PySide6 and Shiboken), copyright The Qt Company Ltd. and other contributors, are
used, unchanged, under version 3 of the GNU Lesser General Public License.
They are the files in _internal\\PySide6 and _internal\\shiboken6, which you may replace with your
own builds. The Qt Company publishes their source at download.qt.io, and lists the third-party code in
each version at doc.qt.io/qt-6/licenses-used-in-qt.html."""


def write_licences(target: Path) -> None:
    rule = "=" * 100
    parts = (f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in _licences())
    target.write_text("\n\n".join(parts), encoding="utf-8")


def _licences() -> Iterator[tuple[str, str]]:
    yield f"Python {sys.version.split()[0]}", _joined(Path(sys.base_prefix).glob("LICENSE*.txt"))
    qt = f"Qt {qVersion()} and Qt for Python {metadata.version('PySide6-Essentials')}"
    yield qt, f"{QT_NOTICE}\n\n{_joined((HERE / 'qt-licence').iterdir())}"
    yield "Fonts", _joined((HERE.parent / "resources" / "fonts").glob("*.txt"))
    named: set[str] = set()
    for pin in (HERE / "requirements.txt").read_text().split():
        library = metadata.distribution(pin.partition("==")[0])
        if not re.match("pyside6|shiboken6", pin):
            crates = _crates(library)
            named.update(name for crate in crates for name in _licence_names(crate))
            yield (
                f"{library.name} {library.version}",
                "\n".join([_own_licence(library), *map(_credit, crates)]),
            )
    for name in sorted(named):  # a missing text stops the build: add it from the SPDX License List
        yield (
            f"{name}, for the Rust crates that name it",
            (HERE / "licence-texts" / f"{name}.txt").read_text("utf-8"),
        )


def _metadata_files(library: metadata.Distribution) -> list[Path]:
    return [Path(str(file.locate())) for file in library.files or () if ".dist-info" in file.parts[0]]


def _own_licence(library: metadata.Distribution) -> str:
    files = _metadata_files(library)
    texts = [file for file in files if re.match("licen[cs]e|copying|notice", file.name, re.IGNORECASE)]
    return _joined(texts) or library.metadata.get("License-Expression") or library.metadata.get("License", "")


def _crates(library: metadata.Distribution) -> list[dict]:
    """Those compiled into the library, by its bill of materials. Excluded ones only helped to build it."""
    bills = (file for file in _metadata_files(library) if file.name.endswith(".cyclonedx.json"))
    crates = (crate for bill in bills for crate in json.loads(bill.read_bytes())["components"])
    return [crate for crate in crates if crate.get("scope") != "excluded"]


def _credit(crate: dict) -> str:
    authors = crate.get("author") or "its authors"
    licence = _expression(crate) or "see its source"
    return f"Contains {crate['name']} {crate['version']}, copyright {authors}: {licence}"


def _expression(crate: dict) -> str:
    return ", ".join(filter(None, (licence.get("expression") for licence in crate.get("licenses", ()))))


def _licence_names(crate: dict) -> list[str]:
    """An exception only adds permissions, so its text need not be given."""
    return re.findall(r"[\w.-]+", re.sub(r"\b(OR|AND|WITH\s+[\w.-]+)\b", "", _expression(crate)))


def _joined(files: Iterator[Path] | list[Path]) -> str:
    return "\n\n".join(
        file.read_text(encoding="utf-8", errors="replace") for file in sorted(files, reverse=True)
    )
