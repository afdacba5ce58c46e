"""The appendix as a whole: its length, its pages, and what is the user's own in each format."""

import re
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pypdf
import pytest

from sa_desktop.blocks.document import Document, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.blocks.text import Span
from sa_desktop.core.columns import Column, History
from sa_desktop.plots.export import export
from sa_desktop.project.figures import DataFigure, FigureStyle
from sa_desktop.project.reports import CHAPTERS, PARTS, Report
from sa_desktop.project.study import Analysis, Response, Study
from sa_desktop.project.writing import OwnChapter, Passage
from sa_desktop.report import writing
from sa_desktop.report.outline import appendix
from sa_desktop.report.writers import paging, printing
from sa_desktop.report.writers.numbering import entries
from sa_desktop.tables.dataset import Dataset
from sa_desktop.views import inventory
from tests.made_up import every
from tests.plots.specimens import CURVE
from tests.report.test_outline import brought_up_to_date
from tests.samples import hypercube

X = hypercube(120, 3)


def design(name, slope):
    """Dose has two parts, Peak repeats its peak, and Flux is the same in every design."""
    wet, times = (X[:, 2] > 0.75) * 1.0, np.arange(1.0, 4)
    inputs = (
        Column("kd", X[:, 0], "K_{d}", "m^{3}/kg", group="Soil", type="epistemic", distribution="Uniform"),
        Column("rate", X[:, 1], "=1+1"),
        Column("wet", wet, level_names={"0": "dry farm", "1": "irrigated"}),
    )
    parts = np.outer(X[:, 0] + wet, times), np.outer(slope * X[:, 1], times)
    histories = (
        History("Dose", times, sum(parts)),
        *(History(n, times, p) for n, p in zip("AB", parts, strict=True)),
    )
    columns = Column("Peak", sum(parts)[:, -1]), Column("Flux", X[:, 0] ** 2 + X[:, 1])
    roles = {c.name: "input" for c in inputs} | dict.fromkeys(("Peak", "Flux", "Dose", "A", "B"), "response")
    return Dataset(name, (*inputs, *columns), roles, histories=histories, contributors={"Dose": ("A", "B")})


@pytest.fixture(scope="module")
def study():
    designs = design("Old", 1), design("New", 2)
    limits = tuple(Response(each.name, "Peak", 6.0) for each in designs)
    return brought_up_to_date(Study(designs, (Analysis("Chaos", "pce"),), responses=limits))


def headings(study, **settings):
    (results,) = appendix(study, Report(chapters=("responses",), **settings)).sections
    return {each.title: each for each in results.blocks if isinstance(each, Section)}


def test_only_what_is_new_gets_a_chapter(study):
    found = headings(study)
    ranked = [
        title
        for title, each in found.items()
        if any("Sensitivity of" in f.caption for f in every([each], Figure))
    ]
    assert ranked == ["Peak in Old", "Flux in Old", "Peak in New"]
    assert "same as those of Flux in Old" in found["Flux in New"].blocks[0].text
    leaders = every([found["Contributors and intermediate results"]], Table)[0]
    assert [row[0] for row in leaders.rows] == ["A in Old", "B in Old", "A in New", "B in New"]
    assert len(headings(study, in_full=True, parts=("ranking",))) == 10


def test_a_contributor_with_a_limit_or_commentary_of_its_own_keeps_its_chapter(study):
    own = replace(study, responses=(*study.responses, Response("Old", "A", 1.0)))
    assert {"A in Old", "B in New"} < set(headings(own.with_commentary("New", "B", "Mine."), parts=()))


def test_no_two_captions_keys_or_tables_are_the_same(study):
    document = appendix(study, Report(parts=tuple(PARTS)))
    blocks = [each.block for each in entries(document) if isinstance(each.block, Table | Figure)]
    assert len({each.caption for each in blocks}) == len(writing.targets(document)) == len(blocks) > 50
    indices = [each.rows for each in blocks if each.caption.startswith("Sensitivity indices")]
    assert len(set(indices)) == len(indices) > 2


def test_in_percent_no_si_is_a_fraction(study):
    def fractions(percent):
        document = appendix(study, Report(percent=percent, parts=tuple(PARTS)))
        found = re.findall(r"\bSI (?:of (?:up to )?)?0\.\d+\b(?!%)", repr(document))
        found += [
            f
            for t in every(document.sections, Table)
            for f in t.fields
            if "SI" in f.heading + f.help and f.format == "index"
        ]
        panels = (panel for figure in every(document.sections, Figure) for panel in figure.panels)
        return found + [a for p in panels for a in (p.x, p.y) if a.label == "SI" and not a.percent]

    assert len(fractions(False)) > 20
    assert not fractions(True)


def test_the_table_of_inputs(study):
    kd, _, wet = inventory.inputs_table(study.datasets[0], np.arange(120), None).rows
    assert kd[:6] == ("K_{d}", "kd", "m^{3}/kg", "Soil", "epistemic", "Uniform")
    assert kd[7:] == pytest.approx([0, 0.05, 0.5, 0.95, 1], abs=0.01)
    assert wet[6] == "dry farm (75%); irrigated (25%)"


def test_too_many_realizations_are_not_listed(study, monkeypatch):
    monkeypatch.setattr(inventory, "MOST_CELLS", 900)
    table = inventory.realizations_table(study.datasets[0])
    assert not table.columns and "960 values are over the limit" in table.note


def test_the_users_own_is_in_every_format(study, qapp, tmp_path):
    added = DataFigure("Old", "histograms", ("kd",))
    passages = (
        Passage((Span("Scope"),), "heading"),
        Passage(
            (Span("See "), Span("it", target=added.key), Span(" #now", italic=True), Span(" <b>", bold=True))
        ),
        Passage((Span("=A1 of C_{0}"),), "numbered"),
        Passage((Span("Second"),), "numbered"),
    )
    own = replace(study, data_figures=(added,), figure_styles=(FigureStyle(added.key, caption="Our spread"),))
    report = Report(
        letter="C",
        chapters=("intro", *list(CHAPTERS)[:2]),
        own_chapters=(OwnChapter("intro", "Introduction", passages),),
        responses=(("Old", "Peak"),),
    )
    for suffix in ("pdf", "docx", "xlsx"):
        export(appendix(own, report), tmp_path / f"a.{suffix}")
    word, book = docx.Document(tmp_path / "a.docx"), openpyxl.load_workbook(tmp_path / "a.xlsx")
    for text in (
        " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages),
        "".join(node.text or "" for node in word.element.xpath("//w:t")),
        " ".join(str(value) for sheet in book for row in sheet.values for value in row if value),
    ):
        text = re.sub(r"[\s-]", "", text)
        wanted = "SeeFigureC2#now<b>", "=A1ofC0", "FigureC2.Ourspread", "“irrigated”", "m3/kg", "Scope"
        assert [each for each in wanted if each not in text] == [] and "_{" not in text
    mark = re.search(r"REF (_Ref\d+)", word.element.xml)[1]
    assert word.element.xpath(f"//w:p[w:bookmarkStart/@w:name='{mark}']")[0].text.endswith("Our spread")
    assert word.element.xpath("//w:r[w:rPr/w:vertAlign/@w:val='superscript']")[0].text == "3"
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} == {"s", "n"}
    assert book["Figures"]._charts[-1].y_axis.scaling.min == 0
    rows = list(book["Realizations of Old"].values)[3:]
    assert rows[0][:4] == ("Realization", "In use", "Kd (m3/kg)", "=1+1")
    assert [row[2] for row in rows[1:]] == X[:, 0].tolist()


def test_a_figure_that_would_leave_a_gap_waits_behind_text():
    def order(lines):
        blocks = Paragraph("A line\n" * lines), replace(CURVE, height=4), *[Paragraph("A line\n" * 15)] * 3
        listed = entries(Document("", (Section("Chapter", blocks),)))
        return list(paging.arranged(listed, paging.Room(468, 660, 10, 13, 0)))

    assert order(14) == order(40) == [0, 1, 2, 3, 4, 5]
    assert order(28) == [0, 1, 3, 2, 4, 5]


def test_a_chart_has_the_figures_range(qapp, tmp_path):
    panel = replace(CURVE.panels[0], x=Axis(range=(2, 5)))
    export(Document("", (Section("A", (replace(CURVE, panels=(panel,)),)),)), tmp_path / "a.xlsx")
    scaling = openpyxl.load_workbook(tmp_path / "a.xlsx")["Figures"]._charts[0].x_axis.scaling
    assert (scaling.min, scaling.max) == (2, 5)


def test_a_number_fits_its_column_in_a_fixed_width_font():
    table = Table("", (Field("Name"), *[Field("V", "count")] * 4), (("word " * 40, *[1234567] * 4),))
    (part,) = printing.parts(table, 300, any_font=True)
    assert 0.602 * part.size * len(part.rows[0][1]) <= min(part.widths[1:]) - 2 * printing.PADDING
