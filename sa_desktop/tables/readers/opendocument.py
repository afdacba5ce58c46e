"""The top of each sheet of an ods file. Calamine parses all of a file as it opens it."""

import zipfile
from functools import lru_cache
from pathlib import Path

CONTENT, _MANIFEST = "content.xml", "META-INF/manifest.xml"
_START, _ROW_END, _END = b"<table:table ", b"</table:table-row>", b"</table:table>"


def is_encrypted(archive: zipfile.ZipFile) -> bool:
    return _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST)


def content(path: Path, size: int | None, version: object) -> bytes:
    """The XML of the sheets, whole or cut as by `first_rows`; empty if the zip is no ods file."""
    with zipfile.ZipFile(path) as archive:
        if CONTENT not in archive.namelist():
            return b""
        return archive.read(CONTENT) if size is None else first_rows(path, size, version)[0][CONTENT]


@lru_cache(1)
def first_rows(path: Path, size: int, _version: object) -> tuple[dict[str, bytes], tuple[bool, ...]]:
    """The parts of a file whose sheets end after about so many bytes, and whether each sheet is whole."""
    with zipfile.ZipFile(path) as archive, archive.open(CONTENT) as stream:
        parts = {name: archive.read(name) for name in ("mimetype", _MANIFEST)}
        kept, whole, xml = [], [], b""
        while xml := xml + stream.read(max(0, 2 * size - len(xml))):
            start, end = xml.find(_START), xml.find(_END)
            if end >= 0:
                kept.append(xml[: end + len(_END)])
                whole.append(True)
            elif 0 <= start < (cut := xml.rfind(_ROW_END)):
                kept.append(xml[: cut + len(_ROW_END)] + _END)
                whole.append(False)
                while (end := xml.find(_END)) < 0:
                    if not (more := stream.read(size)):
                        raise KeyError("the sheet ends early")
                    xml = xml[-len(_END) :] + more
            elif more := stream.read(len(xml)):
                xml += more
                continue
            else:
                break
            xml = xml[end + len(_END) :]
    return parts | {CONTENT: b"".join([*kept, xml])}, tuple(whole)
