"""Which rows and columns of a sheet are hidden. Calamine does not tell, so the file is searched."""

import re
from html import unescape

from sa_desktop.tables import limits
from sa_desktop.tables.readers import biff

_XLSX_ROW = re.compile(rb"<(?:\w+:)?row (?=[^>]*\bhidden=\"[1t])[^>]*?\br=\"(\d{1,9})\"")
_XLSX_COLUMNS = re.compile(
    rb"<(?:\w+:)?col (?=[^>]*\bhidden=\"[1t])(?=[^>]*\bmin=\"(\d{1,5})\")[^>]*\bmax=\"(\d{1,5})\""
)
_ODS_TAG = re.compile(rb"<table:table(-row|-column|) ([^>]*)>|<table:table-row>")
_ODS_HIDDEN = re.compile(rb"table:visibility=\"(?:filter|collapse)\"")
_ODS_REPEATS = re.compile(rb"-repeated=\"(\d{1,9})\"")
_ODS_NAME = re.compile(rb"table:name=\"([^\"]*)\"")
_XLS_ROW, _XLS_COLUMNS = 0x0208, 0x007D  # the records Row and ColInfo


class Hidden:
    """Collects their positions, counted from 0."""

    def __init__(self) -> None:
        self.rows: list[int] = []
        self.columns: list[int] = []

    def find_in_xlsx(self, xml: bytes) -> None:
        """`xml` has the top of the sheet, and some of its rows."""
        if b'hidden="1' in xml or b'hidden="t' in xml:
            self.rows += [int(number) - 1 for number in _XLSX_ROW.findall(xml)]
            spans = _XLSX_COLUMNS.findall(xml)
            self.columns = [j for first, last in spans for j in range(int(first) - 1, int(last))]

    def find_in_xls(self, file: bytes, sheet: int) -> None:
        for kind, data in biff.sheet_records(file, sheet):
            if kind == _XLS_ROW and len(data) > 12 and data[12] & 0x20:
                self.rows.append(int.from_bytes(data[:2], "little"))
            elif kind == _XLS_COLUMNS and len(data) > 8 and data[8] & 0x01:
                self.columns += range(data[0], min(int.from_bytes(data[2:4], "little"), 255) + 1)

    def find_in_ods(self, xml: bytes, sheet: str) -> None:
        inside, counts = False, {b"-row": 0, b"-column": 0}
        for tag in _ODS_TAG.finditer(xml) if _ODS_HIDDEN.search(xml) else ():
            kind, attributes = (b"-row", b"") if tag[1] is None else tag.groups()
            if not kind:
                name = _ODS_NAME.search(attributes)
                inside = bool(name and unescape(name[1].decode()) == sheet)
            elif inside:
                start, repeats = counts[kind], _ODS_REPEATS.search(attributes)
                counts[kind] += int(repeats[1]) if repeats else 1
                if _ODS_HIDDEN.search(attributes):
                    found = self.rows if kind == b"-row" else self.columns
                    found += range(start, min(counts[kind], limits.MOST_LINES))
