"""The chain from the inputs, through intermediate results, to a later result."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Colour, Figure, Labels, Line, Mark, Panel, Points
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.results import Result
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import entry_title, leaders, ranking_table
from sa_desktop.views.sentences import brief

MOST_LINKS = 5  # into each result
WIDEST = 12.0


@dataclass(frozen=True)
class Link:
    """`strength` is the headline statistic of the entry `source` in the ranking for `target`."""

    source: str
    target: str
    strength: float


def barrier_blocks(later: Result, middle: Mapping[str, Result], display: Display) -> Iterator[Block]:
    """`later` has the intermediate results among its inputs, and `middle` has their own results, by name."""
    said = [notice.text for notice in later.sample.notices if notice.code == "intermediates"]
    yield Paragraph(" ".join([*said, brief(later, display)]), "Barriers.")
    into_end, into_middle = links(later, middle, display)
    if into_end and into_middle and later.ranking.by == "si":
        yield _diagram(
            later,
            into_end,
            into_middle,
            {_entry_of(later, name) for name in middle if name in later.sample.names},
            display,
        )
    by, caption = later.ranking.by, "Ranking of intermediate results and remaining inputs"
    yield ranking_table(later, display, (by, f"{by}_low", f"{by}_high"), caption=caption)
    if into_middle:
        fields = Field("Intermediate result"), Field("Input"), display.statistic(by)
        rows = tuple((link.target, link.source, link.strength) for link in into_middle)
        yield Table(
            f"Leading inputs of the intermediate results for {later.sample.response.title}",
            fields,
            rows,
            key=("barriers-barrier-table",),
        )


def links(later: Result, middle: Mapping[str, Result], display: Display) -> tuple[list[Link], list[Link]]:
    """Those into the later result, and those into the intermediate ones."""

    def into(result: Result, target: str, always: Collection[str] = ()) -> list[Link]:
        leading = leaders(result, display.threshold)[:MOST_LINKS]
        names = [n for n in result.ranking.significant if n in leading or entry_title(result, n) in always]
        return [Link(entry_title(result, n), target, result.ranking[n][result.ranking.by]) for n in names]

    known = {name: result for name, result in middle.items() if name in later.sample.names}
    before = [link for name, result in known.items() for link in into(result, later.sample.title(name))]
    return into(later, later.sample.response.title, [_entry_of(later, name)[1] for name in known]), before


def _entry_of(later: Result, name: str) -> tuple[str, str]:
    """An intermediate result's title, and that of its entry: a group, if it moves with others."""
    group = next((group for group, members in later.ranking.members.items() if name in members.names), name)
    return later.sample.title(name), entry_title(later, group)


def _diagram(
    later: Result,
    into_end: list[Link],
    into_middle: list[Link],
    entries: set[tuple[str, str]],
    display: Display,
) -> Figure:
    entry = dict(sorted(entries))
    into_middle = [replace(link, target=entry[link.target]) for link in into_middle]
    strength = {link.source: link.strength for link in into_end}
    middle = sorted(dict.fromkeys(entry.values()), key=lambda title: -strength.get(title, 0))
    into_middle.sort(key=lambda link: middle.index(link.target))
    direct = [link for link in into_end if link.source not in middle]
    inputs = list(dict.fromkeys(link.source for link in (*into_middle, *direct)))
    behind = max(len({link.source for link in into_middle}), len(middle))
    rows = max(len(inputs), behind + len(direct) if behind > len(inputs) - len(direct) else 0, 2)
    start = {title: float(row) for row, title in enumerate(inputs)}
    half = {title: (k + 0.5) * behind / len(middle) - 0.5 for k, title in enumerate(middle)}
    end, along = (rows - 1) / 2, np.linspace(0, 1, 25)

    def band(x: float, y: float, to: float, size: float, colour: Colour, straight: bool = False) -> Line:
        xs, ys = x + along, y + (to - y) * along**2 * (3 - 2 * along)
        xs, ys = (np.append(0, xs), np.append(y, ys)) if straight else (xs, ys)
        return Line(xs, ys, colour, width=max(WIDEST * size, 0.8), opacity=0.55, readable=False)

    marks: list[Mark] = [band(1, start[each.source], end, each.strength, "muted", True) for each in direct]
    marks += [
        band(0, start[e.source], half[e.target], e.strength, middle.index(e.target)) for e in into_middle
    ]
    marks += [
        band(1, half[title], end, strength[title], k) for k, title in enumerate(middle) if title in strength
    ]
    x, y = np.array([*((1, place) for place in half.values()), (2, end)], float).T
    texts = (
        *(t + (f", SI {display.si(strength[t])}" if t in strength else "") for t in middle),
        later.sample.response.title,
    )
    marks.append(
        Points(
            np.zeros(len(inputs)), np.array([*start.values()]), "ink", size=6, opacity=1, labels=tuple(inputs)
        )
    )
    marks += [Points(x, y, "ink", size=11, opacity=1, labels=texts), Labels(x, y, texts)]
    up = Axis(categories=(*inputs, *[""] * (rows - len(inputs))))
    caption = (
        f"The chain from the inputs to {later.sample.response.title}. A line's width is the SI of what is "
        "on its left for what is on its right, and weak links are not drawn. Grey lines pass no intermediate "
        "result."
    )
    return Figure(
        caption,
        (Panel(tuple(marks), Axis(range=(-0.05, 2.75), hidden=True), up),),
        height=0.8 + 0.32 * rows,
        key=("barriers-diagram",),
    )
