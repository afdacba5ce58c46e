"""A small study with known drivers, and ways to work the window as a user does."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMainWindow

from sa_desktop.core.columns import Column
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui.blocks.figure import Plot
from sa_desktop.ui.data.column_model import HEADINGS
from sa_desktop.ui.tasks import Task

LEFT = Qt.MouseButton.LeftButton


def realizations(rows=200, seed=0):
    """Of the dose's variance, Kd has 0.8 and Rain 0.2. The flux follows Cover alone."""
    kd, rain, cover, idle = np.random.default_rng(seed).random((4, rows))
    return {"Kd": kd, "Rain": rain, "Cover": cover, "Idle": idle, "Dose": 2 * kd + rain, "Flux": 2 - cover**2}


def small_dataset(name="Site", seed=0, **changed):
    columns = realizations(seed=seed) | changed
    roles = {name: "response" if name in ("Dose", "Flux") else "input" for name in columns}
    return Dataset(name, tuple(Column(*column) for column in columns.items()), roles)


def small_study(method="pce", **changed):
    return Study((small_dataset(**changed),), (Analysis("Fit", method),), (Report(),))


def find_button(parent, text):
    buttons = (each for each in parent.findChildren(QAbstractButton) if each.isVisible())
    (found,) = (each for each in buttons if each.text().replace("&", "").strip() == text)
    return found


def click(parent, text):
    button = find_button(parent, text)
    assert button.isEnabled()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def click_line(view, row):
    point = view.visualItemRect(view.item(row)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)


def words(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def type_in(field, text):
    assert field.isVisible()
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle(field.window())


def choose(choice, text):
    choice.setCurrentIndex([choice.itemText(n) for n in range(choice.count())].index(text))
    choice.activated.emit(choice.currentIndex())
    settle(choice.window())


def move(widget, to):
    """With the button down."""
    keys = Qt.KeyboardModifier.NoModifier
    event = QMouseEvent(
        QEvent.Type.MouseMove, to, widget.mapToGlobal(to), Qt.MouseButton.NoButton, LEFT, keys
    )
    QApplication.sendEvent(widget, event)


def drag(widget, start, end, release=True):
    QTest.mousePress(widget, LEFT, pos=start.toPoint())
    for place in ((start + end) / 2, end):
        spin(0.015)  # pyqtgraph drops moves that come faster
        move(widget, place)
    if release:
        QTest.mouseRelease(widget, LEFT, pos=end.toPoint())


def ask(page, question, view=""):
    """Clicks a question's tab on a response's page, and then one of its views, by their keys."""
    tabs = page.tabs
    QTest.mouseClick(
        tabs.bar, LEFT, pos=tabs.bar.tabRect([q.key for q in tabs.questions].index(question)).center()
    )
    settle(page.window())
    if view and view != tabs.view.key:
        index = [each.key for each in tabs.question.views].index(view)
        QTest.mouseClick(tabs.views, LEFT, pos=tabs.views.tabRect(index).center())
        settle(page.window())
        assert tabs.view.key == view


def in_dialog(kind, act):
    """Acts on the next modal dialog of this kind, and closes it if that fails."""

    def look():
        if not isinstance(dialog := QApplication.activeModalWidget(), kind):
            return
        timer.stop()
        timer.deleteLater()
        try:
            act(dialog)
        except BaseException:
            dialog.reject()
            raise

    timer = QTimer(QApplication.instance(), interval=10)
    timer.timeout.connect(look)
    timer.start()


def press(keys):
    """Sends the keys through the window system, so that shortcuts and focus take their course."""
    (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow) and w.isVisible())
    window.activateWindow()  # with no window manager, nothing does that once a dialog has closed
    QApplication.processEvents()
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))
    QApplication.processEvents()


def visit(window, text):
    """Clicks the sidebar's line with this text, and gives its page."""
    click_line(window.sidebar, [entry.text for entry in window.sidebar.entries].index(text))
    settle(window)
    return window.page


def settle(window):
    """Until the page has been worked out, and the figures in sight are drawn."""
    QApplication.processEvents()
    until(lambda: not any(task.busy for task in window.findChildren(Task)))
    for plot in window.findChildren(Plot):
        if not plot.visibleRegion().isEmpty():
            plot.finish()
    QApplication.processEvents()


def finish_run(window, seconds=120):
    until(lambda: not window.session.queue.busy, seconds)
    settle(window)


def spin(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def until(done, seconds=120):
    deadline = time.monotonic() + seconds
    while not done():
        assert time.monotonic() < deadline
        spin(0.005)


def mark_responses(wizard, responses):
    """From the wizard's first step to its second, with a click for each response that was not proposed."""
    until(lambda: not wizard.tables.obstacle())
    click(wizard, "Next")
    table, model = wizard.roles.table, wizard.roles.model
    for name in responses:
        if name not in wizard.dataset.responses:
            index = model.index(list(model.names).index(name), HEADINGS.index("Response"))
            table.scrollTo(index)
            QTest.mouseClick(
                table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(index).center()
            )


def through_wizard(wizard, responses):
    mark_responses(wizard, responses)
    click(wizard, "Next")
    click(wizard, "Import")
