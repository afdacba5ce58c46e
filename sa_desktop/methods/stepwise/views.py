"""The steps of a stepwise regression."""

from typing import Any

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Bars, Figure, Panel
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.results import Result
from sa_desktop.methods.stepwise.estimator import StepwiseFit
from sa_desktop.views.definitions import dependent_rows
from sa_desktop.views.display import Display
from sa_desktop.views.glossary import statistic
from sa_desktop.views.ranking import MOST_BARS, ranking_bars, ranking_table
from sa_desktop.views.regression import BETWEEN_SETS, unsigned_note
from sa_desktop.views.wording import subject


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    keys = ("srrc", "ssrrc", "prcc", "spearman", "src", "ssrc", "pcc", "pearson", "step", "p")
    every = (ranking_bars(result, display), ranking_table(result, display, keys, note=unsigned_note(result)))
    return (
        Section("Steps", (_steps(result, display), Section("", _growth(result, display), "bars")), "ranking"),
        Section("All inputs", every, "bars"),
    )


def definition(result: Result) -> tuple[Block, ...]:
    fit: StepwiseFit = result.findings.detail
    ranks, shared = result.settings["ranks"], result.settings["allow_for_inputs"]
    allowance = (
        f" These are {result.settings['entry']:g} and {result.settings['exit']:g} divided by the number of "
        "inputs, so that the chance of a false entry does not grow with that number."
        if shared
        else " These levels apply to each test alone, so among many inputs some will enter by chance."
    )
    return (
        Paragraph(
            f"A linear model of the response{'’s ranks on the inputs’ ranks' if ranks else ''} is built one "
            "input at a time. At each step the input with the smallest p value in a partial F test enters, "
            f"if that is under {fit.entry:.3g} and its trend does not rest on a few extreme realizations. "
            f"An input leaves if its p value rises above {fit.exit:.3g}.{allowance} A category enters or "
            "leaves whole."
        ),
        Paragraph(
            f"{'SRRC' if ranks else 'SRC'} is the standardized coefficient in the final model, and "
            "cumulative R² is that of the fitted realizations after each step. Held-out R² repeats the "
            "whole selection in each of ten folds."
        ),
        *dependent_rows(result, BETWEEN_SETS),
    )


def json(result: Result) -> dict[str, Any]:
    fit: StepwiseFit = result.findings.detail
    steps = zip(fit.inputs, fit.moves > 0, fit.p, fit.r2, strict=True)
    return {"steps": [dict(zip(("name", "entered", "p", "r2"), step, strict=True)) for step in steps]}


def _steps(result: Result, display: Display) -> Table:
    fit: StepwiseFit = result.findings.detail
    ranking = result.ranking
    rows = tuple(
        (
            step,
            result.sample.title(name) + ("" if move > 0 else " (removed)"),
            ranking[name][ranking.by] if ranking[name]["step"] == step else None,
            float(r2),
            float(p),
        )
        for step, (name, move, r2, p) in enumerate(zip(fit.inputs, fit.moves, fit.r2, fit.p, strict=True), 1)
    )
    outcome = "" if rows else "No input met the rule for entry."
    return Table(
        f"Stepwise {'rank ' if result.settings['ranks'] else ''}regression for {subject(result)}",
        (
            statistic("step"),
            Field("Input"),
            *(statistic(key) for key in (ranking.by, "cumulative_r2", "p")),
        ),
        rows,
        " ".join(filter(None, (outcome, f"Held-out R² is {result.r2:z.3f}.", unsigned_note(result)))),
        min(len(rows), display.table_rows),
        fit.inputs,
        key=("stepwise-steps-table",),
    )


def _growth(result: Result, display: Display) -> tuple[Block, ...]:
    fit: StepwiseFit = result.findings.detail
    names = fit.inputs[: min(display.table_rows, MOST_BARS)]
    if not names:
        return ()
    after, places = fit.r2[: len(names)], np.arange(len(names), dtype=float)
    before = np.r_[0, after[:-1]]
    marks = (
        Bars(places, before, "pale", horizontal=True),
        Bars(
            places,
            after,
            horizontal=True,
            base=before,
            texts=tuple(f"{r2:.3f}" for r2 in after),
            inputs=names,
        ),
    )
    steps = Axis(
        categories=tuple(f"{step}. {result.sample.title(name)}" for step, name in enumerate(names, 1))
    )
    panel = Panel(marks, Axis("Cumulative R²"), steps)
    return (
        Figure(
            f"What each step adds to R² for {subject(result)}",
            (panel,),
            height=0.9 + 0.23 * len(names),
            key=("stepwise-growth",),
        ),
    )
