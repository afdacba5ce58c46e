"""Elementary effects: their mean size against their spread."""

import numpy as np

from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Labels, Line, Panel, Points
from sa_desktop.core.results import Result
from sa_desktop.views.chosen_points import UNDIRECTED, provenance, source_note
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.standard import ranking_section
from sa_desktop.views.wording import counted, subject

LABELLED = 8


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    spread = result.ranking.values["sigma"][: len(result.ranking.significant)]
    note = f"{source_note(result)} {UNDIRECTED if np.isnan(spread).any() else ''}".strip()
    ranking = ranking_section(
        result, display, ("mu_star", "mu_star_low", "mu_star_high", "mu", "sigma"), note=note
    )
    if np.isnan(spread).all():
        return (ranking,)
    return ranking, Section("Effect and spread", (_plane(result),), "details")


def definition(result: Result) -> tuple[Block, ...]:
    run = result.findings.detail
    return (
        Paragraph(
            "A path changes one input at a time by a step Δ on a grid, on which each input's range is 1. "
            "Each step gives an elementary effect:"
        ),
        Equation(
            'd_i = (f(x + Delta e_i) - f(x)) / Delta, quad mu_i^* = "mean" abs(d_i)',
            "di = (f(x + Δ ei) − f(x)) / Δ,   μ*i = mean |di|",
        ),
        Paragraph(
            "μ* ranks the inputs. μ, the mean effect, gives the direction. σ, the effects' standard "
            "deviation, is large where the response is curved or the input interacts with others."
        ),
        provenance(result, f"{counted(run.size, 'path')} on a grid of {run.levels} levels"),
    )


def _plane(result: Result) -> Figure:
    ranking = result.ranking
    shown = np.flatnonzero(ranking.values["significant"] & np.isfinite(ranking.values["sigma"]))
    size, spread = ranking.values["mu_star"][shown], ranking.values["sigma"][shown]
    titles = tuple(entry_title(result, ranking.names[k]) for k in shown)
    named = np.flatnonzero(size >= 0.08 * size.max())[:LABELLED]
    ends = np.array([0, 1.2 * size.max()])
    top = 1.15 * max(spread.max(), 0.3 * size.max())
    marks = (
        Line(ends, ends, "muted", "σ = μ*: above, strongly curved or interacting", 1, readable=False),
        Line(
            ends,
            ends / 10,
            "muted",
            "σ = μ*/10: below, nearly a straight line",
            1,
            dashed=True,
            readable=False,
        ),
        Points(size, spread, size=8.0, opacity=0.9, labels=titles),
        Labels(size[named], spread[named], tuple(titles[k] for k in named)),
    )
    panel = Panel(
        marks,
        Axis("Mean absolute effect μ*", range=(0, ends[1])),
        Axis("Spread of the effects σ", range=(-0.04 * top, top)),
    )
    return Figure(f"Elementary effects on {subject(result)}", (panel,), height=4.0, key=("morris-plane",))
