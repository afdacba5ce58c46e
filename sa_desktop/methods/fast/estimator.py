"""The extended Fourier amplitude sensitivity test: Saltelli, Tarantola and Chan (1999).

The paper has no test of significance. Here an input is ranked only if the variance gathers around its own
harmonics. On the emulator all the curves share one estimate of the variance.
"""

from typing import TYPE_CHECKING

import numpy as np

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.designs.points import fast_curve, fast_frequency
from sa_desktop.estimators.chosen_points import (
    NEGLIGIBLE,
    DesignRun,
    Estimate,
    Runs,
    entry_name,
    of_the_response,
    scaled_to_one,
)

if TYPE_CHECKING:
    from sa_desktop.estimators.surrogate import Surrogate

KEYS = ("total", "first", "si")
KEPT = 6  # the leading inputs whose spectra are kept
HARMONICS, LENGTH = 8, 2049  # on the emulator


@record("spectra")
class Spectra:
    """For the curve of each of `names`, the share of the variance at the frequencies 1, 2, 3 and so on."""

    names: tuple[str, ...]
    shares: Floats
    frequency: int
    harmonics: int


def on_design(runs: Runs) -> Estimate:
    y, harmonics = runs.y[runs.design.rows], runs.design.harmonics
    power = _power(y / (np.ptp(y) or 1))
    shares = power / np.maximum(power.sum(axis=1, keepdims=True), 1e-25)
    length, frequency = y.shape[1], fast_frequency(y.shape[1], harmonics)
    first, total = _indices(shares, frequency, harmonics)
    significant = _resonates(shares, frequency) & (total > NEGLIGIBLE**2)
    values = {"total": total, "first": first, "si": scaled_to_one(total), "significant": significant}
    needed = 4 * harmonics**2 * (len(y) - 1) + 1
    text = (
        f"With {length:,} runs to a curve, some inputs share a frequency, so the indices are approximate. "
        f"Separate frequencies take {needed:,}."
    )
    notices: tuple[Notice, ...] = (
        (Notice("shared-frequencies", text, "Compare with auto.", "warning"),) if length < needed else ()
    )
    if (leak := total[~significant].max(initial=0)) > 0.02:
        text = (
            f"An input with no clear effect of its own has a total of {leak:.2f}. Sharp changes in the "
            "response leak about that much into every total."
        )
        notices += (Notice("leakage", text, "Compare with auto.", "warning"),)
    spectra = _spectra(list(runs.sample.names), shares, total * significant, frequency, harmonics)
    return Estimate(values, DesignRun(length, particulars=spectra), notices)


def on_emulator(model: "Surrogate", progress: Progress, curves: int) -> Estimate:
    """All spectra are divided by one variance, which is steadier than each curve's own."""
    count, frequency = len(model.factors), fast_frequency(LENGTH, HARMONICS)
    power = np.zeros((count, LENGTH // 2))
    for turn in range(count * curves):
        u = fast_curve(LENGTH, count, turn % count, HARMONICS, model.rng)
        y = model(u, progress.part(turn / (count * curves), (turn + 1) / (count * curves)))
        power[turn % count] += _power(y / model.unit) / curves
    shares = power / (np.var(model(model.points(4096)[0], progress.part(1, 1)) / model.unit) or 1)
    values = of_the_response(*_indices(shares, frequency, HARMONICS), model.explained)
    names = [entry_name(model.sample, factor.inputs, model.groups) for factor in model.factors]
    spectra = _spectra(names, model.explained * shares, values["total"], frequency, HARMONICS)
    return Estimate(values, DesignRun(LENGTH, particulars=spectra))


def _power(y: Floats) -> Floats:
    """The variance at the frequencies 1, 2, 3 and so on."""
    length = y.shape[-1]
    centred = y - y.mean(axis=-1, keepdims=True)
    return 2 * np.abs(np.fft.rfft(centred)[..., 1 : (length + 1) // 2] / length) ** 2


def _indices(shares: Floats, frequency: int, harmonics: int) -> tuple[Floats, Floats]:
    first = shares[:, frequency - 1 : frequency * harmonics : frequency].sum(axis=1)
    return first, shares[:, frequency // 2 :].sum(axis=1)


def _resonates(shares: Floats, frequency: int) -> Flags:
    """Whether the variance gathers around the input's harmonics. What leaks from other inputs does not."""
    turns = np.arange(1, shares.shape[1] + 1) / frequency
    near = (np.abs(turns - turns.round()) < 0.25) & (turns > 0.5)
    gathers = shares[:, near].mean(axis=1) > 2 * shares[:, ~near & (turns > 0.5)].mean(axis=1)
    for turn in (1, 2):
        beside = (np.abs(turns - turn) <= 0.25) & (turns != turn)
        gathers |= shares[:, turn * frequency - 1] > 2.5 * shares[:, beside].max(axis=1)
    return gathers


def _spectra(names: list[str], shares: Floats, totals: Floats, frequency: int, harmonics: int) -> Spectra:
    leading = np.argsort(-totals, kind="stable")[:KEPT]
    return Spectra(tuple(names[k] for k in leading), shares[leading], frequency, harmonics)
