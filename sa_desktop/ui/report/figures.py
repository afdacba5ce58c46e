"""Every figure of a report, to caption and to scale, also those that no page of the window shows."""

from collections.abc import Mapping

from PySide6.QtWidgets import QDialog, QWidget

from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.keys import Key
from sa_desktop.report.writing import Target
from sa_desktop.ui.blocks.view import BlocksView
from sa_desktop.ui.link import Link
from sa_desktop.ui.report.references import TargetList
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import button, column, row


class FiguresDialog(QDialog):
    def __init__(self, session: Session, targets: Mapping[Key, Target], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("The report's figures")
        self._link = Link(self, session)
        figures = {key: each for key, each in targets.items() if isinstance(each.block, Figure)}
        self.figures, self.view = TargetList(session, figures), BlocksView(margins=(8, 0, 8, 0))
        self.figures.setFixedWidth(400)
        self.view.scope = ()
        self.figures.chosen.connect(self._show)
        foot = row(None, button("Close", self.accept))
        self.setLayout(column(row(self.figures, self.view), foot, margins=(20, 16, 20, 16)))
        self.resize(1160, 600)
        self._show()

    def _show(self) -> None:
        self.view.show_blocks([target.block] if (target := self.figures.target) else [])
