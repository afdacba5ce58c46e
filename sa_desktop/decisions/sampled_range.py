"""How much of a changed distribution lies where no realization was."""

from collections.abc import Mapping

import numpy as np

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.inputs import sampled
from sa_desktop.decisions.population import Population
from sa_desktop.decisions.reweighting import Copula, ranks_among
from sa_desktop.tables.wording import quoted

MOST_OUTSIDE = 0.05
_BEYOND_FURTHEST = 1.2  # times the furthest realization's squared distance, at which a combination is unseen
_END_GAPS = 5  # the outermost gaps between sampled values, which tell how far off the true end may be


def share_outside(
    population: Population, changed: Mapping[str, Floats], x: Floats, moved: list[int]
) -> float:
    """Refuses over 5%. `x` is the population's inputs, with the `changed` values in the `moved` columns."""
    shares = {name: _unsampled(population.sample, name, values).mean() for name, values in changed.items()}
    alone = float(1 - np.prod([1 - share for share in shares.values()]))
    if alone > MOST_OUTSIDE:
        names = quoted([name for name, share in shares.items() if share > MOST_OUTSIDE / len(shares) / 2])
        raise Refusal(
            "outside-sample",
            f"{alone:.1%} of the new distribution lies outside the sampled values of {names}, where "
            "nothing is known.",
            "Keep within them, or run the simulator there.",
        )
    sets = [unit for unit in population.units if len(unit) > 1 and set(unit) & set(moved)]
    together = float(1 - np.prod([1 - _unseen_together(population, unit, x) for unit in sets]))
    if together > MOST_OUTSIDE:
        names = quoted([population.names[j] for unit in sets for j in unit])
        raise Refusal(
            "outside-sample",
            f"{names} depend on each other, and {together:.1%} of the new distribution has combinations "
            "of them that were never sampled.",
            "Change them together, or by less.",
        )
    return max(alone, together)


def _unseen_together(population: Population, unit: tuple[int, ...], x: Floats) -> float:
    from scipy.special import ndtri

    copula = Copula(population, unit)
    ranks = [ranks_among(population.x[:, j], x[:, j], population.ranks[:, j]) for j in unit]
    furthest = _BEYOND_FURTHEST * copula.distance(copula.scores).max()
    return float(np.mean(copula.distance(ndtri(np.column_stack(ranks))) > furthest))


def _unsampled(sample: Sample, name: str, values: Floats) -> Flags:
    """Where values lie outside an input's sampled range, or between the few values that it took."""
    if (known := sampled(sample, name).values) is not None:
        return np.isclose(values[:, None], known, rtol=1e-6, atol=0).sum(axis=1) == 0
    seen = np.unique(sample.values(name))
    slack = 2 / _END_GAPS  # so that the very end of a bounded distribution counts as sampled
    low, high = (
        seen[0] - slack * (seen[_END_GAPS] - seen[0]),
        seen[-1] + slack * (seen[-1] - seen[-1 - _END_GAPS]),
    )
    return (values < (max(low, 0) if seen[0] >= 0 else low)) | (values > high)
