"""The parts of an .xlsx file.

openpyxl rounds numbers to 16 digits, is ten times slower, and leaves temporary files when it is killed.
"""

import io
import math
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field

from sa_desktop.blocks.tables import Cell
from sa_desktop.report.writers.markup import MAIN, OFFICE, SCHEMAS, escaped
from sa_desktop.report.writers.xlsx_styles import STYLE_NUMBERS, stylesheet
from sa_desktop.tables.request import letters

SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
LONGEST_TEXT = 32767
LINE = 15  # points

Corners = tuple[int, int, int, int]  # top, left, bottom and right


@dataclass
class Sheet:
    """Rows and columns are counted from 0."""

    name: str
    widths: list[float] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)  # rows and columns
    cells: dict[int, dict[int, tuple[Cell, str]]] = field(default_factory=dict)  # value and style
    lines: dict[int, int] = field(default_factory=dict)  # of text, in each row
    merged: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)  # from a cell to a sheet
    charts: list[tuple[Corners, str]] = field(default_factory=list)  # each chart's place and XML
    shaded: list[tuple[str, bool]] = field(default_factory=list)  # a range, and whether it diverges
    filtered: Corners | None = None

    def put(self, row: int, column: int, value: Cell, style: str = "plain") -> None:
        """Text is always stored as text, whatever it starts with."""
        self.cells.setdefault(row, {})[column] = value, style

    def fit_row(self, row: int, width: float = 0.0) -> None:
        """Makes the row high enough for its wrapped text, in the cells' own widths or in this one."""
        for column, (value, _) in self.cells[row].items():
            if isinstance(value, str):
                room = 0.9 * (width or self.widths[column]) - 1
                lines = sum(max(math.ceil(len(line) / room), 1) for line in value.split("\n"))
                self.lines[row] = max(self.lines.get(row, 1), lines)

    def link(self, row: int, column: int, text: str, sheet: str) -> None:
        self.put(row, column, text, "link")
        self.links[f"{letters(column)}{row + 1}"] = sheet


def span(top: int, left: int, bottom: int, right: int, fixed: str = "") -> str:
    """The range with these corners. Give "$" as `fixed` for an absolute one."""
    return f"{fixed}{letters(left)}{fixed}{top + 1}:{fixed}{letters(right)}{fixed}{bottom + 1}"


def quoted(sheet: str) -> str:
    return escaped("'{}'".format(sheet.replace("'", "''")))


def package(sheets: Sequence[Sheet]) -> bytes:
    stream, strings = io.BytesIO(), dict[str, int]()
    types = {"/xl/workbook.xml": f"{SHEET_TYPE}.sheet.main"}
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as archive:

        def add(name: str, xml: str, kind: str = "") -> None:
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')
            types.update({f"/{name}": kind} if kind else {})

        office = "application/vnd.openxmlformats-officedocument"
        for n, sheet in enumerate(sheets, 1):
            add(f"xl/worksheets/sheet{n}.xml", _sheet(sheet, strings), f"{SHEET_TYPE}.worksheet")
            if not sheet.charts:
                continue
            charts = [f"charts/chart{n}_{i}.xml" for i in range(len(sheet.charts))]
            add(
                f"xl/worksheets/_rels/sheet{n}.xml.rels", _related(("drawing", f"../drawings/drawing{n}.xml"))
            )
            add(f"xl/drawings/drawing{n}.xml", _drawing(sheet), f"{office}.drawing")
            add(f"xl/drawings/_rels/drawing{n}.xml.rels", _related(*(("chart", f"../{c}") for c in charts)))
            for name, (_, xml) in zip(charts, sheet.charts, strict=True):
                add(f"xl/{name}", xml, f"{office}.drawingml.chart")
        texts = "".join(f'<si><t xml:space="preserve">{_text(text)}</t></si>' for text in strings)
        add("xl/sharedStrings.xml", f'<sst xmlns="{MAIN}">{texts}</sst>', f"{SHEET_TYPE}.sharedStrings")
        add("xl/styles.xml", stylesheet(), f"{SHEET_TYPE}.styles")
        add("xl/workbook.xml", _workbook(sheets))
        own = [("worksheet", f"worksheets/sheet{n + 1}.xml") for n in range(len(sheets))]
        add(
            "xl/_rels/workbook.xml.rels",
            _related(*own, ("styles", "styles.xml"), ("sharedStrings", "sharedStrings.xml")),
        )
        add("_rels/.rels", _related(("officeDocument", "xl/workbook.xml")))
        overrides = "".join(
            f'<Override PartName="{n}" ContentType="{kind}+xml"/>' for n, kind in types.items()
        )
        add(
            "[Content_Types].xml",
            f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        )
    return stream.getvalue()


def _workbook(sheets: Sequence[Sheet]) -> str:
    tabs = "".join(
        f'<sheet name="{escaped(s.name)}" sheetId="{n}" r:id="rId{n}"/>' for n, s in enumerate(sheets, 1)
    )
    filters = [
        f'<definedName name="_xlnm._FilterDatabase" localSheetId="{n}" hidden="1">'
        f"{quoted(sheet.name)}!{span(*sheet.filtered, '$')}</definedName>"
        for n, sheet in enumerate(sheets)
        if sheet.filtered
    ]
    return (
        f'<workbook xmlns="{MAIN}" xmlns:r="{OFFICE}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{tabs}</sheets>{_group('definedNames', filters)}</workbook>"
    )


def _group(tag: str, members: Sequence[str]) -> str:
    return f"<{tag}>{''.join(members)}</{tag}>" if members else ""


def _text(text: str) -> str:
    """Excel would read a typed _x0041_ as the letter A."""
    return escaped(re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text[:LONGEST_TEXT]))


def _related(*parts: tuple[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{n}" Type="{OFFICE}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _rows(sheet: Sheet, strings: dict[str, int]) -> str:
    xml = []
    for row, cells in sorted(sheet.cells.items()):
        lines = sheet.lines.get(row, 1)
        height = f' ht="{min(lines * LINE + 3, 409)}" customHeight="1"' if lines > 1 else ""
        xml.append(f'<row r="{row + 1}"{height}>')
        for column, (value, style) in sorted(cells.items()):
            start = f'<c r="{letters(column)}{row + 1}" s="{STYLE_NUMBERS[style]}"'
            if type(value) is int or (type(value) is float and math.isfinite(value)):
                xml.append(f"{start}><v>{value!r}</v></c>")
            elif value is not None and value == value:
                xml.append(f'{start} t="s"><v>{strings.setdefault(str(value), len(strings))}</v></c>')
        xml.append("</row>")
    return "".join(xml)


def _sheet(sheet: Sheet, strings: dict[str, int]) -> str:
    rows, columns = sheet.frozen
    split = f'xSplit="{columns}" activePane="bottomRight"' if columns else 'activePane="bottomLeft"'
    pane = f'<pane {split} ySplit="{rows}" topLeftCell="{letters(columns)}{rows + 1}" state="frozen"/>'
    return "".join(
        (
            f'<worksheet xmlns="{MAIN}" xmlns:r="{OFFICE}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>',
            f'<sheetViews><sheetView workbookViewId="0">{pane if rows else ""}</sheetView></sheetViews>',
            f'<sheetFormatPr defaultRowHeight="{LINE + 3}" customHeight="1"/>',
            _group(
                "cols",
                [
                    f'<col min="{n}" max="{n}" width="{w:.1f}" customWidth="1"/>'
                    for n, w in enumerate(sheet.widths, 1)
                ],
            ),
            f"<sheetData>{_rows(sheet, strings)}</sheetData>",
            f'<autoFilter ref="{span(*sheet.filtered)}"/>' if sheet.filtered else "",
            _group("mergeCells", [f'<mergeCell ref="{cells}"/>' for cells in sheet.merged]),
            *(_shading(cells, diverging, n) for n, (cells, diverging) in enumerate(sheet.shaded, 1)),
            _group(
                "hyperlinks",
                [f'<hyperlink ref="{at}" location="{quoted(to)}!A1"/>' for at, to in sheet.links.items()],
            ),
            '<pageSetup orientation="landscape" fitToHeight="0"/>',
            '<drawing r:id="rId1"/>' if sheet.charts else "",
            "</worksheet>",
        )
    )


def _shading(cells: str, diverging: bool, priority: int) -> str:
    middle = '<cfvo type="num" val="0"/>' if diverging else ""
    colours = ("EBA55C", "FFFFFF", "6FA9D8") if diverging else ("FFFFFF", "6FA9D8")
    scale = f'<cfvo type="min"/>{middle}<cfvo type="max"/>' + "".join(
        f'<color rgb="FF{c}"/>' for c in colours
    )
    rule = f'<cfRule type="colorScale" priority="{priority}"><colorScale>{scale}</colorScale></cfRule>'
    return f'<conditionalFormatting sqref="{cells}">{rule}</conditionalFormatting>'


def _drawing(sheet: Sheet) -> str:
    def corner(tag: str, row: int, column: int) -> str:
        return f"<{tag}><col>{column}</col><colOff>0</colOff><row>{row}</row><rowOff>0</rowOff></{tag}>"

    drawing = f"{SCHEMAS}/drawingml/2006"
    anchors = "".join(
        f"<twoCellAnchor>{corner('from', *corners[:2])}{corner('to', *corners[2:])}<graphicFrame>"
        f'<nvGraphicFramePr><cNvPr id="{n}" name="Chart {n}"/><cNvGraphicFramePr/></nvGraphicFramePr><xfrm/>'
        f'<a:graphic><a:graphicData uri="{drawing}/chart"><c:chart r:id="rId{n}"/></a:graphicData>'
        "</a:graphic></graphicFrame><clientData/></twoCellAnchor>"
        for n, (corners, _) in enumerate(sheet.charts, 1)
    )
    spaces = f'xmlns:a="{drawing}/main" xmlns:c="{drawing}/chart" xmlns:r="{OFFICE}"'
    return f'<wsDr xmlns="{drawing}/spreadsheetDrawing" {spaces}>{anchors}</wsDr>'
