"""FAST's indices and the spectra that they are read from."""

import numpy as np

from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Line, Panel, Points
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.methods.fast.estimator import Spectra
from sa_desktop.views.chosen_points import indices_section, provenance, scaling
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import subject

FLOOR = 1e-6  # the least share that a spectrum shows


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    spectra: Spectra | None = result.findings.detail.particulars
    panels = tuple(
        _spectrum(result, spectra, name, shares)
        for name, shares in (zip(spectra.names, spectra.shares, strict=True) if spectra else ())
        if spectra and name in result.ranking.significant
    )
    figure = Figure(
        f"Spectra of {subject(result)} along each leading input's search curve. The dots make up its "
        "first-order index, and all but the grey part its total.",
        panels,
        columns=min(len(panels), 2),
        height=0.3 + 2.1 * ((len(panels) + 1) // 2),
        key=("fast",),
    )
    return indices_section(result, display), *([Section("Spectrum", (figure,), "details")] if panels else [])


def definition(result: Result) -> tuple[Block, ...]:
    run = result.findings.detail
    size = f"search curves of {run.size:,} points" + (
        f" and {run.particulars.harmonics} harmonics" if run.particulars else ""
    )
    return (
        Paragraph(
            "Each input has a search curve, along which it oscillates at a high frequency ω while the "
            "others oscillate slowly. Each input's quantile follows"
        ),
        Equation(
            "u_i (s) = 1/2 + 1/pi arcsin(sin(omega_i s + phi_i))", "ui(s) = 1/2 + arcsin(sin(ωi s + φi)) / π"
        ),
        Paragraph(
            "The first-order index is the share of the response's variance at ω and its harmonics. The total "
            f"index is the share at all frequencies above ω/2. {scaling(result)}"
        ),
        provenance(
            result,
            size,
            "Some variance leaks into every total, so an input is ranked only if the variance gathers around "
            "its own harmonics.",
        ),
    )


def _spectrum(result: Result, spectra: Spectra, name: str, shares: Floats) -> Panel:
    frequencies, shown = np.arange(1.0, len(shares) + 1), np.maximum(shares, FLOOR)
    slow, own = spectra.frequency // 2, spectra.frequency * np.arange(1, spectra.harmonics + 1) - 1
    own = own[own < len(shares)]
    entry = result.ranking[name]
    return Panel(
        (
            Line(frequencies[: slow + 1], shown[: slow + 1], "muted", width=1),
            Line(frequencies[slow:], shown[slow:], width=1),
            Points(frequencies[own], shown[own], "contrast", size=6.0, opacity=1.0),
        ),
        Axis("Frequency"),
        Axis("Share of the variance", log=True, range=(FLOOR / 2, 2)),
        entry_title(result, name),
        f"first-order {entry['first']:.3f}, total {entry['total']:.3f}",
    )
