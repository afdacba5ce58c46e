"""A scenario against its base: by how much it differs, how often it is better, and what drives that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph, within
from sa_desktop.blocks.figures import Figure, Line, Panel, Points
from sa_desktop.blocks.tables import Cell, Field, Table, formatted
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import POOR_FIT, Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import remembered
from sa_desktop.decisions.differences import Compared, Difference, reversed_shares
from sa_desktop.decisions.information import Information, Worth
from sa_desktop.views.assessment.overlays import response_axis
from sa_desktop.views.assessment.phrases import amount, cells, estimate_fields, portion
from sa_desktop.views.display import Display
from sa_desktop.views.drawing import thinned
from sa_desktop.views.ranking import entry_title, leaders, ranking_bars, ranking_table
from sa_desktop.views.sentences import brief
from sa_desktop.views.wording import counted, listed, percent

MOST_LISTED, MOST_DOTS = 8, 1500
OF_FIT = ("no-fit", "poor-fit", "unexplained")  # notices that must say which fit they mean
SLIGHT = 0.01  # a smaller chance of reversal is within the emulator's error


@dataclass(frozen=True)
class Contrast:
    """`analyses` are by aspect: a result, or why there is none."""

    compared: Compared
    difference: Difference
    analyses: Mapping[str, Result | Notice]

    @property
    def is_equal(self) -> bool:
        """In every pair of runs."""
        lower, higher = self.difference.lower, self.difference.higher
        return bool(lower and higher and not (lower.value or higher.value))


def difference_sentences(contrast: Contrast, display: Display) -> str:
    """By how much, how often and, where the ratio is fitted well, what it depends on."""
    ratio = contrast.analyses.get("ratio")
    if not isinstance(ratio, Result) or not (names := leaders(ratio, display.threshold)[:3]):
        return _amounts(contrast)
    if ratio.r2 is not None and ratio.r2 < POOR_FIT:
        return _amounts(contrast)
    by = ratio.ranking.by
    field = display.statistic(by)
    items = [
        f"{entry_title(ratio, n)} ({field.heading} {formatted(ratio.ranking[n][by], field.format)})"
        for n in names
    ]
    floored = [n.text for n in ratio.sample.notices if n.code == "ratio-floor" and n.level == "warning"]
    return " ".join([_amounts(contrast), f"Their ratio depends most on {listed(items)}.", *floored])


def _amounts(contrast: Contrast) -> str:
    compared, found = contrast.compared, contrast.difference
    (base, other), sample = compared.names, compared.other
    mean = found.mean
    if contrast.is_equal:
        return f"{other} equals {base} in all {found.pairs:,} pairs of runs."
    way = "lower" if mean.high < 0 else "higher" if mean.low > 0 else ""
    verdict = (
        f"{other} has a {way} mean than {base}"
        if way
        else f"The means of {other} and {base} cannot be told apart"
    )
    unpaired = "unpaired " * (not found.pairs)
    text = f"{verdict}: the {unpaired}difference is {amount(mean, sample.response.unit)}"
    text += f", and the ratio is {amount(found.ratio)}." if found.ratio else "."
    if not (found.lower and found.higher):
        return text
    shares = {"lower": found.lower, "higher": found.higher}
    good, bad = ("lower", "higher") if sample.side == "upper" else ("higher", "lower")
    better = ", and so better," * (sample.limit is not None)
    text += f" {other} is {good}{better} in {portion(shares[good])} of the {found.pairs:,} pairs of runs"
    worse, equal = shares[bad].value, 1 - found.lower.value - found.higher.value
    tied = equal > 1e-9
    if worse and shares[good].value and not tied:  # two rounded shares might not sum to 100%
        return f"{text}, and {base} in the rest."
    text += f", and {base} in {percent(worse) if worse else 'none'}."
    return text + f" They are equal in {percent(equal)}." * tied


def driver_sentences(contrast: Contrast, display: Display) -> Iterator[Paragraph]:
    for aspect, lead in (("ratio", "Drivers of the ratio."), ("difference", "Drivers of the difference.")):
        if isinstance(result := contrast.analyses.get(aspect), Result):
            yield Paragraph(brief(result, display), lead)
    if isinstance(result := contrast.analyses.get("difference"), Result):
        yield Paragraph(_choice(contrast, result), "Could an input reverse the choice?")


def differences_table(contrasts: list[Contrast], caption: str, by_response: bool = False) -> Table:
    """A row for each, under its scenario's name and, if asked, its response's."""
    rows: list[tuple[Cell, ...]] = []
    for each in contrasts:
        found, (base, other) = each.difference, each.compared.names
        shares = (share.value if share else None for share in (found.lower, found.higher))
        named = [each.compared.other.response.title_with_unit] * by_response
        rows.append((*named, other, base, *cells(found.mean), *cells(found.ratio), *shares, found.pairs))
    fields = (
        *[Field("Response")] * by_response,
        Field("Scenario"),
        Field("Base", printed=len({each.compared.names[0] for each in contrasts}) > 1),
        *estimate_fields("Difference", "number", "The scenario's mean less the base's."),
        *estimate_fields("Ratio", "number", "The scenario's mean over the base's.", not by_response),
        Field("Lower in", "percent", "The share of the pairs in which the scenario is lower than the base."),
        Field("Higher in", "percent", "The share in which it is higher.", not by_response),
        Field("Pairs", "count", "Runs with the same input values in both. None if unpaired.", False),
    )
    note = "The difference and the ratio are of the means. Low and high bound their 95% confidence intervals."
    note += " Unpaired runs have no shares of pairs." * any(not each.difference.pairs for each in contrasts)
    return Table(caption, fields, tuple(rows), note, key=("differences-table",))


def pairs_figure(contrast: Contrast, title: str) -> Figure:
    compared = contrast.compared
    (base, other), (before, after) = compared.names, compared.values()
    axis = response_axis(compared.other, np.concatenate([before, after]))
    drawn = thinned(before, MOST_DOTS)
    ends = np.array(axis.range or (min(before.min(), after.min()), max(before.max(), after.max())))
    x, y = (np.maximum(values[drawn], ends[0]) for values in (before, after))
    marks = (
        Points(x, y, size=4.5, opacity=0.6 if len(x) < 500 else 0.35),
        Line(ends, ends, "ink", width=1, dashed=True, readable=False),
    )
    unit = compared.other.response.unit
    across, up = (replace(axis, label=name + f" ({unit})" * bool(unit)) for name in (base, other))
    caption = f"{title} in each pair of runs, {other} against {base}, as simulated."
    caption += f" Under the dashed line, {other} is lower."
    if len(drawn) < len(before):
        caption += f" Of the {len(before):,} pairs, {len(drawn):,} are drawn."
    caption += " Values below the axes stand at their edge." * bool(min(before.min(), after.min()) < ends[0])
    return Figure(caption, (Panel(marks, across, up),), height=2.4, key=("differences-pairs",))


def driver_blocks(contrast: Contrast, title: str, display: Display) -> Iterator[Block]:
    """The rankings for the ratio and the difference, and what is worth knowing before the choice."""
    base, other = contrast.compared.names
    labels = {
        "ratio": f"the ratio of {title}, {other} to {base}",
        "difference": f"the difference in {title}, {other} minus {base}",
    }
    short = replace(display, table_rows=min(display.table_rows, MOST_LISTED))
    told: set[str] = set()
    for aspect, label in labels.items():
        found = contrast.analyses.get(aspect)
        if isinstance(found, Result):
            sample = replace(found.sample, response=replace(found.sample.response, label=label))
            result, by = replace(found, sample=sample), found.ranking.by
            if aspect == "ratio":
                yield from within([ranking_bars(result, short)], aspect)
            if result.ranking.significant:
                keys = dict.fromkeys((by, f"{by}_low", f"{by}_high", "first", "total"))
                yield from within([ranking_table(result, short, list(keys))], aspect)
            untold = (notice for notice in result.notices if notice.text not in told)
            yield from (
                replace(n, text=f"For the {aspect}: {n.text}") if n.code in OF_FIT else n for n in untold
            )
            told |= {notice.text for notice in result.notices}
    if isinstance(found := contrast.analyses.get("difference"), Result):
        worth = remembered.information(found)
        if isinstance(worth, Information) and reversing(contrast, worth):
            yield _choice_table(found, reversing(contrast, worth), f"{other} and {base}, by {title}")


def reversing(contrast: Contrast, information: Information) -> list[Worth]:
    """The inputs that, once known, could reverse which mean is lower. None can if no pair goes that way."""
    found = contrast.difference
    against = found.higher if found.mean.value < 0 else found.lower
    if not (against and against.value):
        return []
    worths = [
        w for w in information.entries if w.reversal and w.reversal.low > 0 and w.reversal.value >= SLIGHT
    ]
    return sorted(worths, key=lambda worth: -(worth.reversal.value if worth.reversal else 0))


def _choice(contrast: Contrast, difference: Result) -> str:
    information = remembered.information(difference)
    if isinstance(information, Notice):
        return _choice_by_runs(difference.sample)
    left_out = ""
    if information.aleatory:
        left_out = f" This leaves out {counted(len(information.aleatory), 'aleatory input')}."
    if not (worths := reversing(contrast, information)):
        return (
            "No one input was found that, once known, could reverse which of the two has the lower mean."
            + left_out
        )
    chances = [
        f"{percent(w.reversal.value)} for {entry_title(difference, w.names[0])}" for w in worths if w.reversal
    ]
    return (
        "Knowing one input could reverse which of the two has the lower mean, with a chance of "
        f"{listed(chances, 3)}.{left_out}"
    )


def _choice_by_runs(difference: Sample) -> str:
    """Where there is no emulator that fits the difference well."""
    opening = "From the realizations alone, with each input's range cut into tenths, "
    if not (shares := reversed_shares(difference)):
        return opening + "no input was found that reverses which of the two has the lower mean."
    ranges = [f"{percent(share)} of the range of {difference.title(name)}" for name, share in shares.items()]
    return f"{opening}which of the two has the lower mean is reversed over at least {listed(ranges, 3)}."


def _choice_table(difference: Result, worths: list[Worth], between: str) -> Table:
    unit = difference.sample.response.unit
    fields = (
        Field("Input"),
        *estimate_fields("Chance of reversal", "percent", "That knowing it gives the other the lower mean."),
        *estimate_fields(
            "Expected gain" + f" ({unit})" * bool(unit), "number", "From choosing once it is known."
        ),
    )
    rows = tuple((entry_title(difference, w.names[0]), *cells(w.reversal), *cells(w.evppi)) for w in worths)
    note = (
        "The expected gain is the expected value of partial perfect information, in the mean of the response."
    )
    return Table(
        f"Inputs that could change the choice between {between}",
        fields,
        rows,
        note,
        min(len(rows), MOST_LISTED),
        key=("differences-choice-table",),
    )
