"""The tables that the wizard has on its list, and reading their previews."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables import loading
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.request import Request


@dataclass(frozen=True, eq=False)
class Entry:
    """A file or, once its sheets are `listed`, one of them."""

    request: Request
    used: bool = True
    listed: bool = False
    preview: loading.Preview | None = None
    problem: Notice | None = None

    @property
    def seen(self) -> bool:
        return bool(self.preview or self.problem)

    @property
    def needs_attention(self) -> bool:
        return bool(self.problem or (self.preview and self.preview.questions))

    def corrected(self, setting: str, value: Any) -> "Entry":
        return replace(self.unseen(), request=replace(self.request, **{setting: value}))

    def unseen(self) -> "Entry":
        return replace(self, preview=None, problem=None)


def entries_of(dataset: Dataset, swaps: Mapping[str, Path]) -> list[Entry]:
    """The data set's own tables, with other files in the place of some."""
    entries = []
    for source in dataset.sources:
        request = source.request or Request(source.path, sheet=source.sheet)
        if source.path in swaps:  # a new export may be longer
            request = replace(request, path=str(swaps[source.path]), text="", last_cell="auto")
        entries.append(Entry(request))
    return entries


def look_at(entry: Entry, others: Sequence[Request]) -> list[Entry]:
    """What takes the entry's place: itself with its preview, or at first one entry for each of its sheets."""
    request = entry.request
    try:
        if not entry.listed and request.path and (sheets := loading.sheets(request.path)):
            return _sheets(request, sheets, {other.sheet for other in others if other.path == request.path})
        if not entry.listed:
            request = replace(request, sheet="")
        preview = loading.preview(request)
        return [Entry(request, entry.used, True, preview, preview.problem)]
    except Refusal as refusal:
        return [replace(entry, problem=refusal.notice)]


def _sheets(request: Request, sheets: Sequence[str], taken: set[str]) -> list[Entry]:
    used = (request.sheet,) if request.sheet in sheets else loading.table_sheets(request.path)
    return [
        Entry(replace(request if sheet in used else Request(request.path), sheet=sheet), sheet in used, True)
        for sheet in sheets
        if sheet not in taken
    ]
