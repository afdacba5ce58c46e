"""Any method's ranking as a table and as bars."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Paragraph
from sa_desktop.blocks.figures import Axis, Bars, Figure, Mark, Panel
from sa_desktop.blocks.tables import Cell, Field, Table, formatted
from sa_desktop.core.results import Ranking, Result
from sa_desktop.views.display import Display
from sa_desktop.views.wording import counted, percent, subject

INDISTINCT = "not distinguishable from zero"
RANKING = "Ranking of the inputs"
MOST_BARS = 30
FEWEST_BARS, SHORTEST_BAR = 6, 0.005  # after the first few, a smaller SI is counted with all the others


def entry_title(result: Result, name: str) -> str:
    """What a reader calls an input or a group. A group that the program found is named by its members."""
    members = result.ranking.members.get(name)
    if members is None or name in result.sample.groups:
        return result.sample.title(name)
    titles = [result.sample.title(member) for member in members.names]
    return " + ".join(titles if len(titles) <= 3 else [*titles[:2], f"{len(titles) - 2} others"])


def leaders(result: Result, threshold: float) -> tuple[str, ...]:
    """The ranked entries whose SI reaches the threshold. Where the method has no SI, all that are ranked."""
    ranking = result.ranking
    if ranking.by != "si":
        return ranking.significant
    return tuple(
        n for n, si in zip(ranking.significant, ranking.values["si"], strict=False) if si >= threshold
    )


def inputs_of(result: Result, name: str, threshold: float = 0.0) -> tuple[str, ...]:
    """An input itself, or a group's first member and those whose Shapley share reaches the threshold."""
    if (members := result.ranking.members.get(name)) is None:
        return (name,)
    shares = members.values.get("shapley", np.zeros(len(members.names)))
    return tuple(n for j, n in enumerate(members.names) if j == 0 or not threshold or shares[j] >= threshold)


def leading_inputs(result: Result, most: int, threshold: float) -> tuple[str, ...]:
    """Columns of the data, for plots of the realizations. There is one if anything is ranked."""
    entries = leaders(result, threshold)[:most] or result.ranking.significant[:1]
    return tuple(name for entry in entries for name in inputs_of(result, entry, threshold))[:most]


def unexplained(result: Result) -> float | None:
    """The share of the variance that the method's fit leaves, where it has one."""
    return None if result.r2 is None else float(np.clip(1 - result.r2, 0, 1))


def ranking_table(
    result: Result,
    display: Display,
    keys: Sequence[str],
    unprinted: Sequence[str] = (),
    caption: str = RANKING,
    note: str = "",
) -> Table:
    """Every input, each group followed by its members. Paper has only those that are ranked, and lacks
    the columns in `unprinted`. Keys that the result does not have are passed over."""
    ranking, sample = result.ranking, result.sample
    keys = [key for key in keys if key in ranking.values]
    ranked, left_out = len(ranking.significant), set(sample.left_out)
    rows: list[tuple[Cell, ...]] = []
    names: list[str] = []
    printed, length = 0, _length(ranking, display)
    for place, (name, cells) in enumerate(zip(ranking.names, _cells(ranking, keys), strict=True), 1):
        members = ranking.members.get(name)
        remark = "left out" if name in left_out else INDISTINCT if place > ranked else ""
        remark = remark or (f"group of {len(members.names)}" if members else "")
        rows.append((place if place <= ranked else None, entry_title(result, name), *cells, remark, name))
        names.append(name)
        if members:
            for member, own in zip(members.names, _cells(members, keys), strict=True):
                rows.append((None, f"›\u00a0{sample.title(member)}", *own, f"member of {name}", member))
            names += members.names
        if place <= length:
            printed = len(rows)
    fields = (
        Field("Rank", "count", f"An input that is {INDISTINCT} has no rank."),
        Field("Input", "text", "An uncertain input, or a group of inputs with its members below it."),
        *(replace(display.statistic(key), printed=key not in unprinted) for key in keys),
        Field("Remark", "text", "Why an entry has no rank of its own.", printed=False),
        Field("Name in the data", "text", "The column's header in the imported file.", printed=False),
    )
    notes = " ".join(filter(None, (*_notes(result, grouped=printed > length), note)))
    return Table(
        f"{caption} for {subject(result)}",
        fields,
        tuple(rows),
        notes,
        printed,
        tuple(names),
        key=("ranking-table",),
    )


def ranking_bars(result: Result, display: Display) -> Figure | Paragraph:
    """The headline statistic of the ranked entries. Bars of SI end with all the rest, so they sum to one."""
    ranking = result.ranking
    visible = max(len(leaders(result, SHORTEST_BAR)), FEWEST_BARS)
    names = ranking.significant[: min(_length(ranking, display), visible, MOST_BARS)]
    if not names:
        return Paragraph(f"For {subject(result)}, no input's influence is distinguishable from zero.")
    field, values = display.statistic(ranking.by), ranking.values[ranking.by].astype(float)
    low, high = (ranking.values.get(f"{ranking.by}_{end}") for end in ("low", "high"))
    shown = slice(len(names))

    def bars(start: int, heights: Sequence[float]) -> Bars:
        texts = tuple(formatted(height, field.format) for height in heights)
        return Bars(
            start + np.arange(len(heights), dtype=float), np.array(heights), horizontal=True, texts=texts
        )

    leading = replace(bars(0, values[shown].tolist()), inputs=names)
    if low is not None and high is not None:
        leading = replace(leading, low=low[shown], high=high[shown])
    marks: list[Mark] = [leading]
    rest: dict[str, float] = {}
    if ranking.by == "si" and (left := unexplained(result)) is not None:
        if (others := float(np.nansum(values[len(names) :]))) >= 0.0005:
            rest["All other inputs"] = others
        rest["Unexplained"] = left
        marks.append(replace(bars(len(names), list(rest.values())), colour="muted"))
    labels = (*(entry_title(result, name) for name in names), *rest)
    whiskers = ", with 95% intervals" if leading.low is not None else ""
    return Figure(
        f"{field.heading} of the leading inputs for {subject(result)}{whiskers}",
        (
            Panel(
                tuple(marks), Axis(field.heading, percent=field.format == "percent"), Axis(categories=labels)
            ),
        ),
        height=0.9 + 0.23 * len(labels),
        key=("ranking-bars",),
    )


def _length(ranking: Ranking, display: Display) -> int:
    """How many entries are printed: the ranked ones, less those whose SI would read 0.000."""
    legible = int((ranking.values["si"] >= 0.0005).sum()) if ranking.by == "si" else len(ranking.names)
    return min(len(ranking.significant), display.table_rows, max(legible, 1))


def _cells(ranking: Ranking, keys: Sequence[str]) -> list[tuple[Cell, ...]]:
    missing = [None] * len(ranking.names)
    columns = [ranking.values[key].tolist() if key in ranking.values else missing for key in keys]
    return list(zip(*columns, strict=True)) if columns else [()] * len(missing)


def _notes(result: Result, grouped: bool) -> list[str]:
    ranking, notes = result.ranking, []
    unranked = ranking.names[len(ranking.significant) :]
    inputs = sum(len(ranking.members[name].names) if name in ranking.members else 1 for name in unranked)
    if (left := unexplained(result)) is not None:
        notes.append(f"R² is {result.r2:z.3f}, which leaves {percent(left)} of the variance unexplained.")
    if indistinct := inputs - len(result.sample.left_out):
        verb = "is" if indistinct == 1 else "are"
        notes.append(f"{counted(indistinct, 'input')} {verb} {INDISTINCT} and {verb} not ranked.")
    if grouped:
        notes.append("An input marked › is a member of the group above it.")
    return notes
