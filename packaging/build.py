"""Builds the Windows folder, portable zip and installer into dist/.

On Windows, with Python 3.12 and NSIS installed: py -3.12 packaging/build.py
The steps `freeze` (needs Windows Python with the pinned libraries) and `package` can be run alone.
"""

import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent
BUILD, DIST = PROJECT / "build", PROJECT / "dist"
FOLDER = DIST / "SA Desktop"
VERSION = runpy.run_path(str(PROJECT / "sa_desktop" / "core" / "__init__.py"))["__version__"]
# The official NSIS has only 32-bit stubs, which install the 64-bit program just as well.
NSIS_TARGET = os.environ.get("SA_NSIS_TARGET", "x86-unicode")


def build() -> None:
    venv.create(BUILD / "venv", with_pip=True, clear=True)
    python = BUILD / "venv" / "Scripts" / "python.exe"
    _call(python, "-m", "pip", "install", "--only-binary", ":all:", "-r", HERE / "requirements.txt")
    _call(python, __file__, "freeze")
    package()


def freeze() -> None:
    from licences import write_licences

    spec = HERE / "sa_desktop.spec"
    _call(sys.executable, "-m", "PyInstaller", "--noconfirm", "--distpath", DIST, "--workpath", BUILD, spec)
    write_licences(FOLDER / "Third-party licences.txt")


def package() -> None:
    shutil.make_archive(str(DIST / f"sa-desktop-{VERSION}-portable"), "zip", DIST, FOLDER.name)
    defined = {
        "TARGET": NSIS_TARGET,
        "VERSION": VERSION,
        "FOLDER": FOLDER,
        "ICON": PROJECT / "resources" / "icons" / "app.ico",
        "KILOBYTES": sum(file.stat().st_size for file in FOLDER.rglob("*")) // 1024,
        "OUTPUT": DIST / f"sa-desktop-{VERSION}-setup.exe",
    }
    makensis = shutil.which("makensis") or r"C:\Program Files (x86)\NSIS\makensis.exe"
    _call(makensis, "-V2", *(f"-D{name}={value}" for name, value in defined.items()), HERE / "installer.nsi")


def _call(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=PROJECT)


if __name__ == "__main__":
    {"": build, "freeze": freeze, "package": package}["".join(sys.argv[1:])]()
