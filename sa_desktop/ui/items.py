"""Short names for what Qt passes to a table's model and delegates."""

from PySide6.QtCore import QLocale, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter, QStaticText
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sa_desktop.blocks.text import has_scripts, plain
from sa_desktop.plots import scripts
from sa_desktop.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Data = Qt.ItemDataRole
TOP = QModelIndex()


class ScriptDelegate(QStyledItemDelegate):
    """Draws subscripts and superscripts."""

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
        cell.text = ""
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, cell.widget)
        painter.save()
        painter.setFont(cell.font)
        painter.setPen(cell.palette.text().color())
        if box.height() > 2 * cell.fontMetrics.height():
            _wrapped(painter, box, text)
        else:
            scripts.write(painter, box, text, cell.displayAlignment)
        return painter.restore()


def _wrapped(painter: QPainter, box: QRect, text: str) -> None:
    lines = QStaticText(tooltip(text))
    lines.setTextFormat(Qt.TextFormat.RichText)
    lines.setTextWidth(box.width())
    lines.prepare(font=painter.font())
    painter.setClipRect(box)
    painter.drawStaticText(
        box.left(), box.top() + max(round(box.height() - lines.size().height()) // 2, 0), lines
    )
