"""Redraws the manual's pictures in docs/images from the example. It needs no display.

python -m tests.benchmarks.screenshots
"""

import csv
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from sa_desktop.core.files import bundled
from sa_desktop.project.example import example_dataset
from sa_desktop.tables.dataset.edits import texts
from sa_desktop.ui import app, preload, theme
from sa_desktop.ui.wizard import ImportWizard
from tests.ui.driving import ask, choose, click, drag, finish_run, mark_responses, settle, spin, until, visit

SIZE = 1366, 840


def save(widget, name):
    spin(1)
    settle(widget)
    spin(1)
    path = bundled("docs", "images", f"{name}.png")
    widget.grab().save(str(path))
    Image.open(path).convert("RGB").quantize(
        dither=Image.Dither.NONE, method=Image.Quantize.MAXCOVERAGE, kmeans=4
    ).save(path, optimize=True)


def export_of(dataset, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["Realization", *(column.name for column in dataset.columns)])
        table.writerow(["", *(column.unit for column in dataset.columns)])
        cells = (texts(c) if c.levels else [f"{value:.5g}" for value in c.values] for c in dataset.columns)
        table.writerows(zip(range(1, dataset.row_count + 1), *cells, strict=True))
    return path


def import_wizard(window, folder):
    dataset = example_dataset()
    wizard = ImportWizard(window.session, [export_of(dataset, folder / "Mesa Flats.csv")], window)
    wizard.resize(1120, 680)
    wizard.show()
    save(wizard, "wizard")
    mark_responses(wizard, [name for name in dataset.responses if not dataset.history(name)])
    wizard.roles.table.scrollToBottom()
    save(wizard, "roles")
    wizard.reject()


def what_if(window, page):
    """Cuts the infiltration off at its median."""
    ask(page, "what-if")
    editor = page.what_if
    choose(editor.input, "Net infiltration (mm/yr)")
    places = editor.handles.places()
    drag(editor.handles, places["high"], QPointF(places["middle"].x(), places["high"].y()))
    save(window, "what-if")


def main():
    bundled("docs", "images").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(SA_DESKTOP_HOME=folder, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
        window = app.start(application := QApplication([]))
        sys.excepthook = sys.__excepthook__
        theme.apply(application, dark=False)
        preload.wait()
        window.resize(*SIZE)
        save(window, "welcome")
        import_wizard(window, Path(folder))
        click(window.page, "Open the example")
        finish_run(window, 600)
        window.statusBar().clearMessage()
        save(window, "summary")
        click(visit(window, "Intruder dose"), "Input curve")
        window.sidebar.setFocus()
        save(window, "results")
        click(window.page, "Input curve")
        ask(page := visit(window, "Groundwater dose"), "drivers", "sheet")
        save(window, "sheet")
        what_if(window, page)
        visit(window, "Comparison")
        save(window, "comparison")
        preview = visit(window, "Appendix").preview
        until(lambda: not preview.busy)
        save(window, "report")
        app.finish(window)


if __name__ == "__main__":
    main()
