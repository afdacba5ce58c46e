"""The calls that only Windows needs. Elsewhere they do nothing."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DACL_SECURITY_INFORMATION = 4


def copy_access_list(source: Path, target: Path) -> None:
    """Who may read and change the file. Nothing is copied on a drive that has no such lists."""
    if sys.platform == "win32":
        security, size = ctypes.windll.advapi32, ctypes.c_ulong()
        security.GetFileSecurityW(str(source), DACL_SECURITY_INFORMATION, None, 0, ctypes.byref(size))
        held = ctypes.create_string_buffer(size.value)
        if security.GetFileSecurityW(str(source), DACL_SECURITY_INFORMATION, held, size, ctypes.byref(size)):
            security.SetFileSecurityW(str(target), DACL_SECURITY_INFORMATION, held)


@contextmanager
def system_libraries() -> Iterator[None]:
    """For starting another program, which would otherwise load the frozen program's DLLs for its own.

    See "Launching External Programs from the Frozen Application" in PyInstaller's manual.
    """
    if sys.platform == "win32" and (bundle := getattr(sys, "_MEIPASS", None)):
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(bundle)
    else:
        yield
