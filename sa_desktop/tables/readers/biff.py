"""The records of a sheet in an xls file: BIFF8 [MS-XLS] inside a compound file [MS-CFB]."""

import struct
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

_BOUND_SHEET, _START, _END = 0x0085, 0x0809, 0x000A
_LAST_SECTOR = 0xFFFFFFFA  # higher numbers are markers, such as the end of a chain
_ENTRY = 128  # bytes of a directory entry
_SMALL = 4096  # a shorter stream lies in the mini stream, in sectors of 64 bytes


def sheet_records(file: bytes, sheet: int) -> Iterator[tuple[int, bytes]]:
    """The type and the data of each record of the sheet at this position."""
    stream = _workbook_stream(file)
    shared = takewhile(lambda record: record[0] != _END, _records(stream, 0))
    starts = [int.from_bytes(data[:4], "little") for kind, data in shared if kind == _BOUND_SHEET]
    depth = 0  # a chart is nested in its sheet
    for kind, data in _records(stream, starts[sheet] if sheet < len(starts) else len(stream)):
        if not (depth := depth + (kind == _START) - (kind == _END)):
            return
        yield kind, data


def _records(stream: bytes, place: int) -> Iterator[tuple[int, bytes]]:
    while place + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, place)
        place += 4 + size
        yield kind, stream[place - size : place]


def _workbook_stream(file: bytes) -> bytes:
    size = 1 << int.from_bytes(file[30:32], "little")
    directory, _, _, mini_table, _, more = struct.unpack_from("<6I", file, 48)
    sectors = file[size:]
    index = _numbers(file[76:512])  # of the sectors that hold the allocation table
    while more <= _LAST_SECTOR and len(index) < len(file) // size:
        *further, more = _numbers(sectors[more * size : (more + 1) * size]) or [_LAST_SECTOR + 1]
        index += further
    table = _numbers(b"".join(sectors[each * size : (each + 1) * size] for each in index))
    entries = _chain(sectors, table, directory, size)
    for place in range(0, len(entries) - _ENTRY + 1, _ENTRY):
        if (
            entries[place : place + 64]
            .decode("utf-16-le", "replace")
            .lower()
            .startswith(("workbook\0", "book\0"))
        ):
            start, length = struct.unpack_from("<II", entries, place + 116)
            if length >= _SMALL:
                return _chain(sectors, table, start, size)
            mini_stream = _chain(sectors, table, struct.unpack_from("<I", entries, 116)[0], size)
            return _chain(mini_stream, _numbers(_chain(sectors, table, mini_table, size)), start, 64)
    raise KeyError("it has no workbook stream")


def _numbers(data: bytes) -> list[int]:
    return list(np.frombuffer(data, "<u4", len(data) // 4).tolist())


def _chain(sectors: bytes, table: list[int], sector: int, size: int) -> bytes:
    parts: list[bytes] = []
    while sector < len(table) and len(parts) * size < len(sectors):
        parts.append(sectors[sector * size : (sector + 1) * size])
        sector = table[sector]
    return b"".join(parts)
