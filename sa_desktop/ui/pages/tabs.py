"""Sections of blocks, one tab each, with a panel beside them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QSizePolicy, QSplitter, QTabBar, QWidget

from sa_desktop.blocks.document import Section
from sa_desktop.ui.blocks import BlocksView
from sa_desktop.ui.pages.parts import Viewing
from sa_desktop.ui.widgets import column, cycle_on_ctrl_tab, divider, literal, row

SHARES = [6200, 3800]  # of the width; any smaller, and the splitter would take them for pixels


class BlockTabs(QWidget):
    """Only the tab in view is drawn. The one that the user last chose comes up wherever there is one."""

    def __init__(self, viewing: Viewing, beside: QWidget) -> None:
        super().__init__()
        self._viewing = viewing
        self._sections: Sequence[Section] = ()
        self.bar, self.view = QTabBar(expanding=False), BlocksView()
        self.bar.setAccessibleName("Views")
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(self.view)
        split.addWidget(beside)
        split.setSizes(SHARES)
        split.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setLayout(column(row(self.bar, margins=(14, 0, 0, 0)), divider(), split, spacing=0))
        self.bar.currentChanged.connect(self._chosen)
        cycle_on_ctrl_tab(self.bar)

    @property
    def titles(self) -> list[str]:
        return [section.title for section in self._sections]

    def show_sections(self, sections: Sequence[Section]) -> None:
        self._sections, titles = sections, [section.title for section in sections]
        self.bar.blockSignals(True)
        while self.bar.count():
            self.bar.removeTab(0)
        for title in titles:
            self.bar.addTab(literal(title))
        self.bar.setCurrentIndex(titles.index(self._viewing.tab) if self._viewing.tab in titles else 0)
        self.bar.blockSignals(False)
        self._draw()

    def _chosen(self, index: int) -> None:
        self._viewing.tab = self.titles[index]
        self._draw()
        self.view.verticalScrollBar().setValue(0)

    def _draw(self) -> None:
        self.view.show_blocks(self._sections[self.bar.currentIndex()].blocks if self._sections else ())
