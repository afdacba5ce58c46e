"""The five questions, answered through the window. The dose is 2 Kd + Rain, of two uniform inputs."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from sa_desktop.core.columns import Column
from sa_desktop.decisions.changes import quantile_of
from sa_desktop.designs.plans import make
from sa_desktop.project.study import Job, Response
from sa_desktop.report.outline import appendix
from sa_desktop.ui.blocks import FigureView, TableView
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages.handles import handles_for
from sa_desktop.ui.pages.reshaping import Reshaping
from sa_desktop.ui.planning import PlanningDialog
from tests.ui.driving import (
    LEFT,
    ask,
    choose,
    click,
    drag,
    finish_run,
    in_dialog,
    move,
    press,
    realizations,
    settle,
    small_dataset,
    small_study,
    type_in,
    visit,
    words,
)

DOSE = Job("Site", "Dose", "Fit")
RUNS = realizations()
_analyzed = []


def opened(window, study):
    window.session.open(study)
    window.session.run()
    finish_run(window)
    return visit(window, "Dose")


@pytest.fixture
def page(window):
    page = opened(window, _analyzed[0] if _analyzed else small_study())
    _analyzed.append(window.session.study)
    return page


def limited(window, limit):
    window.session.edit(window.session.study.with_response(Response("Site", "Dose", limit)), "limit")
    settle(window)


def said(window):
    return window.session.study.response("Site", "Dose")


def mean_after(editor):
    settle(editor.window())
    return editor.outcome.found.after.statistics["mean"].value


def pull(editor, handle, to):
    start = editor.handles.places()[handle]
    drag(editor.handles, start, QPointF(float(editor.handles.ruler(to)), start.y()))
    settle(editor.window())


def shown(page, kind):
    return [each for each in page.findChildren(kind) if each.isVisible()]


def place_of(figure, x, y):
    frame = figure.plot.frames[0]
    return QPointF(float(frame.x(x)), float(frame.y(y)))


def test_a_limit_its_side_and_its_criterion_give_a_verdict_with_no_rerun(page, window, user):
    ask(page, "comply")
    type_in(page.limits.limit, "2")
    assert "It meets the limit" in words(page)
    choose(page.limits.criterion, "Percentile")
    assert "It does not meet the limit" in words(page)
    choose(page.limits.side, "At least")
    assert "It meets the limit" in words(page)
    type_in(page.limits.share, "100")
    assert "cannot be “100”" in user.told[0]
    type_in(page.limits.share, "5")
    assert (said(window).side, str(said(window).criterion)) == ("lower", "p05")
    assert "It does not meet the limit" in words(page)
    assert not window.session.pending
    assert "It does not meet the limit" in words(visit(window, "Summary").verdicts)


def test_a_close_verdict_offers_a_plan_for_more_runs(page, window):
    limited(window, RUNS["Dose"].mean() + 0.03)
    ask(page, "comply")
    (planner,) = (each for each in page.planners.values() if each.isVisible())
    seen = []
    in_dialog(
        PlanningDialog,
        lambda dialog: (seen.extend([dialog.plan.runs, dialog.model.rowCount()]), dialog.reject()),
    )
    click(page, planner.text())
    assert f"About {seen[0]:,} more" in words(page)
    assert seen[1] == 4


def test_more_runs_keep_the_dependence_between_inputs(qtbot):
    dataset = small_dataset(Rain=RUNS["Kd"] + 0.3 * RUNS["Rain"])
    qtbot.addWidget(dialog := PlanningDialog([dataset]))
    dialog.continue_from(dataset, 2000)
    planned = np.corrcoef([column.values for column in make(dialog.plan, dialog.model.definitions)])
    sampled = np.corrcoef([dataset.column(name).values for name in dataset.inputs])
    assert planned[0, 1] == pytest.approx(sampled[0, 1], abs=0.02)
    assert np.abs(planned[:2, 2:]).max() < 0.08


def test_handles_reshape_an_input_and_undo_takes_each_drag_back(page, window):
    limited(window, 1.2)
    ask(page, "what-if")
    editor = page.what_if
    pull(editor, "high", 0.4)
    assert mean_after(editor) == pytest.approx(0.4 + RUNS["Rain"].mean(), abs=0.1)
    assert "would be met" in words(editor)
    press("Ctrl+Z")
    assert mean_after(editor) == pytest.approx(RUNS["Dose"].mean())
    pull(editor, "upper", 0.65)
    pull(editor, "middle", 0.3)
    sample = window.session.study.result(DOSE).sample
    middle, high = quantile_of(sample, "Kd", editor.text.text())(np.array([0.5, 0.9]))
    assert (middle, high - middle) == pytest.approx((0.3, 0.65 - np.median(RUNS["Kd"])), abs=0.015)
    click(editor, "Fix")
    pull(editor, "value", 0.9)
    assert mean_after(editor) == pytest.approx(1.8 + RUNS["Rain"].mean(), abs=0.03)


@pytest.mark.parametrize(
    "kd",
    [RUNS["Kd"], 1e-20 * 100 ** RUNS["Kd"], 1e6 + RUNS["Kd"], -RUNS["Kd"], np.maximum(RUNS["Kd"] - 0.6, 0)],
)
def test_any_drag_of_any_input_gives_a_change_that_can_be_read(qtbot, kd):
    sample, random = small_dataset(Kd=kd).sample("Dose"), np.random.default_rng(0)
    qtbot.addWidget(handles := handles_for(sample, "Kd"))
    handles.resize(330, handles.height())
    texts = set()
    for step in range(40):
        if step % 4 == 0:  # or a deep cut would leave nothing for most drags to move
            handles.show_change("")
        start = list(handles.places().values())[random.integers(5)]
        QTest.mousePress(handles, LEFT, pos=start.toPoint())
        move(handles, QPointF(random.uniform(-50, 380), 50))
        QTest.mouseRelease(handles, LEFT)
        handles.grab()
        texts.add(handles.text)
    assert len(texts) > 10
    assert all(
        np.isfinite(quantile_of(sample, "Kd", text)(np.array([0.1, 0.9]))).all() for text in texts - {""}
    )


def test_the_answer_follows_a_drag_before_it_ends(page, window):
    ask(page, "what-if")
    handles = page.what_if.handles
    start = handles.places()["low"]
    drag(handles, start, QPointF(float(handles.ruler(0.8)), start.y()), release=False)
    assert mean_after(page.what_if) == pytest.approx(1.8 + RUNS["Rain"].mean(), abs=0.05)
    assert said(window).cases == ()


def test_outside_the_sample_there_is_no_figure_but_a_remedy(page, window):
    ask(page, "what-if")
    editor = page.what_if
    type_in(editor.text, "uniform(0.5, 1.5)")
    assert "outside the sampled values" in words(editor)
    assert not shown(editor, FigureView) + shown(editor, TableView)
    click(editor, "Cut off that part")
    assert mean_after(editor) == pytest.approx(1.5 + RUNS["Rain"].mean(), abs=0.05)
    type_in(editor.text, "gaussian(1)")
    assert "no distribution “gaussian”" in words(editor)
    assert said(window).cases[0].changes["Kd"].startswith("uniform(0.5, 1.5) truncate(")


def test_cases_are_printed_and_compared_once_they_are_named(page, window, user):
    def printed():
        return repr(appendix(window.session.study, window.session.study.reports[0]))

    ask(page, "what-if")
    editor = page.what_if
    type_in(editor.text, "0.25")
    choose(editor.input, "Rain")
    type_in(editor.text, "0.5")
    assert mean_after(editor) == pytest.approx(1.0, abs=0.01)
    assert "Kd fixed at 0.25" not in printed()
    type_in(editor.name, "Liner")
    assert "Kd fixed at 0.25" in printed()
    choose(editor.case, "New case")
    type_in(editor.text, "narrow(0.5)")
    type_in(editor.name, "Liner")
    assert "already" in user.told[0]
    click(editor, "Keep")
    ask(page, "what-if", "cases")
    assert "Liner." in words(page)
    assert "Case 2." in words(page)
    ask(page, "what-if", "try")
    click(editor, "Delete")
    assert [case.name for case in said(window).cases] == ["Liner"]


def test_a_level_is_dragged_to_its_chance(window):
    soil = np.arange(200) % 3.0
    study = small_study(Dose=RUNS["Kd"] + 3 * (soil == 1))
    site = study.datasets[0]
    column = Column("Soil", soil, levels=("sand", "clay (wet)", "rock, cracked"))
    page = opened(
        window,
        study.update(replace(site, columns=(*site.columns, column), roles=site.roles | {"Soil": "input"})),
    )
    ask(page, "what-if")
    editor = page.what_if
    for chance in (0.8, 1.0, 0.0):
        drag(editor.handles, editor.handles.bar(1, 0.2).center(), editor.handles.bar(1, chance).topLeft())
        assert mean_after(editor) == pytest.approx(RUNS["Kd"].mean() + 3 * chance, abs=0.05)


@pytest.mark.parametrize("method", ["regression", "pawn", "sobol"])
def test_every_question_has_an_answer_or_a_reason_for_any_method(window, method):
    page = opened(window, small_study(method))
    limited(window, 2)
    assert len(page.tabs.questions) == 5
    for question in page.tabs.questions:
        for view in question.views:
            ask(page, question.key, view.key)
            assert page.tabs.content.view.blocks or page.what_if.outcome.found


def test_a_run_opens_from_a_row_a_point_and_its_id(page, window):
    ask(page, "runs", "extremes")
    grid = shown(page, TableView)[0].grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.model().index(1, 0)).center())
    settle(window)
    assert f"Realization {np.argsort(RUNS['Dose'])[-2] + 1} gives" in words(page.run)
    type_in(page.run.id, "17")
    assert f"Realization 17 gives {RUNS['Dose'][16]:.3g}" in words(page.run)
    type_in(page.run.id, "999")
    assert "No realization “999”" in words(page.run)
    data = visit(window, "Site")
    data.tabs.setCurrentIndex([data.tabs.tabText(n) for n in range(data.tabs.count())].index("Scatter plots"))
    settle(window)
    figure, lowest = shown(data, FigureView)[0], RUNS["Dose"].argmin()
    QTest.mouseClick(
        figure.plot.viewport(), LEFT, pos=place_of(figure, RUNS["Kd"][lowest], RUNS["Dose"][lowest]).toPoint()
    )
    settle(window)
    assert f"Realization {lowest + 1} gives" in words(window.page.run)


def test_a_selection_shows_everywhere_and_becomes_a_filter(page, window):
    data = visit(window, "Site")
    titles = [data.tabs.tabText(n) for n in range(data.tabs.count())]
    data.tabs.setCurrentIndex(titles.index("Scatter plots"))
    settle(window)
    figure = shown(data, FigureView)[0]
    click(figure, "Select")
    area = figure.plot.frames[0].area
    drag(figure.plot.viewport(), QPointF(area.left() + 2, place_of(figure, 0, 2).y()), area.topRight())
    settle(window)
    rows = window.link.rows
    assert abs(len(rows) - (RUNS["Dose"] > 2).sum()) <= 3
    assert "Kd is above" in words(window.selection)
    page = visit(window, "Dose")
    ask(page, "runs", "parallel")
    assert np.array_equal(np.flatnonzero(shown(page, FigureView)[0].plot.selection), rows)
    assert not visit(window, "Summary").window().selection.isVisible()
    visit(window, "Dose")
    click(window.selection, "Use only these")
    assert np.array_equal(window.session.study.dataset("Site").rows, rows)
    assert not window.selection.isVisible()
    press("Ctrl+Z")
    assert len(window.session.study.dataset("Site").rows) == 200
    assert not window.session.pending
    window.link.select(rows)
    press("Esc")
    assert not len(window.link.rows)


def test_what_if_outlasts_changes_to_the_project(page, window):
    ask(page, "what-if")
    click(page, "Realization")
    type_in(page.what_if.text, "0.25")
    window.commands.delete(Place("analysis", "Fit"))
    settle(window)
    assert not page.what_if.isVisible()
    press("Ctrl+Z")
    window.commands.rename(Place("data", "Site"), "Mesa")
    settle(window)
    assert mean_after(visit(window, "Dose").what_if) == pytest.approx(0.5 + RUNS["Rain"].mean(), abs=0.03)


def test_a_result_of_other_realizations_is_not_linked(page, window):
    window.session.edit(window.session.study.update(small_study(seed=1).datasets[0]), "new runs")
    assert window.link.dataset is None


def test_the_text_of_handles_reads_back():
    random = np.random.default_rng(0)
    for _ in range(200):
        numbers = [float(f"{x:.3g}") for x in random.normal(size=5) * 10.0 ** random.integers(-20, 20, 5)]
        fields = dict(zip(("narrow", "scale", "shift", "low", "high"), numbers, strict=True))
        steps = Reshaping(
            random.choice(["", "normal(0, 1)"]), **{k: v for k, v in fields.items() if random.random() < 0.5}
        )
        assert Reshaping.parse(str(steps)) == steps
