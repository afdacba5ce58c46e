"""One response in two scenarios or revisions: which inputs rose or fell beyond their intervals."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Bars, Figure, Panel
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.views.assessment.phrases import estimate_fields
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import entry_title, unexplained
from sa_desktop.views.wording import listed, subject

ROSE, FELL, UNCHANGED = "rose", "fell", "within intervals"
NEW, REMOVED, REGROUPED = "new", "removed", "grouped differently"
MOST_BARS = 8


@dataclass(frozen=True)
class Estimate:
    si: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    title: str
    earlier: Estimate | None
    later: Estimate | None
    kind: str

    @property
    def size(self) -> float:
        return max(each.si for each in (self.earlier, self.later) if each)


def blocks(
    earlier: Result, later: Result, display: Display, names: tuple[str, str] = ("Earlier", "Later")
) -> tuple[Block, ...]:
    """`names` are those of the two data sets."""
    title = later.sample.response.title
    if not all("si_low" in result.ranking.values for result in (earlier, later)):
        text = f"The rankings for {title} cannot be compared, since this method gives no intervals on SI."
        return (Notice("no-intervals", text, "Use an emulator method, such as the default.", "warning"),)
    if (pair := on_one_scale(earlier, later)) is None:
        scales = " against ".join(str(result.sample.scale) for result in (earlier, later))
        text = f"The rankings for {title} cannot be compared: {scales}."
        return (Notice("scales-differ", text, "Give both the same scale, floor and limit.", "warning"),)
    opening: list[Block] = []
    if earlier.scale == later.scale == "log" and pair[0].scale != "log":
        text = f"The log results for {title} have different floors, so the raw results are compared."
        opening.append(Notice("floors-differ", text, "Give both the same floor to compare logs.", "warning"))
    earlier, later = pair
    found = changes(earlier, later)
    opening.append(Paragraph(_sentences(earlier, later, found, names, display), "Changes in SI."))
    if not found:
        return tuple(opening)
    return *opening, _figure(later, found[:MOST_BARS], names, display), _table(later, found, names, display)


def on_one_scale(earlier: Result, later: Result) -> tuple[Result, Result] | None:
    """The two on a scale that they share, floor and all; the later one's leading scale if it can be."""
    pairs = ((old, new) for new in (later, later.also) for old in (earlier, earlier.also) if old and new)
    return next((p for p in pairs if astuple(p[0].sample.scale) == astuple(p[1].sample.scale)), None)


def changes(earlier: Result, later: Result) -> list[Change]:
    """For the entries that either ranks: those that rose or fell first, then by SI."""
    before, after = _entries(earlier), _entries(later)
    found = []
    for inputs in {**after, **before}:
        old, new = before.get(inputs), after.get(inputs)
        places = [(r, place) for r, place in ((later, new), (earlier, old)) if place is not None]
        if not any(result.ranking.values["significant"][place] for result, place in places):
            continue
        was, now = _estimate(earlier, old), _estimate(later, new)
        if was and now:
            kind = ROSE if now.low > was.high else FELL if now.high < was.low else UNCHANGED
        elif any(inputs & other for other in (after if was else before)):
            kind = REGROUPED
        else:
            kind = REMOVED if was else NEW
        result, place = places[0]
        found.append(Change(entry_title(result, result.ranking.names[place]), was, now, kind))
    return sorted(found, key=lambda change: (change.kind not in (ROSE, FELL), -change.size))


def _entries(result: Result) -> dict[frozenset[str], int]:
    """Each entry's place, by the inputs in it, since a group's name may differ."""
    members = result.ranking.members
    return {
        frozenset(members[name].names if name in members else (name,)): place
        for place, name in enumerate(result.ranking.names)
    }


def _estimate(result: Result, place: int | None) -> Estimate | None:
    """An input that is not ranked may hold anything up to the noise floor, or all that is unexplained."""
    if place is None:
        return None
    values = result.ranking.values
    si, low, high = (float(values[key][place]) for key in ("si", "si_low", "si_high"))
    if values["significant"][place]:
        return Estimate(si, low, high)
    floor = getattr(result.findings.detail, "noise_floor", 0.0)
    return Estimate(si, 0.0, max(high, floor, unexplained(result) or 0))


def _sentences(
    earlier: Result, later: Result, found: list[Change], names: tuple[str, str], display: Display
) -> str:
    parts = []
    for kind in (ROSE, FELL):
        moves = [
            f"{c.title} ({display.si(c.earlier.si)} to {display.si(c.later.si)})"
            for c in found
            if c.kind == kind and c.earlier and c.later
        ]
        if moves:
            parts.append(f"The SI {kind} beyond its intervals for {listed(moves, 3)}.")
    if not parts:
        none = "No input's SI rose or fell beyond its intervals."
        parts.append(none if found else "Neither data set has a ranked input to compare.")
    for kind, words in (
        (NEW, f"Only in {names[1]}"),
        (REMOVED, f"Only in {names[0]}"),
        (REGROUPED, "Grouped differently, and so not compared"),
    ):
        if titles := [change.title for change in found if change.kind == kind]:
            parts.append(f"{words}: {listed(titles, 3)}.")
    if earlier.r2 is not None and later.r2 is not None:
        parts.append(f"Both are on the {later.scale} scale, with R² {earlier.r2:z.3f} and {later.r2:z.3f}.")
    return " ".join(parts)


def _figure(result: Result, found: list[Change], names: tuple[str, str], display: Display) -> Figure:
    def bars(estimates: list[Estimate | None], shift: float) -> Bars:
        known = [(place + shift, *astuple(each)) for place, each in enumerate(estimates) if each]
        places, si, low, high = np.array(known).reshape(-1, 4).T
        return Bars(places, si, horizontal=True, width=0.36, low=low, high=high)

    marks = (
        replace(bars([change.earlier for change in found], -0.19), colour="muted", name=names[0]),
        replace(bars([change.later for change in found], 0.19), name=names[1]),
    )
    panel = Panel(
        marks, Axis("SI", percent=display.percent), Axis(categories=tuple(change.title for change in found))
    )
    caption = f"SI in {names[0]} and {names[1]} for {subject(result)}, with 95% intervals"
    return Figure(caption, (panel,), height=1.0 + 0.3 * len(found), key=("shifts",))


def _table(result: Result, found: list[Change], names: tuple[str, str], display: Display) -> Table:
    fields = [Field("Input")]
    for name in names:
        fields += estimate_fields(name, display.si_format, f"The SI in {name}.")
    fields.append(Field("Change", help="An SI rose or fell where its two intervals do not overlap."))
    rows = tuple(
        (c.title, *(v for e in (c.earlier, c.later) for v in (astuple(e) if e else (None,) * 3)), c.kind)
        for c in found
    )
    moved = sum(change.kind in (ROSE, FELL) for change in found)
    note = "Low and high bound the 95% interval on each SI. Inputs that neither ranks are not listed."
    caption = f"Changes in SI from {names[0]} to {names[1]} for {subject(result)}"
    return Table(
        caption,
        tuple(fields),
        rows,
        note,
        min(len(rows), display.table_rows, max(moved, MOST_BARS)),
        key=("shifts-table",),
    )
