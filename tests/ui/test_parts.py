import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Literal

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Cancelled
from sa_desktop.core.settings import setting
from sa_desktop.ui import messages, places, tasks
from sa_desktop.ui.forms import SettingsForm
from tests.ui.driving import in_dialog


@dataclass(frozen=True)
class Settings:
    trees: int = setting(100, "Trees", "How many trees.", 1, 500)
    loss: Literal["squared", "absolute"] = setting("squared", "Loss", "What is minimized.")
    pairs: bool = setting(False, "Pairs", "Whether pairs are fitted.")


@pytest.fixture
def parent(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    return widget


def endless(progress):
    while True:
        progress(0.5, "Working")
        time.sleep(0.005)


def test_a_form_emits_valid_edits_and_explains_the_rest(qtbot):
    form, edits = SettingsForm(Settings, {"trees": 20}), []
    qtbot.addWidget(form)
    form.edited.connect(lambda *edit: edits.append(edit))
    for typed in ("900", "30"):
        form.editor("trees").setText(typed)
        qtbot.keyClick(form.editor("trees"), Qt.Key.Key_Return)
        complaints = [text.text() for text in form.findChildren(QLabel) if text.property("role") == "error"]
        assert complaints == (
            ["Give a whole number from 1 to 500. It is still 20."] if typed == "900" else []
        )
    form.editor("loss").setCurrentIndex(1)
    form.editor("pairs").click()
    form.set_values({})
    assert edits == [("trees", 30), ("loss", "absolute"), ("pairs", True)]
    assert form.values() == {"trees": 100, "loss": "squared", "pairs": False}


def test_only_the_latest_work_of_a_task_arrives(qtbot, parent):
    task = tasks.Task(parent)
    task.start(endless)
    with qtbot.waitSignal(task.succeeded) as arrived:
        task.start(lambda progress: threading.current_thread().name)
    assert arrived.args == ["task"]


def test_a_wait_can_be_cancelled(parent):
    QTimer.singleShot(tasks.PATIENCE + 200, lambda: QApplication.activeModalWidget().close())
    with pytest.raises(Cancelled):
        tasks.wait_for(parent, "Working", endless)


@pytest.mark.parametrize("cancellable", [True, False])
def test_a_cancel_that_the_work_never_notices(parent, cancellable):
    closed = threading.Event()
    in_dialog(tasks.WaitDialog, lambda dialog: (dialog.close(), closed.set()))
    with pytest.raises(Cancelled) if cancellable else nullcontext():
        assert tasks.wait_for(parent, "Working", lambda _: closed.wait(30), cancellable)


def test_a_refusal_is_shown_as_typed(parent, user):
    def refuse(progress):
        raise Refusal("bad", "<b>x is bad.", "Mend it.")

    with messages.refusals(parent):
        tasks.wait_for(parent, "Working", refuse)
    assert user.told == ["<b>x is bad.\n\nMend it."]


def test_a_target_gets_its_suffix_and_is_not_replaced_unasked(parent, user, tmp_path):
    (tmp_path / "old.pdf").touch()
    user.files += [tmp_path / "rev 1.2", tmp_path / "old"]
    assert places.choose_target(parent, "Export", "a", "PDF (*.pdf)") == tmp_path / "rev 1.2.pdf"
    assert places.choose_target(parent, "Export", "a", "PDF (*.pdf)") is None
    assert "old.pdf already exists" in user.told[0]
