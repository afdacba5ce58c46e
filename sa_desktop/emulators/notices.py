"""What a reader must be told about a fit."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.core.notices import Notice
from sa_desktop.core.results import POOR_FIT, Ranking
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.indices.entries import Entry
from sa_desktop.emulators.indices.unexplained import Unexplained, noise_floors

_FAIR_FIT = 0.8
_REMEDY = (
    "Check that every uncertain input was exported. More realizations, or the log or rank scale, may help."
)


def notices_of(fit: Fit, entries: Sequence[Entry], ranking: Ranking, left: Unexplained) -> tuple[Notice, ...]:
    problem, notices = fit.problem, []
    if not ranking.significant:
        text = f"No input can be distinguished from noise (held-out R² {fit.r2:z.2f}), so none is ranked."
        notices.append(Notice("no-fit", text, _REMEDY, "warning"))
    elif fit.r2 < POOR_FIT:
        text = (
            f"The fit explains only {fit.r2:.0%} of the variance. The ranked inputs do matter, but the rest "
            "of the variance could change their order, or belong to others."
        )
        notices.append(Notice("poor-fit", text, _REMEDY, "warning"))
    elif fit.r2 < _FAIR_FIT:
        cause = "which may belong to any input"
        if left.noise > left.missed:
            cause = "most of which is noise, or comes from inputs that were not exported"
        text = f"The fit leaves {1 - fit.r2:.0%} of the variance unexplained, {cause}."
        notices.append(Notice("unexplained", text, _REMEDY))
    if not fit.learners:
        text = (
            f"The {len(problem.y)} realizations are every combination of the inputs' levels, so the indices "
            "are exact sums of squares and nothing is held out. This assumes that the simulator gives the "
            "same result whenever it is given the same inputs."
        )
        notices.append(
            Notice("complete-factorial", text, "If it does not, run each combination twice.", "warning")
        )
    if np.ptp(floors := noise_floors(left.chance)) > floors.min():
        text = (
            f"Inputs that change only between the {problem.clusters:,} independent sets of realizations "
            f"have a higher noise floor, of {floors.max():.3f}."
        )
        notices.append(Notice("outer-noise-floor", text))
    if linked := [entry.name for entry in entries if entry.dependent and entry.name in ranking.significant]:
        text = (
            "Inputs that depend on each other cannot be given separate indices, so each such set is ranked "
            f"as one group: {'; '.join(linked)}."
        )
        notices.append(Notice("dependent-inputs", text))
    if problem.points < len(problem.y) and problem.sample.clusters is None:
        text = (
            f"The {len(problem.y):,} realizations hold only {problem.points:,} different sets of inputs. "
            "Those that share a set were held out together."
        )
        notices.append(Notice("repeated-rows", text))
    return tuple(notices)
