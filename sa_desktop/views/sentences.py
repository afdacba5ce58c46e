"""A result in a few plain sentences, each drawn from its numbers."""

import numpy as np

from sa_desktop.blocks.document import Bullets
from sa_desktop.blocks.tables import formatted
from sa_desktop.core.arrays import Flags, mean
from sa_desktop.core.results import POOR_FIT, Result
from sa_desktop.emulators.explanation import Curve, Explanation
from sa_desktop.views import stability
from sa_desktop.views.curves import Curves, resolved, shape
from sa_desktop.views.display import Display
from sa_desktop.views.inputs import Input
from sa_desktop.views.ranking import entry_title, inputs_of, leaders, leading_inputs
from sa_desktop.views.responses import peak_sentence
from sa_desktop.views.wording import has_products, listed, number, percent, span, survivors_only

MOST_NAMED, MOST_DESCRIBED = 3, 2
STRONG_PAIR = 0.15  # an interaction so strong that one input's curve should not be quoted without it
SLIGHT_GAIN = 0.01  # of the variance: no input is singled out for less
SIGNED = ("src", "srrc", "pcc", "prcc")  # headline statistics whose sign is the direction


def particulars(result: Result, display: Display, gains: bool = True) -> list[Bullets]:
    """All that there is to say after `brief`. The `gains` give way to the value of information."""
    return _bullets(
        *_directions(result, display),
        *(_gains(result, display) if gains else _interaction(result, display.threshold)),
        *_unranked(result, display),
        *_second_scale(result, display),
    )


def overview(result: Result, display: Display) -> list[Bullets]:
    """For a summary: the drivers' direction and range, and what qualifies those."""
    return _bullets(
        *(notice.text for notice in result.sample.notices if notice.code == "history-peak"),
        *peak_sentence(result.sample),
        *_directions(result, display),
        *_interaction(result, STRONG_PAIR),
        *_unranked(result, display),
        *_floor(result),
        *_second_scale(result, display),
        *stability.caveat(result),
    )


def _bullets(*items: str) -> list[Bullets]:
    return [Bullets(items)] if items else []


def brief(result: Result, display: Display) -> str:
    """The drivers and the fit. A poor fit comes first."""
    parts = [drivers(result, display) + _close_lead(result, display), _fit(result)]
    poor = result.r2 is not None and result.r2 < POOR_FIT
    return " ".join(filter(None, parts[::-1] if poor else parts))


def drivers(result: Result, display: Display) -> str:
    ranking, field = result.ranking, display.statistic(result.ranking.by)
    limit = number(result.sample.scale.level, result.sample.response.unit, 6)
    crossing = "exceeding" if result.sample.scale.side == "upper" else "falling below"
    opening = f"For {crossing} {limit}" if result.scale == "exceedance" else f"On the {result.scale} scale"
    if survivors_only(result):
        opening += " and among successful runs"
    if not (names := _named(result, display)):
        return f"{opening}, no input's influence is distinguishable from zero."
    items = [
        f"{entry_title(result, name)} ({f'{field.heading} ' * (place == 0)}{formatted(value, field.format)})"
        for place, (name, value) in enumerate(zip(names, ranking.values[ranking.by].tolist(), strict=False))
    ]
    return f"{opening}, the leading {'input is' if len(items) == 1 else 'inputs are'} {listed(items)}."


def _named(result: Result, display: Display) -> tuple[str, ...]:
    return leaders(result, display.threshold)[:MOST_NAMED] or result.ranking.significant[:1]


def unranked_bound(result: Result) -> float:
    """The highest SI that an input which was not found may have, at 95%."""
    ranking = result.ranking
    return float(np.nanmax(ranking.values.get("si_high", np.zeros(0))[len(ranking.significant) :], initial=0))


def _unranked(result: Result, display: Display) -> list[str]:
    if (bound := unranked_bound(result)) < max(display.threshold, 0.005):
        return []
    return [f"An input that is not ranked could have an SI of up to {display.rough_si(bound)}."]


def _leads(result: Result) -> Flags | None:
    """Whether each ranked entry leads each other: by their difference, or else by their two intervals."""
    ranking, detail = result.ranking, result.findings.detail
    if isinstance(detail, Explanation) and detail.leads is not None:
        return detail.leads
    low, high = (ranking.values.get(f"{ranking.by}_{end}") for end in ("low", "high"))
    if low is None or high is None:
        return None
    ranked = slice(len(ranking.significant))
    least, most = np.maximum(low, -high)[ranked], np.maximum(high, -low)[ranked]  # in size
    return ~(least[:, None] <= most)


def _close_lead(result: Result, display: Display) -> str:
    leads, names, named = _leads(result), result.ranking.significant, len(_named(result, display))
    if leads is None or len(names) < 2:
        return ""
    rivals = [j for j in range(1, len(names)) if not leads[0, j]]
    if rivals == [1] and named > 1:
        return " The first two do not differ significantly, so either may lead."
    if rivals and rivals == list(range(1, named)):
        return " The first does not differ significantly from the others, so the order is uncertain."
    if rivals:
        others = listed([entry_title(result, names[j]) for j in rivals])
        others = others if len(rivals) <= MOST_DESCRIBED else f"{len(rivals)} others"
        lead = "Its lead" if named == 1 else "The lead of the first"
        return f" {lead} over {others} is not significant, so the order is uncertain."
    if any(not leads[i, i + 1 :].all() for i in range(1, named)):
        return " The first leads significantly; the order after it is uncertain."
    return ""


def _fit(result: Result) -> str:
    if result.r2 is None:
        return ""
    model = "emulator" if result.findings.source == "emulator" else "fit"
    share = "none" if result.r2 <= 0 else "only " * (result.r2 < POOR_FIT) + percent(result.r2)
    ranks = " of the response's ranks" if result.ranking.by in ("srrc", "prcc") else ""
    return f"The {model} explains {share.replace('only under', 'under')} of the variance{ranks}."


def _directions(result: Result, display: Display) -> list[str]:
    ranking, curves = result.ranking, Curves(result)
    if ranking.by in SIGNED and not has_products(result):
        names = [name for name in _named(result, display) if not result.sample.column(name).levels]
        courses = [
            f"{verb} with {listed(titles)}"
            for verb, sign in (("rises", 1), ("falls", -1))
            if (titles := [result.sample.title(n) for n in names if sign * ranking[n][ranking.by] > 0])
        ]
        return [f"The response {', and '.join(courses)}."] if courses else []
    names = [n for n in leading_inputs(result, MOST_DESCRIBED, display.threshold) if n in curves.by_input]
    return [_course(curves, curves.by_input[name]) for name in names]


def _course(curves: Curves, curve: Curve) -> str:
    shown, the_mean = Input(curves.sample, curve.input), f"The {curves.quantity}"
    title = shown.column.title
    if curves.averages_out(curve):
        return f"{title} acts only through interactions with other inputs, so it has no direction of its own."
    if not resolved(curve):
        return f"The direction of the effect of {title} cannot be determined from these realizations."
    text = _by_level(curves, curve, shown) if shown.levels else _along(curves, curve, shown)
    return (
        f"{the_mean} {text}."
        + " This includes the effect of the inputs that vary with it." * curve.conditional
    )


def _by_level(curves: Curves, curve: Curve, shown: Input) -> str:
    points, title = (int(np.argmin(curve.y)), int(np.argmax(curve.y))), shown.column.title
    low, high = curves.readings(*(curves.height(curve, point) for point in points))
    at_low, at_high = (shown.phrase(curve.x[point]) for point in points)
    if len(curve.x) > 2:
        return f"depends on {title}, ranging from {low} for {at_low} to {high} for {at_high}"
    if shown.switch:
        return f"is {high} with the switch “{title}” {at_high}, and {low} with it {at_low}"
    return f"is {high} with “{title}” set to {at_high}, and {low} with it set to {at_low}"


def _along(curves: Curves, curve: Curve, shown: Input) -> str:
    course, strongest = shape(curve), curves.strongest(curve)
    steady = course in ("rises", "falls")
    points = (0, -1) if steady else (int(np.argmin(curve.y)), int(np.argmax(curve.y)))
    start, end = (curves.height(curve, point) for point in points)
    ends = f" from {curves.readings(start, end, unit=False)[0]} to {curves.readings(start, end)[1]}"
    if not (start.value > end.value if course == "falls" else start.value < end.value):
        ends = ""  # a bound that overlaps the other end says nothing of the change
    where = span(*strongest, shown.column.unit, "and") if strongest else ""
    as_it_grows = f"as {shown.column.title} increases"
    if steady:
        return f"{course}{ends} {as_it_grows}" + f", most strongly between {where}" * bool(where)
    text = f"{course} {as_it_grows}" + f"; it ranges{ends}" * bool(ends)
    return text + f", and changes most between {where}" * bool(where)


def _gains(result: Result, display: Display) -> list[str]:
    """What learning an input removes is its first-order index, whose order need not be that of the SI."""
    ranking = result.ranking
    if not (isinstance(result.findings.detail, Explanation) and ranking.significant):
        return []
    firsts = {
        name: float(np.nan_to_num(ranking.members.get(entry, ranking)[name]["first"]))
        for entry in ranking.significant
        for name in inputs_of(result, entry)
    }
    best = max(firsts, key=firsts.__getitem__)
    if firsts[best] < SLIGHT_GAIN:
        gain = f"No one input, if known exactly, is estimated to remove {SLIGHT_GAIN:.0%} of the variance."
    else:
        gain = (
            f"Knowing {result.sample.title(best)} exactly would remove {percent(firsts[best])} of the "
            f"variance on average{', the highest estimate for any one input' * (len(firsts) > 1)}."
        )
    return [gain, *_interaction(result, display.threshold)]


def _interaction(result: Result, least: float) -> list[str]:
    detail = result.findings.detail
    if not (isinstance(detail, Explanation) and detail.pairs and detail.pairs[0].index >= least):
        return []
    both = listed([entry_title(result, name) for name in detail.pairs[0].names])
    return [f"The interaction of {both} accounts for {percent(detail.pairs[0].index)} of the variance."]


def _floor(result: Result) -> list[str]:
    sample = result.sample
    if result.scale != "log" or not sample.scale.level:
        return []
    share = mean((sample.raw <= sample.scale.level).astype(float), sample.weights)
    floor = number(sample.scale.level, sample.response.unit)
    return [f"The log scale's floor of {floor} holds {percent(share)} of the realizations."] * bool(share)


def _second_scale(result: Result, display: Display) -> list[str]:
    if result.also is None:
        return []
    why = "A few realizations account for most of the variance"
    if result.scale == "log":
        why += " and the raw fit is poor, so the log scale is reported first"
    also = drivers(result.also, display) + _close_lead(result.also, display)
    return [" ".join([f"{why}.", also, *_floor(result.also)])]
