"""Runs a method of chosen points on its own design, or else on the emulator, and says which."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from sa_desktop.core.arrays import Array, Flags, Floats, Ints
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.core.results import POOR_FIT, Findings, Ranking, with_idle
from sa_desktop.core.sample import Sample
from sa_desktop.designs.layouts import TITLES, Blocks, Curves, Design, Factors, Moves
from sa_desktop.designs.recognition import recognize
from sa_desktop.emulators.explanation import Member

if TYPE_CHECKING:
    from sa_desktop.estimators.surrogate import Surrogate

NEGLIGIBLE = 1e-3  # an effect this small beside the largest is not ranked
FEWEST = {"morris": 2, "derivative": 2, "sobol": 4, "oat": 2, "pairs": 2}  # blocks that must survive


@record("design-run")
class DesignRun:
    """How a method of chosen points was run: on the design of this kind, or if that is empty on `members`.

    `size` counts its paths, blocks or base points, or the runs of one search curve.
    """

    size: int
    levels: int = 0
    particulars: Any = None  # the method's own record
    design: str = ""
    members: tuple[Member, ...] = ()
    noise_floor: float = 0.0


@dataclass(frozen=True)
class Estimate:
    """Statistics for each factor. On a design, `values` has the flags "significant"."""

    values: dict[str, Array]
    detail: DesignRun
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Runs:
    """A design without the blocks that failed runs spoil. `y` has a value for every row of the data."""

    sample: Sample
    design: Any
    y: Floats

    def values(self, factor: int) -> Floats | None:
        """A factor's value in every row, unless it is a group or a category of more than two levels."""
        first, *others = self.design.factors[factor]
        column = self.sample.inputs[first]
        return None if others or len(column.levels) > 2 else column.values


def evaluate(
    sample: Sample,
    kinds: Collection[str],
    on_design: Callable[[Runs], Estimate],
    on_emulator: Callable[["Surrogate", Progress], Estimate],
    keys: tuple[str, ...],
    source: str,
    seed: int,
    progress: Progress,
) -> Findings:
    """`kinds` are the designs that the method can read, and `keys` its statistics, the headline first."""
    progress(0, "Looking for a design")
    found = recognize(sample) if source == "auto" else None
    wanted = TITLES[next(iter(kinds))]
    if source != "auto":
        reason = "The settings ask for the emulator"
    elif found is None:
        reason = f"The realizations are not a {wanted} design"
    elif found.kind not in kinds:
        reason = f"The realizations are a {TITLES[found.kind]} design, not a {wanted} one"
    elif sample.weight is not None:
        reason = "A design's formula cannot use weights"
    elif (design := _surviving(found, np.isin(np.arange(len(sample.response.values)), sample.rows))) is None:
        reason = (
            f"The realizations are a {TITLES[found.kind]} design that requires the runs that were left out"
        )
    else:
        return _from_design(sample, design, on_design, keys)
    if found is not None and found.kind == "oat":
        raise Refusal(
            "one-at-a-time-only",
            f"{reason}, and no emulator can be fitted to runs that all start from one base point.",
            "Use the oat method, with the base run included, or run a Latin hypercube.",
        )
    return _from_emulator(sample, reason, found is not None, on_emulator, keys, seed, progress)


def stands_out(sizes: Floats) -> Flags:
    return np.nan_to_num(sizes) > NEGLIGIBLE * np.nan_to_num(sizes).max()


def scaled_to_one(totals: Floats) -> Floats:
    return totals / (totals.sum() or 1)


def of_the_response(first: Floats, total: Floats, explained: float) -> dict[str, Array]:
    """An emulator's indices as shares of the variance of the response, which it explains only in part."""
    total = np.clip(total, 0, 1)
    return {
        "total": explained * total,
        "first": explained * np.clip(first, 0, total),
        "si": explained * scaled_to_one(total),
    }


def entry_name(sample: Sample, inputs: tuple[int, ...], groups: Mapping[str, tuple[int, ...]]) -> str:
    named = (name for name, members in groups.items() if members == inputs)
    return next(named, " + ".join(sample.inputs[j].name for j in inputs))


def _surviving(design: Design, ran: Flags) -> Design | None:
    match design:
        case Curves():
            return design if ran[design.rows].all() else None
        case Blocks():
            kept: Design = replace(design, rows=design.rows[ran[design.rows].all(axis=1)])
        case Moves():
            whole = ~np.isin(design.block, design.block[~(ran[design.start] & ran[design.end])])
            parts = {name: getattr(design, name)[whole] for name in ("start", "end", "factor", "block")}
            kept = replace(design, **parts)
    return kept if _count(kept) >= max(FEWEST[design.kind], design.planned / 4) else None


def _count(design: Design) -> int:
    return len(np.unique(design.block) if isinstance(design, Moves) else design.rows)


def _from_design(
    sample: Sample, design: Design, estimator: Callable[[Runs], Estimate], keys: tuple[str, ...]
) -> Findings:
    y = np.full(len(sample.response.values), np.nan)
    y[sample.rows] = sample.y
    estimate = estimator(Runs(sample, design, y))
    unit = {"morris": "paths", "oat": "steps", "pairs": "pairs", "fast": "search curves"}.get(
        design.kind, "blocks"
    )
    text = (
        f"The realizations are verified to be a {TITLES[design.kind]} design, "
        f"and its {_count(design):,} {unit} are used directly."
    )
    notices = [Notice("design", text)]
    if not isinstance(design, Curves) and (lost := design.planned - _count(design)):
        text = f"Failed or missing runs spoil {lost:,} of the {design.planned:,} {unit}, which are left out."
        notices.append(Notice("design-incomplete", text, level="warning"))
    ranking = _ranking(sample, design.factors, {}, estimate.values, keys)
    detail = replace(estimate.detail, design=design.kind)
    return Findings(ranking, None, "design", (*notices, *estimate.notices), detail)


def _from_emulator(
    sample: Sample,
    reason: str,
    designed: bool,
    estimator: Callable[["Surrogate", Progress], Estimate],
    keys: tuple[str, ...],
    seed: int,
    progress: Progress,
) -> Findings:
    from sa_desktop.estimators.surrogate import Surrogate

    model = Surrogate(sample, designed, seed, progress.part(0, 0.7))
    emulation = model.emulation
    nothing = Estimate({key: np.zeros(0) for key in keys}, DesignRun(0))
    estimate = estimator(model, progress.part(0.7, 1)) if model.factors else nothing
    used = [factor.inputs for factor in model.factors]
    covered = {j for inputs in (*used, *model.groups.values()) for j in inputs}
    idle = [inputs for inputs in model.groups.values() if inputs not in used]
    idle += [(j,) for j in range(len(sample.inputs)) if j not in covered]
    significant = model.explained * model.shares > emulation.noise_floor
    values = with_idle({**estimate.values, "significant": significant}, len(idle))

    text = f"{reason}, so the method was run on an emulator fitted to them (held-out R² {emulation.r2:z.2f})."
    notices = [Notice("on-emulator", text)]
    if emulation.r2 < POOR_FIT:
        text = "The emulator explains under half the variance, so inputs that matter may be missing here."
        notices.insert(
            0, Notice("poor-fit", text, "Try the log or rank scale, or more realizations.", "warning")
        )
    if model.groups:
        notices.append(Notice("moved-together", "The inputs of each group are moved together."))
    ranking = _ranking(sample, (*used, *idle), model.groups, values, keys)
    detail = replace(estimate.detail, members=tuple(emulation.members), noise_floor=emulation.noise_floor)
    return Findings(ranking, emulation.r2, "emulator", (*notices, *estimate.notices), detail)


def _ranking(
    sample: Sample,
    factors: Factors,
    groups: Mapping[str, tuple[int, ...]],
    values: dict[str, Array],
    keys: tuple[str, ...],
) -> Ranking:
    """A member of a group has no statistic of its own, and is significant if its group is."""
    names, members = [entry_name(sample, inputs, groups) for inputs in factors], {}
    for name, inputs, significant in zip(names, factors, values["significant"], strict=True):
        if len(inputs) > 1 or name in groups:
            own = {keys[0]: np.full(len(inputs), np.nan), "significant": np.full(len(inputs), significant)}
            members[name] = Ranking.of([sample.inputs[j].name for j in inputs], own, keys[0])
    return Ranking.of(names, values, keys[0], members)


def by_factor(design: Moves) -> list[tuple[Ints, Ints]]:
    """The start rows and end rows of each factor's steps."""
    return [
        (design.start[own], design.end[own])
        for own in (design.factor == k for k in range(len(design.factors)))
    ]
