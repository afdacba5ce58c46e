"""The whole job in the real window: from an export, through the wizard, to a PDF and a workbook."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pypdf
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QApplication

from sa_desktop.blocks.tables import formatted
from sa_desktop.ui.blocks import TableView
from sa_desktop.ui.outline import SUMMARY, WELCOME
from sa_desktop.ui.wizard import ImportWizard
from tests.ui.driving import (
    click,
    click_line,
    finish_run,
    in_dialog,
    press,
    realizations,
    settle,
    through_wizard,
)

EXACT = {"Kd": 0.8, "Rain": 0.2, "Cover": 0.0, "Idle": 0.0}


@pytest.fixture
def export(tmp_path):
    columns = realizations(500)
    del columns["Flux"]
    path = tmp_path / "site.csv"
    np.savetxt(path, np.transpose([*columns.values()]), delimiter=",", header=",".join(columns), comments="")
    return path


class Clicks(QObject):
    """Counts presses of the mouse button anywhere in the application."""

    def __init__(self):
        super().__init__()
        self.times = set()

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.MouseButtonPress and not isinstance(watched, QWindow):
            self.times.add(event.timestamp())
        return False


def shown_indices(window):
    table = next(view.table for view in window.page.findChildren(TableView) if view.isVisible())
    headings = [field.heading for field in table.fields]
    return {row[headings.index("Input")]: row[headings.index("SI")] for row in table.rows}


def test_from_an_export_to_the_appendix(window, user, export, tmp_path, qapp):
    project, pdf, workbook = (tmp_path / name for name in ("site.saproj", "site.pdf", "site.xlsx"))
    user.files += [export, pdf]
    qapp.installEventFilter(clicks := Clicks())
    in_dialog(ImportWizard, lambda wizard: through_wizard(wizard, ["Dose"]))
    click(window.page, "Import data…")
    finish_run(window)
    click(window.page, "Export PDF…")
    qapp.removeEventFilter(clicks)
    assert 5 <= len(clicks.times) + 2 <= 8  # and one in each of the two file dialogs

    click_line(window.page.cards, 0)
    settle(window)
    indices = shown_indices(window)
    assert indices == pytest.approx(EXACT, abs=0.04)

    user.files += [project, workbook]
    press("Ctrl+S")
    press("Ctrl+W")
    assert window.place == WELCOME
    export.unlink()
    click(window.page, "site")
    assert (window.place, window.session.pending, window.session.queue.busy) == (SUMMARY, (), False)
    click_line(window.page.cards, 0)
    settle(window)
    assert shown_indices(window) == indices
    press("Ctrl+Shift+E")

    lines = [line.split() for page in pypdf.PdfReader(pdf).pages for line in page.extract_text().splitlines()]
    rows = [row for sheet in openpyxl.load_workbook(workbook) for row in sheet.iter_rows(values_only=True)]
    for name in ("Kd", "Rain"):
        assert any(name in line and formatted(indices[name], "index") in line for line in lines)
        assert any(name in row and pytest.approx(indices[name], rel=1e-14) in row for row in rows)


def test_a_pasted_table_is_imported(window, export):
    QApplication.clipboard().setText(export.read_text().replace(",", "\t"))
    in_dialog(ImportWizard, lambda wizard: through_wizard(wizard, ["Dose"]))
    press("Ctrl+V")
    assert window.session.study.datasets[0].inputs == tuple(EXACT)
    assert window.session.queue.busy


@pytest.mark.parametrize("during", ["import", "run", "export"])
def test_quitting_midway_leaves_no_crash_and_no_file(during, tmp_path):
    ended = subprocess.run(
        [sys.executable, "-m", "tests.ui.quitting", during, tmp_path],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (ended.returncode, ended.stdout) == (0, f"quit during the {during}\n"), ended.stderr
    assert "Traceback" not in ended.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["site.csv"] * (during == "import")
