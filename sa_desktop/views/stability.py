"""Whether there were enough realizations: the indices from part of them, and from each replicate."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from sa_desktop.blocks.document import Block, Bullets, Equation, Paragraph
from sa_desktop.blocks.figures import Axis, Figure, Line, Mark, Panel, Points
from sa_desktop.blocks.tables import Cell, Field, Table
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import POOR_FIT, Result
from sa_desktop.decisions.more_runs import further_runs
from sa_desktop.decisions.statistics import Runs
from sa_desktop.emulators.explanation import Stability
from sa_desktop.views.display import USUAL, Display
from sa_desktop.views.glossary import statistic
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import listed, percent, subject

QUESTION = "Were there enough realizations?"
YES, PARTLY, NO = "yes", "not yet", "no"
CONVERGED = 0.05  # the most that an SI may move as the realizations are doubled
NARROW = 0.15  # the widest that an interval may be
LEADING = 0.05  # the SI from which an input's place in the order counts
VAGUE_MEAN = 0.25  # how far, as a share of the mean, its interval may reach without a remark
MOST_LINES, MOST_PANELS = 3, 2

SQUARES = (
    "For a stepwise regression the index is the square of the standardized coefficient, with no interval."
)
REMEDY = (
    "More realizations are needed, unless inputs are missing from the data or the simulator is itself random."
)
CONCORDANCE = (
    "Top-down concordance (Iman and Conover, 1987) measures how well b rankings of n inputs agree, with most "
    "weight on the first places. Each rank r is given its Savage score s. The coefficient is 1 for the same "
    "order, and about 1/b for unrelated orders."
)


def _rule(display: Display) -> tuple[str, ...]:
    """Its opening, and the three answers."""
    leading, converged, narrow = map(display.rough_si, (LEADING, CONVERGED, NARROW))
    return (
        "The indices are recomputed from an eighth, a quarter and a half of the realizations, and from "
        f"each replicate alone where there are several. The leading inputs are those with an index of "
        f"{leading} or more, and two within {converged} of each other may change order. The "
        "realizations are judged to be enough as follows:",
        f"Yes, if doubling from half to all changes no leading index by more than {converged}, no 95% "
        f"interval is wider than {narrow}, and every replicate gives the same order.",
        "No, if half of the realizations give the leading inputs another order, or an emulator's R² is under "
        f"{POOR_FIT}.",
        "Otherwise “not yet”, with the number of further realizations that would meet the first two "
        "conditions, where it can be estimated. The change and the width are taken to shrink with the square "
        "root of the number of realizations.",
    )


def _fields(display: Display) -> tuple[Field, ...]:
    share = display.si_format
    return (
        Field("Response"),
        Field("Scale"),
        statistic("r2"),
        Field("Largest change", share, "The most that an index moves from half of the realizations to all."),
        Field("Widest interval", share, "The width of the widest 95% interval on a ranked input's SI."),
        Field("Concordance, half and all", "index", "1 where half of the realizations give the same order."),
        Field("Concordance of replicates", "index", "1 where every replicate gives the same order."),
        Field("Enough?", help=" ".join(_rule(display))),
    )


def concordance(values: Floats) -> float | None:
    """Top-down concordance of rankings by inputs, highest first. Tied inputs share their Savage scores."""
    savage = np.append(0, np.cumsum(np.cumsum(1 / np.arange(values.shape[1], 0, -1))[::-1]))
    above = (values[:, None, :] > values[:, :, None]).sum(axis=2)
    tied = (values[:, None, :] == values[:, :, None]).sum(axis=2)
    scores = (savage[above + tied] - savage[above]) / tied - 1
    within = float((scores**2).sum())
    return float((scores.sum(axis=0) ** 2).sum()) / (len(values) * within) if within > 1e-12 else None


@dataclass(frozen=True)
class Verdict:
    answer: str
    reason: str
    change: float | None = None
    width: float | None = None
    halves: float | None = None
    replicates: float | None = None
    more_runs: int | None = None  # that would steady the indices, where that is all that they lack


def judged(result: Result) -> bool:
    """Whether the method says anything of its stability."""
    return hasattr(result.findings.detail, "stability") and not result.provisional


def verdict(result: Result, display: Display = USUAL) -> Verdict:
    stability, ranking = result.findings.detail.stability, result.ranking
    if stability is None:
        return Verdict(NO, f"No input could be ranked. {REMEDY}")
    if len(stability.sizes) < 2:
        return Verdict(NO, "There are too few to repeat the analysis on half of them.")
    half, whole = stability.by_size[-2:]
    change = float(np.abs(whole - half).max())
    width, emulated = None, ranking.by == "si"
    if emulated:
        width = float(
            (ranking.values["si_high"] - ranking.values["si_low"])[: len(ranking.significant)].max()
        )
    replicates = np.empty((0, len(whole))) if stability.by_replicate is None else stability.by_replicate
    moved = (
        f"Doubling from {stability.sizes[-2]:,} to {stability.sizes[-1]:,} realizations changes a leading "
        f"{_index(result)} by at most {display.si(np.ceil(round(1000 * change, 6)) / 1000)}."
    )
    moved += "" if width is None else f" The widest interval is {display.si(width)} wide."
    if emulated and (result.r2 or 0) < POOR_FIT:
        left = percent(min(1 - (result.r2 or 0), 1))
        answer, reason = NO, f"The fit leaves {left} unexplained. {REMEDY}"
    elif half[0] <= 0:
        answer, reason = NO, f"The first input is not found from half of the realizations. {moved}"
    elif not _same_order(whole, half):
        answer, reason = NO, f"Half of the realizations give the leading inputs a different order. {moved}"
    elif not all(_same_order(whole, each) for each in replicates):
        answer, reason = PARTLY, f"Not every replicate alone gives the order of the leading inputs. {moved}"
    else:
        answer = YES if change <= CONVERGED and (width or 0) <= NARROW else PARTLY
        reason = " ".join(filter(None, (_order(result, stability, display), moved)))
    growth = max(change / CONVERGED, (width or 0) / NARROW) ** 2  # both shrink with the root of the runs
    more = further_runs(result.rows_used, growth) if growth > 1 and (result.r2 or 0) >= POOR_FIT else None
    agreement = concordance(replicates) if len(replicates) else None
    return Verdict(answer, reason, change, width, concordance(stability.by_size[-2:]), agreement, more)


def caveat(result: Result) -> list[str]:
    """A sentence for a summary, unless there were enough realizations."""
    if not (judged(result) and result.ranking.significant):
        return []
    found = verdict(result)
    if found.answer == PARTLY and found.more_runs:
        return [steadying(found.more_runs)]
    return {
        YES: [],
        PARTLY: ["The indices have not fully converged at this number of realizations."],
        NO: ["There were not enough realizations for stable indices."],
    }[found.answer]


def steadying(more: int) -> str:
    return f"The indices have not fully converged: that would take about {more:,} more realizations."


def result_blocks(result: Result, display: Display = USUAL) -> tuple[Block, ...]:
    found, title = verdict(result, display), result.sample.response.title
    needed = f": about {found.more_runs:,} more are needed" if _answer(found) != found.answer else ""
    text = f"{found.answer.capitalize()}{needed}. {found.reason}"
    if _vague_mean(result):
        text += f" The mean itself is uncertain by more than {percent(VAGUE_MEAN)}."
    results = {title: result}
    return (
        Paragraph(text, QUESTION),
        *_figures(results, display),
        _table(results, display),
        *_replicate_tables(results, display),
    )


def chapter_blocks(
    results: Mapping[str, Result], display: Display = USUAL, minor: Collection[str] = ()
) -> tuple[Block, ...]:
    """For results by the titles of their responses. The `minor` ones are only in the table."""
    every, results = results, {title: each for title, each in results.items() if title not in minor}
    rule, *three = _rule(display)
    verdicts = {title: verdict(result) for title, result in results.items()}
    answers = {title: _answer(found) for title, found in verdicts.items()}
    replicated = any(verdict(result).replicates is not None for result in results.values())
    parts = []
    for answer, opening in (
        (
            YES,
            f"Yes for {{}}: no leading index changes by more than {display.rough_si(CONVERGED)} from half of "
            "the realizations to all.",
        ),
        (
            PARTLY,
            "Not yet for {}: the indices have not fully converged"
            + ", or replicates differ" * replicated
            + ".",
        ),
        (NO, "No for {}. " + REMEDY),
    ):
        if titles := [title for title in answers if answers[title] == answer]:
            parts.append(opening.format(_which(titles, len(every))))
    if short := [f"{answers[t]} for {t}" for t, v in verdicts.items() if answers[t] != v.answer]:
        parts.append(f"The indices have not yet converged: that would take {listed(short)}.")
    if vague := [title for title, result in results.items() if _vague_mean(result)]:
        which = _which(vague, len(every))
        parts.append(f"The mean itself is uncertain by more than {percent(VAGUE_MEAN)} for {which}.")
    return (
        *[Paragraph(" ".join(parts), QUESTION)] * bool(parts),
        _table(every, display),
        Paragraph(rule),
        Bullets(tuple(three)),
        *[Paragraph(SQUARES)] * any(result.ranking.by != "si" for result in results.values()),
        Paragraph(CONCORDANCE),
        Equation(
            "s(r) = sum_(j=r)^n 1/j, quad quad C_T = (sum_i (sum_k (s_(i k) - 1))^2) / "
            "(b sum_i sum_k (s_(i k) - 1)^2)",
            "s(r) = 1/r + … + 1/n,    C = Σᵢ (Σₖ (sᵢₖ − 1))² / (b Σᵢ Σₖ (sᵢₖ − 1)²)",
        ),
        *_figures(results, display),
        *_replicate_tables(results, display),
    )


def _answer(found: Verdict) -> str:
    return f"about {found.more_runs:,} more" if found.answer == PARTLY and found.more_runs else found.answer


def _index(result: Result) -> str:
    """What is followed: a share of the variance."""
    return statistic({"srrc": "ssrrc", "src": "ssrc"}.get(result.ranking.by, "si")).heading


def _which(titles: list[str], among: int) -> str:
    return "every response" if len(titles) == among > 1 else listed(titles, 6)


def _same_order(whole: Floats, part: Floats) -> bool:
    """Whether each leading input stays above all that it clearly beats."""
    beats = (whole[:, None] >= LEADING) & (whole[:, None] - whole > CONVERGED)
    return bool((part[:, None] > part)[beats].all() and part[0] > 0)


def _order(result: Result, stability: Stability, display: Display) -> str:
    """What happens to the order of the leading inputs, and of the lines that are drawn."""
    whole, places = stability.by_size[-1], np.arange(len(stability.names))
    followed = (places[:, None] < places) & ((whole[:, None] >= LEADING) | (places < MOST_LINES))
    changed = followed & (stability.by_size[:, :, None] <= stability.by_size[:, None, :])
    if not followed.any():
        return ""
    if not changed.any():
        return "The leading inputs are in the same order at every sample size."
    if not changed[-2:].any():
        return (
            "The leading inputs are in the same order from half of the realizations as from all, but not "
            "from fewer."
        )
    close = np.flatnonzero(changed[-2:].any(axis=(0, 1)) | changed[-2:].any(axis=(0, 2)))
    titles = listed([entry_title(result, stability.names[j]) for j in close], 6)
    return (
        f"The order of {titles} is not fixed, since some of their indices are within "
        f"{display.rough_si(CONVERGED)} of each other."
    )


def _vague_mean(result: Result) -> bool:
    """Only of a response with one sign: a mean near zero between two signs has no relative error."""
    raw = result.sample.raw
    found = Runs.of(result.sample).mean(raw)
    return bool(
        raw.min() >= 0 and max(found.value - found.low, found.high - found.value) > VAGUE_MEAN * found.value
    )


def _table(results: Mapping[str, Result], display: Display) -> Table:
    found = {title: verdict(result) for title, result in results.items()}
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (
            title,
            results[title].scale,
            results[title].r2,
            v.change,
            v.width,
            v.halves,
            v.replicates,
            _answer(v),
        )
        for title, v in found.items()
    )
    filled = [any(cell is not None for cell in column) for column in zip(*rows, strict=True)]
    rows = tuple(tuple(compress(row, filled)) for row in rows)
    return Table(
        "Stability of the sensitivity indices",
        tuple(compress(_fields(display), filled)),
        rows,
        key=("stability-table",),
    )


def _figures(results: Mapping[str, Result], display: Display) -> list[Figure]:
    panels = [
        _panel(title, result, stability, display)
        for title, result in results.items()
        if (stability := result.findings.detail.stability) and len(stability.sizes) > 1
    ]
    columns, figures = min(len(panels), 2), []
    index = listed(list(dict.fromkeys(panel.y.label for panel in panels))) if panels else ""
    for start in range(0, len(panels), MOST_PANELS):
        page = tuple(panels[start : start + MOST_PANELS])
        titles = listed([panel.title for panel in page])
        caption = f"{index} of the leading inputs against the number of realizations, for {titles}"
        key = "convergence", str(start // MOST_PANELS + 1)
        figures.append(
            Figure(
                caption,
                page,
                columns,
                2.65 if columns == 1 else 2.1,
                key=key,
            )
        )
    return figures


def _panel(title: str, result: Result, stability: Stability, display: Display) -> Panel:
    steps = np.arange(len(stability.sizes), dtype=float)
    marks: list[Mark] = []
    for j, name in enumerate(stability.names[:MOST_LINES]):
        marks.append(Line(steps, stability.by_size[:, j], j, entry_title(result, name)))
        marks.append(Points(steps, stability.by_size[:, j], j, size=5, opacity=1))
    sizes = Axis("Realizations", categories=tuple(f"{size:,}" for size in stability.sizes))
    up = Axis(_index(result), range=(0, 1.1 * float(stability.by_size.max())), percent=display.percent)
    return Panel(tuple(marks), sizes, up, title, str(result.sample.scale))


def _replicate_tables(results: Mapping[str, Result], display: Display) -> list[Table]:
    tables = []
    for title, result in results.items():
        stability = result.findings.detail.stability
        if stability and stability.by_replicate is not None:
            columns = np.vstack([stability.by_size[-1], stability.by_replicate]).T.tolist()
            help = f"The {_index(result)} from these realizations alone."
            fields = (Field(name, display.si_format, help) for name in ("All", *stability.replicates))
            rows = ((entry_title(result, n), *c) for n, c in zip(stability.names, columns, strict=True))
            caption = f"{_index(result)} in each replicate for {subject(result)}"
            printed = min(len(columns), 5)
            tables.append(
                Table(
                    caption,
                    (Field("Input"), *fields),
                    tuple(rows),
                    "",
                    printed,
                    stability.names,
                    key=("replicates", title),
                )
            )
    return tables
