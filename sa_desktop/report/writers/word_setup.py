"""A Word file's styles, numbering, settings and properties, alone or added to those of a template."""

import re
from datetime import UTC, datetime
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.parts.numbering import NumberingPart

from sa_desktop.blocks.text import plain
from sa_desktop.core.files import bundled
from sa_desktop.report.writers.numbering import printable
from sa_desktop.report.writers.wordml import TWIPS, elements, escaped

ACCENT, TEXT_WIDTH = "17406F", "9360"  # as they stand in word-styles.xml
PROGRAM = "SA Desktop"
NUMBERED_LEVELS = 3
HEADING_INDENTS = (850, 1000, 1150)  # twentieths of a point: room for C.5.10.1 in a wide font
SINGLE_LINE = 1.17  # ems, in the usual fonts


def add_numbering(word: Any, letter: str) -> tuple[int, int]:
    """Gives the ids of the headings' numbers and of the bullet."""

    def heading(depth: int) -> str:
        text = ".".join(filter(None, (letter, *(f"%{n + 1}" for n in range(depth + 1)))))
        return _level(depth, "decimal", text, *[HEADING_INDENTS[depth]] * 2)

    headings = "".join(map(heading, range(NUMBERED_LEVELS)))
    return _add_list(word, headings), _add_list(word, _level(0, "bullet", "•", 360, 240))


def add_numbered_list(word: Any) -> int:
    """Gives the id of one that starts at 1."""
    return _add_list(word, _level(0, "decimal", "%1.", 440, 320))


def _level(depth: int, format: str, text: str, indent: int, hanging: int) -> str:
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>'
        f'<w:lvlText w:val="{escaped(text)}"/>'
        f'<w:pPr><w:ind w:left="{indent}" w:hanging="{hanging}"/></w:pPr></w:lvl>'
    )


def _add_list(word: Any, levels: str) -> int:
    numbering = _numbering(word)
    n = 1 + max(map(int, numbering.xpath("*/@w:abstractNumId | */@w:numId")), default=0)
    abstract, concrete = elements(
        f'<w:abstractNum w:abstractNumId="{n}">{levels}</w:abstractNum>'
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>'
    )
    numbering.insert_element_before(abstract, "w:num", "w:numIdMacAtCleanup")
    numbering.insert_element_before(concrete, "w:numIdMacAtCleanup")
    return n


def body_type(word: Any) -> tuple[float, float, float]:
    """The size, the height of a line and the space between paragraphs of plain text, in points."""

    def setting(path: str, usual: int) -> float:
        places = "w:style[@w:type='paragraph' and @w:default='1']", "w:docDefaults/*"
        found = (value for place in places for value in word.styles.element.xpath(f"{place}/{path}"))
        return next((int(value) for value in found if value.isdigit()), usual)

    size, lines = setting("w:rPr/w:sz/@w:val", 20) / 2, setting("w:pPr/w:spacing/@w:line", 240) / 240
    return size, SINGLE_LINE * size * lines, setting("w:pPr/w:spacing/@w:after", 0) / TWIPS


def _numbering(word: Any) -> Any:
    if all(each.reltype != RELATIONSHIP_TYPE.NUMBERING for each in word.part.rels.values()):
        empty, name = parse_xml(f"<w:numbering {nsdecls('w')}/>"), PackURI("/word/numbering.xml")
        part = NumberingPart(name, CONTENT_TYPE.WML_NUMBERING, empty, word.part.package)
        word.part.relate_to(part, RELATIONSHIP_TYPE.NUMBERING)
    return word.part.numbering_part.element


def add_styles(word: Any, width: float, lists: tuple[int, int]) -> dict[str, str]:
    """Adds those that the file lacks, in its headings' colour, and gives its id for each of ours.

    Styles are matched by name: a German Word gives "heading 1" the id "berschrift1".
    """
    styles = word.styles.element
    known = {(style.name_val or "").casefold(): style for style in styles.style_lst}
    heading = known.get("heading 1")
    colour = ACCENT if heading is None else [*heading.xpath("w:rPr/w:color/@w:val"), "auto"][0]
    xml = bundled("resources", "word-styles.xml").read_text("utf-8")
    ours = parse_xml(xml.replace(ACCENT, colour).replace(TEXT_WIDTH, str(round(width * TWIPS))).encode())
    if not len(styles):
        styles.append(ours.find(qn("w:docDefaults")))
    taken, ids, added = {style.styleId for style in styles.style_lst}, {}, []
    for style in ours.style_lst:
        own, theirs = style.styleId, known.get(style.name_val.casefold())
        if theirs is not None and theirs.get(qn("w:type")) == style.get(qn("w:type")):
            ids[own] = theirs.styleId
            continue
        if theirs is not None:
            style.name_val = f"{style.name_val} ({PROGRAM})"
        ids[own] = style.styleId = f"{own}SA" if own in taken else own
        added.append(style)
    for style in added:
        for link in style.xpath("w:basedOn | w:next"):
            link.set(qn("w:val"), ids[link.get(qn("w:val"))])
        for number in style.xpath("w:pPr/w:numPr/w:numId"):
            number.val = lists[number.val - 1]
        styles.append(style)
    return ids


def restyled(xml: str, ids: dict[str, str]) -> str:
    return re.sub(r'(<w:(?:p|r|tbl)Style w:val=")(\w+)', lambda m: m[1] + escaped(ids[m[2]]), xml)


def set_settings(word: Any) -> None:
    """Keeps those that shape the page, and drops others, such as protection and tracked changes."""
    settings = word.settings.element

    def kept(*names: str) -> list[Any]:
        return [each for name in names for each in settings.findall(qn(f"w:{name}"))]

    update, mode = elements(
        '<w:updateFields w:val="true"/><w:compat><w:compatSetting w:name="compatibilityMode" '
        'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
    )
    settings[:] = [
        *kept(
            "embedTrueTypeFonts", "mirrorMargins", "defaultTabStop", "autoHyphenation", "evenAndOddHeaders"
        ),
        update,
        *kept("footnotePr", "endnotePr"),
        mode,
        *kept("themeFontLang", "clrSchemeMapping"),
    ]
    word.part.part_related_by(RELATIONSHIP_TYPE.SETTINGS).rels.clear()


def set_properties(word: Any, title: str, author: str) -> None:
    """Replaces the dates, names, thumbnail and application of the file that this one started from."""
    package = word.part.package
    for key, relation in list(package.rels.items()):
        if relation.reltype in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES):
            del package.rels[key]
    space = "http://schemas.openxmlformats.org/officeDocument/2006/extended-properties"
    xml = f'<Properties xmlns="{space}"><Application>{PROGRAM}</Application></Properties>'
    part = Part(PackURI("/docProps/app.xml"), CONTENT_TYPE.OFC_EXTENDED_PROPERTIES, xml.encode(), package)
    package.relate_to(part, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)
    about = word.core_properties
    about._element[:] = []
    about.title, about.author = printable(plain(title))[:255], printable(author)[:255]
    about.created = about.modified = datetime.now(UTC)
    about.revision = 1
