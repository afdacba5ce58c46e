"""Text tables inside a zip (such as GoldSim's .gsz) or a tar file (such as EMA Workbench's .tar.gz)."""

import tarfile
import zipfile
from pathlib import Path

from sa_desktop.core.progress import Progress
from sa_desktop.tables import limits
from sa_desktop.tables.readers.reader import Cells, FileFormat, protected
from sa_desktop.tables.readers.text import read_text
from sa_desktop.tables.request import Request

_ENCRYPTED = 0x1  # among a zip member's flags


def is_zip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _zip_members(path: Path) -> tuple[str, ...]:
    with zipfile.ZipFile(path) as archive:
        if any(member.flag_bits & _ENCRYPTED for member in archive.infolist()):
            raise protected(path.name)
        return tuple(name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name)


def _read_zip(request: Request, progress: Progress, whole: bool) -> Cells:
    with zipfile.ZipFile(request.path) as archive, archive.open(request.sheet) as stream:
        return read_text(stream, archive.getinfo(request.sheet).file_size, request, progress, whole)


def _is_tar(path: Path) -> bool:
    """Only a gzipped one: a text file that starts with zero bytes would pass for a plain one."""
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b" and tarfile.is_tarfile(path)


def _tar_members(path: Path) -> tuple[str, ...]:
    names = []
    with tarfile.open(path) as archive:
        for member in archive:
            limits.check_bytes(path.name, member.offset_data + member.size, limits.MOST_TEXT_BYTES)
            names += [member.name] * member.isfile()
    return tuple(names)


def _read_tar(request: Request, progress: Progress, whole: bool) -> Cells:
    with tarfile.open(request.path) as archive:
        member = archive.getmember(request.sheet)
        stream = archive.extractfile(member)
        assert stream
        return read_text(stream, member.size, request, progress, whole)


ZIP = FileFormat(is_zip, _read_zip, _zip_members)
TAR = FileFormat(_is_tar, _read_tar, _tar_members)
