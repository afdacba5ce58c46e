"""A result in a few plain sentences, each drawn from its numbers."""

import numpy as np

from sa_desktop.blocks.document import Bullets
from sa_desktop.blocks.tables import formatted
from sa_desktop.core.results import POOR_FIT, Result
from sa_desktop.emulators.explanation import Curve, Explanation
from sa_desktop.views import stability
from sa_desktop.views.curves import Curves, shape
from sa_desktop.views.display import Display
from sa_desktop.views.glossary import statistic
from sa_desktop.views.inputs import Input
from sa_desktop.views.ranking import entry_title, leaders, leading_inputs
from sa_desktop.views.responses import over_limit
from sa_desktop.views.wording import has_products, listed, number, percent, span, survivors_only

MOST_NAMED, MOST_DESCRIBED = 3, 2
STRONG_PAIR = 0.15  # an interaction so strong that one input's curve should not be quoted without it
SIGNED = ("src", "srrc", "pcc", "prcc")  # headline statistics whose sign is the direction


def particulars(result: Result, display: Display) -> list[Bullets]:
    """All that there is to say after `brief`."""
    return _bullets(*_directions(result, display), *_gains(result, display), *_second_scale(result, display))


def overview(result: Result, display: Display) -> list[Bullets]:
    """For a summary: the drivers' direction and range, and what qualifies those."""
    return _bullets(
        *(notice.text for notice in result.sample.notices if notice.code == "history-peak"),
        *_directions(result, display),
        *_interaction(result, STRONG_PAIR),
        *_second_scale(result, display),
        *over_limit(result.sample),
        *stability.caveat(result),
    )


def follow_up(result: Result, display: Display) -> str:
    """For a reader who has seen the overview: the drivers again, and what knowing them would gain."""
    return " ".join([brief(result, display), *_gains(result, display)])


def _bullets(*items: str) -> list[Bullets]:
    return [Bullets(items)] if items else []


def brief(result: Result, display: Display) -> str:
    """The drivers and the fit. A poor fit comes first."""
    parts = [drivers(result, display) + _close_lead(result, display), _fit(result)]
    poor = result.r2 is not None and result.r2 < POOR_FIT
    return " ".join(filter(None, parts[::-1] if poor else parts))


def drivers(result: Result, display: Display) -> str:
    ranking, field = result.ranking, statistic(result.ranking.by)
    limit = number(result.sample.scale.level, result.sample.response.unit, 6)
    opening = f"For exceeding {limit}" if result.scale == "exceedance" else f"On the {result.scale} scale"
    if survivors_only(result):
        opening += " and among successful runs"
    if not (names := _named(result, display)):
        return f"{opening}, no input's influence can be told apart from zero."
    items = [
        f"{entry_title(result, name)} ({f'{field.heading} ' * (place == 0)}{formatted(value, field.format)})"
        for place, (name, value) in enumerate(zip(names, ranking.values[ranking.by].tolist(), strict=False))
    ]
    return f"{opening}, the leading {'input is' if len(items) == 1 else 'inputs are'} {listed(items)}."


def _named(result: Result, display: Display) -> tuple[str, ...]:
    return leaders(result, display.threshold)[:MOST_NAMED] or result.ranking.significant[:1]


def _close_lead(result: Result, display: Display) -> str:
    low, high = (result.ranking.values.get(f"{result.ranking.by}_{end}") for end in ("low", "high"))
    if low is None or high is None:
        return ""
    rivals = [low[0] <= high[j] and low[j] <= high[0] for j in range(1, len(_named(result, display)))]
    if rivals[:1] == [True] and not any(rivals[1:]):
        return " The intervals of the first two overlap, so either may lead."
    return " Their intervals overlap, so the order is uncertain." if any(rivals) else ""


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
    return [f"The {curves.quantity} {_course(curves, curves.by_input[name])}." for name in names]


def _course(curves: Curves, curve: Curve) -> str:
    shown, y = Input(curves.sample, curve.input), curves.own_units(curve.y)
    title = shown.column.title
    if curves.averages_out(curve):
        return f"hardly changes with {title}, which acts only together with other inputs"
    if shown.levels:
        low, high = (shown.level(curve.x[j]) for j in (np.argmin(y), np.argmax(y)))
        low, high = (
            f"“{level}”" if shown.column.levels else f"{level} {shown.column.unit}".strip()
            for level in (low, high)
        )
        return (
            f"is highest ({curves.reading(y.max())}) where {title} is {high}, "
            f"and lowest ({curves.reading(y.min())}) where it is {low}"
        )
    course, strongest = shape(curve), curves.strongest(curve)
    where = span(*strongest, shown.column.unit, "and") if strongest else ""
    if course in ("rises", "falls"):
        text = f"{course} from {curves.between(y[0], y[-1])} as {title} increases"
        return text + f", most strongly between {where}" * bool(where)
    text = f"{course} as {title} increases; it ranges from {curves.between(y.min(), y.max())}"
    return text + f", and changes most between {where}" * bool(where)


def _gains(result: Result, display: Display) -> list[str]:
    detail, names = result.findings.detail, _named(result, display)
    if not (isinstance(detail, Explanation) and names):
        return []
    title, first = entry_title(result, names[0]), percent(result.ranking[names[0]]["first"])
    gain = f"Knowing {title} exactly would remove {first} of the variance, on average."
    return [gain, *_interaction(result, display.threshold)]


def _interaction(result: Result, least: float) -> list[str]:
    detail = result.findings.detail
    if not (isinstance(detail, Explanation) and detail.pairs and detail.pairs[0].index >= least):
        return []
    both = listed([entry_title(result, name) for name in detail.pairs[0].names])
    return [f"The interaction of {both} carries {percent(detail.pairs[0].index)} of the variance."]


def _second_scale(result: Result, display: Display) -> list[str]:
    if result.also is None:
        return []
    if result.scale == "log":
        why = "The log scale leads: a few realizations carry most of the variance, and the raw fit is poor."
    else:
        why = "A few realizations carry most of the variance."
    return [f"{why} {drivers(result.also, display)}"]
