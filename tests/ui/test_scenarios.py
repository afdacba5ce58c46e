"""Several designs in the real window."""

import random

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QInputDialog

from sa_desktop.project import storage
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset import edits
from sa_desktop.ui.outline import Place
from sa_desktop.ui.wizard import ImportWizard
from sa_desktop.ui.wizard.grouping import GroupingDialog
from tests.tables.designs import dose, table, twelve_files
from tests.ui.driving import (
    click,
    click_line,
    finish_run,
    in_dialog,
    mark_responses,
    realizations,
    settle,
    small_dataset,
    spin,
    through_wizard,
    until,
    visit,
)
from tests.ui.test_main_job import Clicks

PEAK = "Peak [mSv]"


def drop(window, files, act=lambda wizard: through_wizard(wizard, [PEAK])):
    before, mime = len(window.session.study.datasets), QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    in_dialog(ImportWizard, act)
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, mime, *buttons))
    until(lambda: len(window.session.study.datasets) > before)


def tab(window, title):
    page = window.page
    page.tabs.setCurrentIndex([page.tabs.tabText(n) for n in range(page.tabs.count())].index(title))
    settle(window)
    return page.panes[title]


def test_from_twelve_files_to_the_appendix_in_at_most_twelve_clicks(qtbot, qapp, window, user, tmp_path):
    files = random.Random(0).sample(twelve_files(tmp_path), 12)
    user.files.append(pdf := tmp_path / "appendix.pdf")
    qapp.installEventFilter(clicks := Clicks())
    drop(window, files)
    finish_run(window)
    click_line(window.page.cards, 0)
    settle(window)
    questions = window.page.tabs.bar
    qtbot.mouseClick(questions, Qt.MouseButton.LeftButton, pos=questions.tabRect(0).center())
    settle(window)
    limit = window.page.limits.limit
    assert limit.isVisible()
    qtbot.mouseClick(limit, Qt.MouseButton.LeftButton)
    qtbot.keyClicks(limit, "4\r")
    criterion = window.page.limits.criterion
    qtbot.mouseClick(criterion, Qt.MouseButton.LeftButton)
    spin(qapp.doubleClickInterval() / 1000 + 0.1)  # until then, the list ignores a click
    choices = criterion.view()
    point = choices.visualRect(choices.model().index(criterion.findData("percentile"), 0)).center()
    qtbot.mouseClick(choices.viewport(), Qt.MouseButton.LeftButton, pos=point)
    visit(window, "Summary")
    finish_run(window)
    click(window.page, "Export PDF…")
    qapp.removeEventFilter(clicks)
    assert 7 <= len(clicks.times) + 2 <= 12  # and the drop, and one in the file dialog
    study = window.session.study
    assert {each.name: study.response(each.name, PEAK).limit for each in study.datasets} == {
        "DesignA": 4,
        "DesignB": 4,
    }
    assert str(study.response("DesignB", PEAK).criterion) == "p95"
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(pdf).pages)
    assert all(words in text for words in ("DesignA", "DesignB", "does not meet", "meets"))


def test_the_responses_of_many_scenarios_are_listed_once(window):
    many = {f"Well {number}": realizations()["Kd"] * number for number in range(1, 29)}
    one = edits.with_roles(small_dataset(**many), dict.fromkeys(many, "response"))
    window.session.open(
        Study(tuple(edits.as_scenario(one, "Site", name) for name in "ABCDEF"), (Analysis(),))
    )
    sidebar = window.sidebar

    def listed():
        shown = (place for row, place in enumerate(sidebar.places) if place and not sidebar.isRowHidden(row))
        return [place.name for place in shown if place.kind == "response"]

    assert listed() == [job.dataset for job in window.page.cards.jobs] == ["A"] * 30
    visit(window, "Flux")
    click_line(sidebar, [entry.text for entry in sidebar.entries].index("Responses of A"))
    (menu := QApplication.activePopupWidget()).actions()[3].trigger()
    menu.close()
    assert (window.place, listed()) == (Place("response", "D", "Flux"), ["D"] * 30)


def test_the_wizard_says_what_it_took_the_tables_for_and_can_be_corrected(window, tmp_path):
    files = [table(tmp_path / f"{name}.csv", 1, seed) for seed, name in enumerate(("wet", "dry", "drier"))]

    def name_them(dialog):
        dialog.table.item(2, 1).setText("Wet")
        click(dialog, "Group")

    def correct(wizard):
        mark_responses(wizard, [PEAK])
        assert "3 tables are taken as replicates" in wizard.joined.notice.text
        wizard.roles.search.setText("Idle")
        click(wizard, "Ignored")
        for key, count in (("apart", 3), ("pool", 1), ("named", 2)):
            if key == "named":
                in_dialog(GroupingDialog, name_them)
            wizard.grouping.choose(key)
            wizard.grouping.activated.emit(wizard.grouping.currentIndex())
            assert len(wizard.datasets) == count
        click(wizard, "Next")
        click(wizard, "Import")

    drop(window, files, correct)
    found = {each.name: (each.row_count, each.roles["Idle"]) for each in window.session.study.datasets}
    assert found == {"Wet": (60, "ignored"), "Scenario 1": (120, "ignored")}


def test_a_formula_is_previewed_and_marks_reach_every_scenario(qtbot, window, tmp_path, monkeypatch):
    drop(window, twelve_files(tmp_path))
    window.session.cancel()
    visit(window, "DesignB")
    formulas = tab(window, "Formulas")
    qtbot.keyClicks(formulas.formula, "Peak / Kx")
    assert "character 8" in formulas.preview.notice.text and not formulas.add.isEnabled()
    qtbot.keyClicks(formulas.formula, "\b\b2")
    settle(window)
    assert f"{dose(0.25, 1)[0] / 2:.4g}" in formulas.preview.notice.text
    qtbot.keyClicks(formulas.name, "Half\r")
    columns = tab(window, "Columns")
    monkeypatch.setattr(QInputDialog, "getItem", lambda *given: (given[3][0], True))
    for found, words in (("Rain", "aleatory"), ("Half", "Intermediate"), ("Dose[*]", "contributors to")):
        columns.search.setText(found)
        next(each for each in columns.menu.actions() if words in each.text().replace("&", "")).trigger()
    other = window.session.study.dataset("DesignA")
    assert other.column("Half").values[:60] == pytest.approx(dose(1, 1) / 2)
    assert (other.aleatory, other.intermediates) == (("Rain",), ("Half",))
    assert other.contributors == {"Total": ("Dose[Tc]", "Dose[I]")}

    before = window.session.study.dataset("DesignB")
    in_dialog(
        ImportWizard,
        lambda wizard: [mark_responses(wizard, []), click(wizard, "Next"), click(wizard, "Replace")],
    )
    click(tab(window, "Sources"), "Add or remove files…")
    after = window.session.study.dataset("DesignB")
    assert after is not before and (after.ids, after.assessment) == (other.ids, other.assessment)
    assert (after.digest("Half"), after.roles, after.aleatory) == (
        before.digest("Half"),
        before.roles,
        ("Rain",),
    )

    drop(window, [table(tmp_path / "DesignC.csv", 0.5, 1)])
    assert window.session.study.dataset("DesignC").intermediates == ("Half",)
    storage.save(window.session.study, path := tmp_path / "site.saproj")
    again = edits.excluding(storage.load(path).dataset("DesignA"), [0])
    assert again.column("Half").values[:60] == pytest.approx(dose(1, 1) / 2)


def test_a_column_given_the_role_of_scenario_splits_its_data_set(window):
    window.session.open(Study((small_dataset(Cover=np.arange(200) % 2.0),), (Analysis(),)))
    visit(window, "Site")
    columns = tab(window, "Columns")
    columns.search.setText("Cover")
    next(each for each in columns.menu.actions() if "Scenario" in each.text()).trigger()
    assert [(each.name, each.row_count) for each in window.session.study.datasets] == [
        ("Cover 0", 100),
        ("Cover 1", 100),
    ]
    window.session.undo()
    assert len(window.session.study.datasets) == 1
