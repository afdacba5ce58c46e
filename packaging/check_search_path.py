"""Checks, with Windows Python, that the DLL search path is reset while another program is started."""

import ctypes
import runpy
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
system_libraries = runpy.run_path(str(HERE.parent / "sa_desktop" / "core" / "windows.py"))["system_libraries"]


def searched_folder() -> str:
    folder = ctypes.create_unicode_buffer(1024)
    ctypes.windll.kernel32.GetDllDirectoryW(len(folder), folder)
    return folder.value


sys._MEIPASS = str(HERE)  # both as PyInstaller's bootloader sets them
ctypes.windll.kernel32.SetDllDirectoryW(str(HERE))
with system_libraries():
    assert searched_folder() == ""
assert searched_folder() == str(HERE)
print("The DLL search path is reset, and restored.")
