import io
import re
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import docx
import openpyxl
import pytest
from docx.shared import Mm

from sa_desktop.core.notices import Refusal
from sa_desktop.plots.export import export
from sa_desktop.report.writers.word_template import read_template
from tests.plots.specimens import DOCUMENT
from tests.plots.templates import edited, template

pytestmark = pytest.mark.usefixtures("qapp")

TITLE = DOCUMENT.title


@pytest.fixture
def written(tmp_path):
    def write(contents, **changes):
        export(replace(DOCUMENT, template=contents, **changes), tmp_path / "a.docx")
        return docx.Document(tmp_path / "a.docx")

    return write


def texts(word):
    return [each.text for each in word.paragraphs if each.text]


def page_breaks_before(word, text):
    xml = word.element.xml.partition(f">{text}<")[0]
    return len(re.findall('<w:pageBreakBefore|<w:sectPr|w:type="page"', xml))


@pytest.mark.parametrize("ending", ["section", "page", ""])
def test_the_export_takes_on_the_cover_styles_header_footer_and_page(written, ending):
    word = written(template(ending=ending), number="R&D <7>", date="May", subtitle="Cell 4")
    assert texts(word)[:5] == ["Basin Waste Authority", TITLE, "Cell 4", "Signatures", "Contents"]
    assert [page_breaks_before(word, text) for text in ("Signatures", "Contents")] == [1, 2]
    page = word.sections[-1]
    assert page.header.paragraphs[0].text == "Basin Waste Authority, R&D <7>, May"
    assert page.footer.paragraphs[0].text.startswith("Controlled copy")
    heading = next(each for each in word.paragraphs if each.text == "Results")
    assert (heading.style.name, str(heading.style.font.color.rgb)) == ("Heading 1", "1B5E20")
    assert sum(column.width for column in word.tables[-1].columns) == pytest.approx(Mm(150), rel=0.01)
    assert max(shape.width for shape in word.inline_shapes) < Mm(150.1)
    assert "Sample heading" not in texts(word)
    assert sum("image" in each.reltype for each in word.part.rels.values()) == 3  # the cover's, two figures


@pytest.mark.parametrize(
    ("cover", "ending", "before"), [(("Annual report",), "page", 1), ((), "", 0)], ids=["fixed", "none"]
)
def test_the_title_page_is_kept_where_no_cover_has_the_title(written, cover, ending, before):
    word = written(template(cover, ending))
    assert TITLE in texts(word) and "Sample heading" not in texts(word)
    assert page_breaks_before(word, "Contents") == before + 1
    assert word.tables[0].cell(1, 0).text == "Prepared by"


def test_a_draft_is_marked_on_a_cover_that_has_no_place_for_the_subtitle(written):
    word = written(template(("{{title}}", "By {{prepared}} for {{client}}")), subtitle="Draft")
    assert texts(word)[1:4] == [f"{TITLE} – Draft", "By =Name for {{client}}", "Contents"]


def test_a_dotx_from_a_german_word_without_lists_is_used(written):
    link = re.search(rb"<Relationship [^>]*numbering[^>]*>", edited(template()))[0].decode()
    changes = ("document.main+xml", "template.main+xml"), ('"Heading1"', '"berschrift1"'), (link, "")
    word = written(edited(template(), *changes, without=["word/numbering.xml"]))
    assert next(each for each in word.paragraphs if each.text == "Results").style.style_id == "berschrift1"
    ids = [style.style_id for style in word.styles]
    assert set(re.findall(r'<w:[prtbl]+Style w:val="(\w+)"', word.element.xml)) <= set(ids)
    assert len(ids) == len(set(ids)) and "C.%1" in word.part.numbering_part.element.xml


def test_a_cover_from_words_gallery_is_kept_in_its_content_control(written):
    control = ("<w:body>", "<w:body><w:sdt><w:sdtContent>")
    end = '<w:br w:type="page"/></w:r></w:p>'
    word = written(edited(template(ending="page"), control, (end, f"{end}</w:sdtContent></w:sdt>")))
    assert TITLE in [text.text for text in word.element.xpath("//w:sdt//w:t")]
    assert texts(word)[0] == "Signatures" and page_breaks_before(word, "Signatures") == 1


def workbook():
    openpyxl.Workbook().save(stream := io.BytesIO())
    return stream.getvalue()


MACROS = "openxmlformats-officedocument.wordprocessingml.document.main", "ms-word.document.macroEnabled.main"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "not a .docx"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        (lambda: template()[:5000], "damaged"),
        (workbook, "not a .docx"),
        (lambda: edited(template(), ("</w:body>", "")), "damaged"),
        (lambda: edited(template(), MACROS), "macros"),
        (lambda: template(margin=70), "margins"),
        (lambda: bytes(21 * 2**20), "larger than 20 MB"),
    ],
)
def test_a_file_that_is_no_usable_template_is_refused_with_the_cause(tmp_path, make, cause):
    (path := tmp_path / "house.docx").write_bytes(make())
    with pytest.raises(Refusal, match=f"house.docx cannot be used as a Word template: .*{cause}"):
        read_template(path)


@pytest.mark.parametrize("templated", [False, True])
def test_the_file_is_dated_now_and_names_this_program(written, tmp_path, templated):
    about = written(template() if templated else b"").core_properties
    for moment in (about.created, about.modified):
        assert abs(moment.replace(tzinfo=UTC) - datetime.now(UTC)) < timedelta(minutes=5)
    with zipfile.ZipFile(tmp_path / "a.docx") as archive:
        assert not any("thumbnail" in name for name in archive.namelist())
        assert b"<Application>SA Desktop<" in archive.read("docProps/app.xml")
        assert b"python-docx" not in archive.read("docProps/core.xml")
