"""Using the wizard and the data page as a person does: by what can be seen."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from sa_desktop.ui.data.column_model import HEADINGS


def shown(widget, kind):
    QApplication.processEvents()
    return [each for each in widget.findChildren(kind) if each.isVisible()]


def texts(widget):
    return "\n".join(each.text() for each in shown(widget, QLabel))


def click(widget, text):
    """Clicks the first button whose words start so."""
    found = next(each for each in shown(widget, QPushButton) if each.text().replace("&", "").startswith(text))
    assert found.isEnabled()
    QTest.mouseClick(found, Qt.MouseButton.LeftButton)


def cell(columns, name, heading):
    return columns.model.index(columns.model.names.index(name), HEADINGS.index(heading))


def click_cell(columns, name, heading):
    columns.table.scrollTo(index := cell(columns, name, heading))
    middle = columns.table.visualRect(index).center()
    QTest.mouseClick(columns.table.viewport(), Qt.MouseButton.LeftButton, pos=middle)
