import io
import re
import tempfile
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pypdf
import pytest
from python_calamine import CalamineWorkbook

from sa_desktop.blocks.document import Document, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Bars, Figure, Panel, Points
from sa_desktop.blocks.tables import Field, Precise, Table
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.core.workers import Workers
from sa_desktop.plots import paper
from sa_desktop.plots.export import export, export_figures
from sa_desktop.report.writers import printing
from sa_desktop.ui.blocks import TableView
from tests.plots.specimens import BARS, CURVE, DOCUMENT, DOSES, NAMES, SHARES, TABLE, X, Y

pytestmark = pytest.mark.usefixtures("qapp")

SUFFIXES = (".pdf", ".docx", ".xlsx")
SHOWN = [
    ["=1+1", "0.300", "1.235e-20"],
    ["<b>x", "0.235", "123,457"],
    ["#x $y", "0.143", "2.5"],
    ["a<b & c", "0.062", "0.001235"],
    ["#N/A", "0.011", "1e+12"],
    ["Θ_sat -> μ", "0.000", "-7.25"],
    ["*a* _x0041_ @b", "0.000", "42"],
]


@pytest.fixture(scope="module")
def files(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    for suffix in SUFFIXES:
        export(replace(DOCUMENT, logo=paper.png(CURVE, 20)), folder / f"a{suffix}")
    return {suffix: folder / f"a{suffix}" for suffix in SUFFIXES}


def pages(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


def to_16_digits(values):
    return [float(f"{value:.16g}") for value in values]


def holding(*blocks, **more):
    return Document("Title", (Section("Chapter", blocks),), **more)


def test_screen_pdf_word_and_excel_give_the_same_numbers_and_names(files, qtbot):
    qtbot.addWidget(view := TableView(TABLE))
    assert [[view.model.index(row, column).data() for column in range(3)] for row in range(7)] == SHOWN
    assert " ".join(["=Input SI Dose", *map(" ".join, SHOWN)]) in " ".join(pages(files[".pdf"]))
    table = docx.Document(files[".docx"]).tables[-1]
    assert [[cell.text for cell in row.cells] for row in table.rows] == [["=Input", "SI", "Dose"], *SHOWN]
    with CalamineWorkbook.from_path(files[".xlsx"]) as book:
        rows = book.get_sheet_by_name("Results", load_merged_cells=False).to_python()
    first = [row[:4] for row in rows].index(["=Input", "SI", "Dose", "Kept"]) + 1
    assert [row[:3] for row in rows[first : first + 7]] == [
        list(row) for row in zip(NAMES, to_16_digits(SHARES), to_16_digits(DOSES), strict=True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Sensitivity of <Site> #1",
        "#let x = 1 *stays* <b>as typed</b>",
        "C:\\runs\\new.csv",
        "Too <few> runs.",
    ],
)
def test_text_comes_out_as_typed(files, text):
    assert text in " ".join(pages(files[".pdf"]))
    assert text in "".join(node.text or "" for node in docx.Document(files[".docx"]).element.xpath("//w:t"))
    book = openpyxl.load_workbook(files[".xlsx"])
    assert any(text in str(value) for sheet in book for row in sheet.values for value in row)


def test_the_pdf_has_bookmarks_links_embedded_fonts_and_searchable_vector_figures(files):
    reader = pypdf.PdfReader(files[".pdf"])
    marks = [mark.title for mark in reader.outline if not isinstance(mark, list)]
    assert marks == ["Contents", "Tables", "Figures", "C.1 Summary", "C.2 Results"]
    assert len(reader.pages[1]["/Annots"]) >= 6
    assert reader.page_labels[1:3] == ["C-i", "C-1"]
    text = pages(files[".pdf"])
    assert re.search(r"Figure C-1 Bars of #dose C-\d", text[1]) and "Prepared by =Name" in text[0]
    assert "Tiny <numbers>" in text[-1] and "10⁻²⁰" in text[-1]
    assert [len(page.images) for page in reader.pages] == [1] + [0] * (len(text) - 1)
    for font in reader.pages[2]["/Resources"]["/Font"].values():
        described = font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"]
        assert any(key.startswith("/FontFile") for key in described)


def test_word_has_real_styles_fields_and_equations(files):
    word = docx.Document(files[".docx"])
    styled = [(each.style.name, each.text) for each in word.paragraphs]
    assert {("Heading 1", "Results"), ("Heading 2", "Dose: a/b [x]")} <= set(styled)
    assert [text for style, text in styled if style == "Caption"] == [
        "Table C-1. Indices of <i>dose",
        "Figure C-1. Bars of #dose. They are shares.",
        "Figure C-2. A curve",
    ]
    xml = word.element.xml
    assert all(part in xml for part in ("SEQ Table", "SEQ Figure", r"TOC \o", "<m:f>", "<m:nary>", "<m:rad>"))
    assert len(word.inline_shapes) == 3 and "<w:tblHeader/>" in xml
    used = set(re.findall(r'<w:[prtbl]+Style w:val="(\w+)"', xml))
    assert used <= {style.style_id for style in word.styles}


def test_the_workbook_has_an_index_formats_and_charts_of_its_data(files):
    book = openpyxl.load_workbook(files[".xlsx"])
    assert book.sheetnames == ["Index", "Summary", "Results", "Figures"]
    links = {cell.value: cell.hyperlink.location for cell in book["Index"]["A"] if cell.hyperlink}
    found = {text: book[link.split("!")[0].strip("'")][link.split("!")[1]] for text, link in links.items()}
    assert len(found) == 6 and all(cell.value.startswith(text) for text, cell in found.items())
    first = next(row for row in book["Results"].rows if row[0].value == NAMES[0])
    assert [cell.number_format for cell in first[1:3]] == ["0.000", "0.000E+00"]
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} == {"s", "n"}
    curve = book["Figures"]
    line = curve._charts[1].series[0]
    for reference, values in ((line.xVal.numRef, X), (line.yVal.numRef, Y)):
        cells = [cell.value for (cell,) in curve[reference.f.split("!")[1].replace("$", "")]]
        assert cells == [float(point.v) for point in reference.numCache.pt] == to_16_digits(values)
    bars = curve._charts[0].series[0]
    assert [point.v for point in bars.cat.strRef.strCache.pt] == list(NAMES)


@pytest.mark.parametrize("text", ["A word. " * 9000, "x" * 70_000, "Line\n\n" * 8000 + "end"], ids=len)
def test_long_commentary_is_whole_in_the_workbook_and_fits_its_rows(tmp_path, text):
    export(holding(Paragraph(text, "Commentary.")), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx")["Chapter"]
    assert "".join(cell.value or "" for cell in sheet["B"]) == text
    assert max(row.height for row in sheet.row_dimensions.values()) < 409


def test_a_cell_of_a_table_that_excel_cannot_hold_says_that_it_is_cut(tmp_path):
    export(holding(Table("Long", (Field("Names"),), (("x" * 40_000,),))), tmp_path / "a.xlsx")
    text = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[-1]["A6"].value
    assert len(text) == 32767 and text.endswith("limit for a cell)")


def test_a_precise_number_stays_a_number_and_shows_its_digits(tmp_path):
    rows = ((Precise(1000.0123, 7),), (Precise(1.0000123e-9, 7),))
    export(holding(Table("Close", (Field("Value", "number"),), rows)), tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[-1]["A"][5:]
    assert [(cell.value, cell.number_format) for cell in cells] == [
        (1000.0123, "0.000"),
        (1.0000123e-9, "0.000000E+00"),
    ]


def test_estimates_over_categories_are_charted_and_have_their_intervals(tmp_path):
    y = np.array([2.0, 5.0])
    marks = (Points(np.arange(2.0), y, low=y - 1, high=y + 2),)
    panel = Panel(marks=marks, x=Axis(categories=("Dry", "Wet")), y=Axis("Dose"))
    export(holding(Figure("Climate", (panel,))), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[-1]
    assert [row[:4] for row in sheet.values][-2:] == [("Dry", 2, 1, 4), ("Wet", 5, 4, 7)]
    assert [point.v for point in sheet._charts[0].series[0].cat.strRef.strCache.pt] == ["Dry", "Wet"]


def test_bars_of_several_colours_are_charted_against_their_own_names(tmp_path):
    marks = tuple(Bars(np.array([at]), np.array([at + 1.0]), horizontal=True) for at in (0.0, 2.0))
    export(holding(replace(BARS, panels=(replace(BARS.panels[0], marks=marks),))), tmp_path / "a.xlsx")
    rows = [row[:3] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[-1].values]
    assert rows[-7:-4] == [(NAMES[0], 1, None), (NAMES[1], None, None), (NAMES[2], None, 3)]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_control_characters_and_awkward_titles_leave_a_readable_file(tmp_path, suffix):
    odd = "a\x00\x1b\uffff\ud800z"
    table = Table(odd, (Field(odd), Field("v", "number")), ((odd, np.inf), (None, np.nan)))
    titles = (odd, "'quoted'", "X" * 80, "x" * 80, "History", "index", "😀" * 31, "???")
    sections = tuple(Section(title, (Paragraph(odd), table)) for title in titles)
    export(Document(odd, sections, letter="<&"), path := tmp_path / f"a{suffix}")
    if suffix == ".xlsx":
        names = openpyxl.load_workbook(path).sheetnames
        assert len({name.casefold() for name in names}) == 9 and "History" not in names
        assert all(len(name.encode("utf-16-le")) <= 62 and name == name.strip("'") for name in names)
    elif suffix == ".docx":
        assert docx.Document(path).tables[0].cell(1, 1).text == "inf"
    else:
        assert "a z inf – –" in " ".join(pages(path))


def test_a_long_table_repeats_its_headings_and_says_what_it_leaves_out(tmp_path):
    rows = tuple((f"row {n}", n) for n in range(400))
    export(
        holding(Table("Long", (Field("Name"), Field("Count", "count")), rows, printed=90), paper="A4"),
        tmp_path / "a.pdf",
    )
    body = pages(tmp_path / "a.pdf")[2:]
    assert len(body) > 1 and all("Name Count" in page for page in body)
    assert "row 89 89 Rows shown: 90 of 400" in body[-1]
    assert round(pypdf.PdfReader(tmp_path / "a.pdf").pages[0].mediabox.width) == 595


def test_a_table_of_few_but_tall_rows_may_break_between_them(tmp_path):
    fields = (Field("Input"), *(Field("Total index", "index"),) * 6)
    export(holding(Table("Tall", fields, (("W" * 80, *[0.5] * 6),) * 20)), tmp_path / "a.pdf")
    letters = [page.count("W") for page in pages(tmp_path / "a.pdf")[2:]]
    assert len(letters) > 1 and sum(letters) == 1600 and not any(count % 80 for count in letters)


@pytest.mark.parametrize(("rows", "shared"), [(2, True), (15, False)])
def test_a_page_high_figure_shrinks_a_little_to_join_a_small_table(tmp_path, rows, shared):
    table = Table("Small", (Field("Name"),), (("x",),) * rows)
    response = Section("Dose", (table, replace(CURVE, caption="Tall", height=8)), "response")
    export(holding(response), tmp_path / "a.pdf")
    last = pages(tmp_path / "a.pdf")[-1]
    assert "Tall" in last
    assert ("Small" in last) == shared


def test_a_wide_table_is_continued_under_its_names():
    fields = (Field("Input"), *(Field(f"Response {n}", "index") for n in range(30)))
    parts = printing.parts(Table("Wide", fields, (("Kd", *range(30)),)))
    assert len(parts) > 1 and all(part.rows[0][0] == "Kd" for part in parts)
    assert [cell for part in parts for cell in part.rows[0][1:]] == [f"{n}.000" for n in range(30)]
    assert [sum(part.widths) for part in parts] == pytest.approx([printing.WIDTH] * len(parts))


def test_a_name_without_spaces_wraps_inside_its_column(tmp_path):
    name = "Unsaturated_Zone\\Layer" + "W" * 120
    export(
        holding(Table("Names", (Field("Input"), Field("SI", "index")), ((name, 0.5),))), tmp_path / "a.pdf"
    )
    lines = pypdf.PdfReader(tmp_path / "a.pdf").pages[-1].extract_text().splitlines()
    assert sum(line.count("W") for line in lines) == 120 and max(line.count("W") for line in lines) < 60


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_a_failed_export_leaves_the_earlier_file_whole(tmp_path, suffix):
    (path := tmp_path / f"a{suffix}").write_bytes(b"earlier")
    with pytest.raises(Refusal, match="logo could not be read"):
        export(holding(TABLE, logo=b"not a picture"), path)
    assert path.read_bytes() == b"earlier" and list(tmp_path.iterdir()) == [path]


def test_workers_export_and_a_cancel_leaves_nothing_behind(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def cancel_while_typesetting(done, stage):
        if 0.55 <= done < 1 and list(scratch.glob("*/figures-0.pdf")):
            raise Cancelled

    with Workers(1) as workers:
        export(DOCUMENT, path := tmp_path / "a.pdf", workers=workers)
        earlier = path.read_bytes()
        with pytest.raises(Cancelled):
            export(holding(CURVE), path, Progress(cancel_while_typesetting), workers)
    assert "Tiny <numbers>" in pages(io.BytesIO(earlier))[-1]
    assert path.read_bytes() == earlier and set(tmp_path.rglob("*")) == {path, scratch}


def test_figures_are_written_as_files_named_by_number_and_title(tmp_path):
    paths = export_figures(DOCUMENT, tmp_path / "figures")
    assert [path.name for path in paths[:2]] == [
        "Figure C-1 Bars of #dose.pdf",
        "Figure C-1 Bars of #dose.png",
    ]
    assert set(paths) == set((tmp_path / "figures").iterdir()) and len(paths) == 4
    assert "a<b & c" in pages(paths[0])[0]


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"\.pdf or \.docx or \.xlsx"):
        export(DOCUMENT, tmp_path / "a.txt")
