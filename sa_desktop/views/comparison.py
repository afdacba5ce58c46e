"""The methods run on one response, side by side."""

from collections import Counter

import numpy as np

from sa_desktop.blocks.document import Block, Bullets, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Heatmap, Panel
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.views.agreement import Evidence, independent, on_default_emulator, ranks, reason
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import MOST_BARS
from sa_desktop.views.wording import counted, listed, subject

LEADING = 0.05  # the share of the influence from which an input counts as leading
SLIGHT = 0.2  # a method disputes an input below this part of the share that another gives it
SHARING = {True: "read the same emulator", False: "are the same method"}
MOST_PRINTED, MOST_DISPUTES = 6, 8


def sections(results: dict[str, Result], display: Display) -> tuple[Section, ...]:
    """`results` are by analysis name. Fewer than two give nothing."""
    if len(results) < 2:
        return ()
    results = _on_one_scale(results)
    evidence = independent(results)
    ranked = {name: ranks(result) for name, result in results.items()}
    inputs = sorted(
        {name for each in ranked.values() for name in each},
        key=lambda name: (-sum(each.shares.get(name, 0) for each in evidence), name),
    )
    first = next(iter(results.values()))
    mixed = len({str(result.sample.scale) for result in results.values()}) > 1
    about = f"{first.sample.response.title} (scales as marked)" if mixed else subject(first)
    headings = [f"{name} ({result.scale})" if mixed else name for name, result in results.items()]
    titles = [first.sample.title(name) for name in inputs]
    grid = [[each.get(name) for each in ranked.values()] for name in inputs]
    blocks = _verdict(evidence, inputs, ranked)
    if inputs:
        shown, wide = min(display.table_rows, MOST_BARS), len(results) > MOST_PRINTED
        alone = [Evidence((name,), result).shares for name, result in results.items()]
        shares = np.array([[each.get(name, np.nan) for each in alone] for name in inputs[:shown]])
        fields = (
            Field("Input"),
            *(Field(h, "count", "The input's rank in this analysis.", not wide) for h in headings),
            *(
                Field(f"{end} rank", "count", "Among the analyses that rank it.")
                for end in ("Best", "Worst")
                if wide
            ),
            Field("Ranked by", "count", "How many of the independent methods rank the input."),
        )
        rows = tuple(
            (
                title,
                *row,
                *(end(filter(None, row)) for end in (min, max) if wide),
                f"{sum(name in each.shares for each in evidence)} of {len(evidence)}",
            )
            for name, title, row in zip(inputs, titles, grid, strict=True)
        )
        note = (
            "An input that is not distinguishable from zero has no rank. The members of a group share its "
            "rank."
        )
        blocks += [
            _rank_map(about, headings, titles[:shown], grid[:shown], shares),
            Table(
                f"Ranks by method for {about}",
                fields,
                rows,
                note,
                min(len(rows), display.table_rows),
                tuple(inputs),
                key=("comparison-table",),
            ),
        ]
    return (Section("Comparison of methods", tuple(blocks), "comparison"),)


def _on_one_scale(results: dict[str, Result]) -> dict[str, Result]:
    """Takes the scale that most results have, and of two such the one that most lead with."""
    votes: Counter[str] = Counter()
    for result in results.values():
        votes[str(result.sample.scale)] += len(results) + 1
        if result.also:
            votes[str(result.also.sample.scale)] += len(results)
    scale = votes.most_common(1)[0][0]
    return {
        name: r.also if r.also and str(r.also.sample.scale) == scale else r for name, r in results.items()
    }


def _verdict(evidence: list[Evidence], inputs: list[str], ranked: dict[str, dict[str, int]]) -> list[Block]:
    sample = evidence[0].result.sample
    ranking = [each for each in evidence if each.shares]
    sentences = [
        f"{listed(each.names)} {SHARING[on_default_emulator(each.result)]}, so they count as one."
        for each in evidence
        if len(each.names) > 1
    ]
    if not inputs:
        return [
            Paragraph(" ".join([*sentences, "No method finds an input that is distinguishable from zero."]))
        ]
    if len(evidence) == 1:
        return [
            Paragraph(
                f"{sentences[0]} They are no independent check of each other: add a method of another kind."
            )
        ]
    leading = [name for name in inputs if any(each.shares.get(name, 0) >= LEADING for each in evidence)]
    disputes = [text for name in leading if (text := _dispute(name, evidence, ranked))]
    agreed = [
        name
        for name in leading
        if all(each.shares.get(name, 0) >= LEADING for each in evidence)
        and all(name in each for each in ranked.values())
    ]
    leaders = Counter(each.result.ranking.names[0] for each in ranking)
    everyone = "Both methods" if len(evidence) == 2 else f"All {len(evidence)} independent methods"
    if agreed:
        sentences.append(
            f"{everyone} count {listed([sample.title(name) for name in agreed], 6)} among the leading inputs."
        )
    if (most := max(leaders.items(), key=lambda item: item[1], default=("", 0)))[1] == len(evidence):
        sentences.append(f"{everyone} put {sample.title(most[0])} first.")
    elif most[1] > 1:
        sentences.append(f"{most[1]} of the {len(evidence)} methods put {sample.title(most[0])} first.")
    if others := sum(
        any(name not in each for each in ranked.values()) for name in inputs if name not in leading
    ):
        sentences.append(f"Only some of the analyses rank {counted(others, 'minor input')}.")
    if disputes:
        first = f", of which the first {MOST_DISPUTES} are" * (len(disputes) > MOST_DISPUTES)
        sentences.append(f"They disagree on {counted(len(disputes), 'leading input')}{first}:")
    elif leading:
        sentences.append(
            f"Each input with at least {LEADING:.0%} of the influence in one method is ranked by all of them."
        )
    return [Paragraph(" ".join(sentences)), *([Bullets(tuple(disputes[:MOST_DISPUTES]))] if disputes else [])]


def _dispute(name: str, evidence: list[Evidence], ranked: dict[str, dict[str, int]]) -> str:
    """A sentence, if a method gives this leading input little influence, or an analysis does not rank it."""
    highest = max(evidence, key=lambda each: each.shares.get(name, 0))
    share = highest.shares[name]
    slight = min(SLIGHT * share, LEADING)
    low = [
        each for each in evidence if each.shares.get(name, 0) < slight and name in each.result.sample.names
    ]
    if not low:
        without = [analysis for analysis, each in ranked.items() if name not in each]
        return (
            f"{highest.result.sample.title(name)} is not ranked in {listed(without, 3)}." if without else ""
        )
    high = [each.name for each in evidence if each.shares.get(name, 0) >= share / 2]
    cause = Counter(reason(name, highest, each, evidence) for each in low[:4]).most_common(1)[0][0]
    return (
        f"{highest.result.sample.title(name)} matters in {listed(high, 3)}, but little or not at all in "
        f"{listed([each.name for each in low], 3)}. The likely reason is "
        f"{'' if ': ' in cause else 'that '}{cause}."
    )


def _rank_map(
    about: str, headings: list[str], titles: list[str], grid: list[list[int | None]], shares: Floats
) -> Figure:
    texts = tuple(tuple(str(rank or "") for rank in row) for row in grid)
    across, down = np.arange(len(headings), dtype=float), np.arange(len(titles), dtype=float)
    cells = Heatmap(
        across, down, shares, "Share of the influence found", range=(0, float(np.nanmax(shares))), texts=texts
    )
    return Figure(
        f"Rank map for {about}: each input's rank in each analysis. An empty cell is not ranked.",
        (Panel((cells,), Axis(categories=tuple(headings)), Axis(categories=tuple(titles))),),
        height=1.5 + 0.25 * len(titles),
        key=("comparison-rank-map",),
    )
