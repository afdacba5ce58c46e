import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from sa_desktop.project.example import example_dataset
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from sa_desktop.ui.planning import PlanningDialog


@pytest.fixture
def opened(qtbot):
    def open_dialog(*datasets):
        dialog = PlanningDialog(datasets)
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog

    return open_dialog


def type_into(qtbot, dialog, row, column, text):
    index = dialog.model.index(row, column)
    dialog.table.setCurrentIndex(index)
    dialog.table.edit(index)
    editor = dialog.table.indexWidget(index)
    if column == 1:
        editor.choose(text)
    else:
        editor.clear()
        qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()


def test_typed_inputs_become_a_plan_and_are_remembered(qtbot, opened, user, tmp_path):
    dialog = opened()
    assert not dialog.exporter.isEnabled()
    type_into(qtbot, dialog, 0, 0, "Kd")
    type_into(qtbot, dialog, 0, 1, "log-normal")
    type_into(qtbot, dialog, 0, 2, "10, 0.5")
    assert "above 1" in dialog.banner.notice.text
    type_into(qtbot, dialog, 0, 2, "10, 2")
    type_into(qtbot, dialog, 1, 2, "1, 3")
    assert [dialog.model.index(0, k).data() for k in (6, 7, 8)] == ["3.20", "10", "31.3"]
    dialog.kind.choose("morris")
    assert dialog.runs.text() == "60 runs"

    user.files.append(tmp_path / "plan.csv")
    dialog.exporter.click()
    plan = load([Request(str(tmp_path / "plan.csv"))])
    assert (plan.inputs, plan.row_count) == (("Kd", "x2"), 60)
    assert "plan.csv is written" in dialog.banner.notice.text
    dialog.reject()
    assert [each.parameters for each in opened().model.definitions] == ["10, 2", "1, 3"]


def test_inputs_are_pasted_saved_and_loaded(opened, user, tmp_path):
    dialog = opened()
    QApplication.clipboard().setText("Depth\tuniform\t-5, -1\t\t\tm\nCover\tdiscrete\tclay, sand\n")
    dialog.paste()
    user.files += [tmp_path / "inputs.csv"] * 2
    dialog.save()
    dialog.table.selectAll()
    dialog.remove()
    assert "at least one input" in dialog.banner.notice.text
    dialog.load()
    found = [(each.name, each.parameters, each.unit) for each in dialog.model.definitions]
    assert found == [("Depth", "-5, -1", "m"), ("Cover", "clay, sand", "")]


def test_a_plan_follows_an_imported_sample(opened, user, tmp_path):
    dataset = example_dataset(200)
    dialog = opened(dataset)
    dialog.samples.menu().actions()[0].trigger()
    dialog.kind.choose("sobol")
    dialog.forms["sobol"].editor("blocks").setText("4096")
    dialog.forms["sobol"].editor("blocks").editingFinished.emit()
    assert "past the limits" in dialog.banner.notice.text and not dialog.exporter.isEnabled()
    dialog.kind.choose("lhs")
    user.files.append(tmp_path / "plan.xlsx")
    dialog.export()
    plan = load([Request(str(tmp_path / "plan.xlsx"))])
    old, new = dataset.column("Infiltration"), plan.column("Infiltration")
    assert np.median(new.values) == pytest.approx(np.median(old.values), rel=0.01)
    assert set(plan.column("Climate").levels) == set(dataset.column("Climate").levels)
