"""Short names for what Qt passes to a table's model and delegates."""

from PySide6.QtCore import QLocale, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sa_desktop.blocks.text import has_scripts, plain
from sa_desktop.plots import scripts

Index = QModelIndex | QPersistentModelIndex
Data = Qt.ItemDataRole
TOP = QModelIndex()


class ScriptDelegate(QStyledItemDelegate):
    """Draws subscripts and superscripts. Text that takes several lines has Unicode's forms of them."""

    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return super().displayText(plain(value) if isinstance(value, str) else value, locale)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (isinstance(text := index.data(), str) and has_scripts(text)):
            return super().paint(painter, option, index)
        cell = QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        style = cell.widget.style()
        box = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, cell, cell.widget).adjusted(
            3, 0, -1, 0
        )
        if box.height() > 2 * cell.fontMetrics.height() and scripts.advance(cell.font, text) > box.width():
            return super().paint(painter, option, index)
        cell.text = ""
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, cell.widget)
        painter.save()
        painter.setFont(cell.font)
        painter.setPen(cell.palette.text().color())
        scripts.write(painter, box, text, cell.displayAlignment)
        return painter.restore()
