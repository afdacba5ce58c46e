# PyInstaller: one folder with a windowed program and a console one. Run by build.py.
import sys
from pathlib import Path

import pefile
from PyInstaller.utils.hooks import collect_data_files, copy_metadata
from PyInstaller.utils.win32 import versioninfo as info

PROJECT = Path(SPECPATH).parent
PACKAGE = PROJECT / "sa_desktop"
sys.path.insert(0, str(PROJECT))

from sa_desktop.core import __version__ as VERSION
from sa_desktop.core.versions import LIBRARIES

# Methods and commands are imported by name, so all our modules are listed.
OURS = [
    ".".join(path.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__")
    for path in PACKAGE.rglob("*.py")
    if path.name != "__main__.py"
]
UNUSED_MODULES = ["matplotlib", "PIL", "tkinter", "setuptools", "sqlite3", "PySide6.QtQml", "PySide6.QtQuick"]
UNUSED_MODULES += ["pytest", "pyqtgraph.examples"]
UNUSED_FILES = ["opengl32sw", "Qt6Qml", "Qt6Quick", "Qt6Pdf", "qpdf", "translations", "tls", "networkinformation"]

analysis = Analysis(
    [str(PROJECT / "main.py")],
    pathex=[str(PROJECT)],
    hiddenimports=OURS,
    datas=[
        (str(PROJECT / "resources"), "sa_desktop/resources"),
        (str(PROJECT / "docs"), "sa_desktop/docs"),
        # Without this table scipy gives wrong Sobol points, and does not fail.
        *collect_data_files("scipy.stats", includes=["_sobol_direction_numbers.npz"]),
        *(files for library in LIBRARIES for files in copy_metadata(library)),
    ],
    excludes=UNUSED_MODULES,
)


def is_used(entry):
    parts = Path(entry[0]).parts
    return parts[0] != "PySide6" or not any(part.startswith(tuple(UNUSED_FILES)) for part in parts)


def file_version(path):
    details = pefile.PE(path).VS_FIXEDFILEINFO[0]
    return details.FileVersionMS, details.FileVersionLS


def with_newest_runtimes(binaries):
    """Several libraries ship Microsoft's runtimes, and the first copy loaded stays: make each the newest."""
    for name in {Path(entry[0]).name.lower() for entry in binaries}:
        if name.startswith(("vcomp140", "msvcp140", "vcruntime140")):
            newest = max((e[1] for e in binaries if Path(e[0]).name.lower() == name), key=file_version)
            binaries = [(e[0], newest, e[2]) if Path(e[0]).name.lower() == name else e for e in binaries]
    return binaries


def program(name, description, console):
    numbers = (*map(int, VERSION.split(".")), 0)
    details = {
        "ProductName": "SA Desktop",
        "FileDescription": description,
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
    }
    strings = info.StringTable("040904B0", [info.StringStruct(*detail) for detail in details.items()])
    version = info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([strings]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])],
    )
    icon = str(PROJECT / "resources" / "icons" / "app.ico")
    return EXE(
        modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, version=version
    )


modules = PYZ(analysis.pure)
COLLECT(
    program("SA Desktop", "SA Desktop", console=False),
    program("sa-desktop", "SA Desktop command line", console=True),
    with_newest_runtimes(list(filter(is_used, analysis.binaries))),
    list(filter(is_used, analysis.datas)),
    name="SA Desktop",
)
