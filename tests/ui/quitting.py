"""Starts the application, and has the user close it in the middle of an import, a run or an export."""

import os
import sys
import traceback
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from sa_desktop.core import workers
from sa_desktop.ui import app, faults, preload, tasks
from sa_desktop.ui.window import MainWindow
from tests.ui.driving import click, finish_run, in_dialog, small_study, until


def close(window):
    """Each dialog's close button, front first, and then the window's."""
    if dialog := QApplication.activeModalWidget():
        dialog.close()
        QTimer.singleShot(20, window, lambda: close(window))
    else:
        print("quit during the", during)
        window.close()


def begin(window, *_):
    preload.wait()
    from sa_desktop.ui.wizard import ImportWizard

    if during == "import":
        np.savetxt(path := folder / "site.csv", np.random.default_rng(0).random((300, 40)), delimiter=",")
        in_dialog(ImportWizard, lambda wizard: (click(wizard, "Next"), close(window)))
        window.commands.import_files([path])
        return
    window.session.edit(small_study(), "import")
    window.session.run()
    if during == "run":
        until(lambda: window.session.queue.running)
        close(window)
    else:
        finish_run(window)
        in_dialog(tasks.WaitDialog, lambda _: close(window))
        window.export(".pdf")


def discard(box):
    next(button for button in box.buttons() if button.text() == "Don't Save").click()


if __name__ == "__main__":
    during, folder = sys.argv[1], Path(sys.argv[2])
    tasks.PATIENCE, workers.MOST_WORKERS = 0, 1
    faults.hook = lambda *fault: (traceback.print_exception(*fault), os._exit(1))
    MainWindow.begin, QMessageBox.exec = begin, discard
    QFileDialog.getSaveFileName = lambda *_: (str(folder / "site.pdf"), "")
    sys.exit(app.launch())
