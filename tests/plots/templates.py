"""Word templates as organizations make them."""

import io
import zipfile

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Mm, Pt, RGBColor
from PIL import Image

from sa_desktop.report.writers import wordml


def picture(colour):
    Image.new("RGB", (400, 60), colour).save(stream := io.BytesIO(), "PNG")
    return stream


def template(cover=("{{title}}", "{{subtitle}}"), ending="section", margin=30):
    """A4 in green Georgia, with sample text. The cover ends in a "section" or a "page" break, or has none."""
    word = docx.Document()
    word.styles["Normal"].font.name, word.styles["Normal"].font.size = "Georgia", Pt(10)
    for name in ("Title", "Heading 1", "Heading 2", "Heading 3", "Caption"):
        word.styles[name].font.color.rgb = RGBColor(0x1B, 0x5E, 0x20)
    page = word.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(margin)
    if cover:
        word.add_picture(picture("#1B5E20"), width=Mm(150))
        word.add_paragraph("Basin Waste Authority").alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for place, text in enumerate(cover):
        line = word.add_paragraph(style="Subtitle" if place else "Title")
        for piece in (text[:1], text[1:4], text[4:]):  # as Word splits what is typed
            line.add_run(piece)
    if ending == "section":
        page = word.add_section()
    elif ending == "page":
        page.different_first_page_header_footer = True
        word.add_page_break()
    page.header.is_linked_to_previous = page.footer.is_linked_to_previous = False
    page.header.paragraphs[0].text = "Basin Waste Authority, {{ Number }}, {{date}}"
    page.footer.paragraphs[0].text = "Controlled copy, page "
    page.footer.paragraphs[0]._p.extend(wordml.elements(wordml.field("PAGE", "1")))
    if ending or not cover:
        word.add_heading("Sample heading")
        word.add_picture(picture("red"))
    word.save(stream := io.BytesIO())
    return stream.getvalue()


def edited(contents, *changes, without=()):
    """With each old text replaced by its new one in every part of the file."""
    with zipfile.ZipFile(io.BytesIO(contents)) as old, zipfile.ZipFile(made := io.BytesIO(), "w") as new:
        for name in set(old.namelist()) - set(without):
            part = old.read(name)
            for before, after in changes:
                part = part.replace(before.encode(), after.encode())
            new.writestr(name, part)
    return made.getvalue()
