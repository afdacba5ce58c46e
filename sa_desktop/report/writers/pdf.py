"""The PDF, typeset by a fixed Typst template. A user's text reaches it only as JSON data."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, Literal

from sa_desktop.blocks.document import Bullets, Document, Equation, Facts, Listing, Paragraph, Prose, Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table, first_sentence
from sa_desktop.blocks.text import Span, has_scripts, plain, spans
from sa_desktop.core.files import bundled
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.report.writers import paging, printing
from sa_desktop.report.writers.formats import Drawn, Page
from sa_desktop.report.writers.numbering import (
    Entry,
    entries,
    lead_ins,
    page_starts,
    printable,
    series,
    sheets,
)

# Latin, Greek, Cyrillic and the usual signs are in the bundled fonts. Finding the system's is slow.
BEYOND_OUR_FONTS = re.compile("[^\x00-\u052f\u1d00-\u22ff]")
ROOMS = {
    "Letter": paging.Room(printing.WIDTH, 662, 9.5, 13.4, 5),
    "A4": paging.Room(printing.WIDTH, 712, 9.5, 13.4, 5),
}


def write(document: Document, drawn: Drawn, progress: Progress = SILENT) -> bytes:
    progress(0, "Typesetting")
    return _compiled(document, drawn, "pdf")


def pictures(document: Document, drawn: Drawn, ppi: float, progress: Progress = SILENT) -> list[bytes]:
    """Each page of the PDF as a PNG file."""
    progress(0, "Typesetting")
    made = _compiled(document, drawn, "png", ppi)
    return made if isinstance(made, list) else [made]


def _compiled(
    document: Document, drawn: Drawn, format: Literal["pdf", "png"], ppi: float | None = None
) -> Any:
    import typst

    folder, figure_pages, listed = drawn.folder, iter(drawn.pages), entries(document)
    front = ("date", "signatures", "paper")
    order = list(paging.arranged(listed, ROOMS[document.paper]))
    data = (
        {name: getattr(document, name) for name in front}
        | {name: plain(getattr(document, name)) for name in ("title", "subtitle", "number", "organization")}
        | {
            "order": order,
            "letter": document.letter.strip(),
            "series": series(document),
            "logo": bool(document.logo),
            "blocks": [_described(entry, figure_pages) for entry in listed],
            "lead-ins": sorted(lead_ins(listed)),
            "starts": sorted(page_starts(listed) - {0}),
            "sheets": sorted(sheets(listed)),
        }
    )
    text = json.dumps(_printable(data), ensure_ascii=False)
    (folder / "document.json").write_text(text, "utf-8")
    (folder / "logo").write_bytes(document.logo)
    system = bool(BEYOND_OUR_FONTS.search(text))
    fonts = typst.Fonts(include_system_fonts=system, font_paths=[bundled("resources", "fonts")])
    try:
        return typst.compile(  # type: ignore[type-var]  # its stub wants the root in the source's type
            bundled("resources", "report.typ").read_bytes(),
            root=folder,
            font_paths=fonts,
            format=format,
            ppi=ppi,
        )
    except typst.TypstError as error:
        if document.logo and "image" in error.message:
            raise unreadable_logo() from error
        raise


def unreadable_logo() -> Refusal:
    return Refusal(
        "bad-logo", "The logo could not be read.", "Choose a PNG or JPEG file, or remove the logo."
    )


def _described(entry: Entry, pages: Iterator[Page]) -> dict[str, Any]:
    block = entry.block
    described: dict[str, Any] = {"kind": type(block).__name__, "number": entry.number}
    if isinstance(block, Table | Figure):
        described |= {"caption": _rich(block.caption), "title": _rich(first_sentence(block.caption))}
    match block:
        case Section():
            return described | {"title": _rich(block.title), "level": len(entry.headings)}
        case Table():
            parts = [
                vars(part) | {"headings": _rich(part.headings), "rows": _rich(part.rows), "whole": part.whole}
                for part in printing.parts(block)
            ]
            return described | {"parts": parts, "note": _rich(printing.note(block))}
        case Figure():
            return described | {"page": next(pages), "alt": plain(block.caption)}
        case Notice():
            return described | {"text": _rich(str(block)), "level": block.level, "word": block.word}
        case Paragraph():
            return described | {"lead": _rich(block.lead), "texts": _rich(re.split(r"\n\s*\n", block.text))}
        case Prose():
            return described | {"kind": "Paragraph", "lead": "", "texts": [_runs(block.spans)]}
        case Bullets():
            return described | {"items": _rich(block.items), "numbered": False}
        case Listing():
            items = list(map(_runs, block.items))
            return described | {"kind": "Bullets", "items": items, "numbered": block.numbered}
        case Facts():
            return described | {"pairs": _rich(block.pairs)}
        case Equation():
            return described | asdict(block)


def _rich(texts: str | Sequence[Any]) -> Any:
    """A text with subscripts or superscripts becomes a list of runs."""
    if isinstance(texts, str):
        return _runs([Span(texts)]) if has_scripts(texts) else texts
    return list(map(_rich, texts))


def _runs(whole: Sequence[Span]) -> list[dict[str, Any]]:
    return [asdict(run) for span in whole for run in spans(span)]


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(each) for each in value]
    return printable(value) if isinstance(value, str) else value
