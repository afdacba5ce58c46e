"""Measuring and drawing one line of text that may have subscripts and superscripts."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from sa_desktop.blocks.text import has_scripts, letters, spans

SMALL = 0.75
DROP = {"": 0.0, "sub": 0.2, "super": -0.36}  # of the font's ascent


def advance(font: QFont, text: str) -> float:
    return sum(QFontMetricsF(_sized(font, span.script)).horizontalAdvance(span.text) for span in spans(text))


def elided(
    font: QFont, text: str, width: float, mode: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle
) -> str:
    """A subscript goes whole or not at all."""
    if not has_scripts(text):
        return QFontMetricsF(font).elidedText(text, mode, width)
    if advance(font, text) <= width:
        return text
    rest, ends, room = letters(text), (list[str](), list[str]()), width - advance(font, "…")
    while rest:
        last = mode == Qt.TextElideMode.ElideMiddle and len(ends[1]) < len(ends[0])
        letter = rest.pop(-1 if last else 0)
        if (room := room - advance(font, letter)) < 0:
            break
        ends[last].append(letter)
    return "".join((*ends[0], "…", *reversed(ends[1])))


def draw(painter: QPainter, start: QPointF, text: str) -> None:
    """From the left end of the baseline."""
    if not has_scripts(text):
        painter.drawText(start, text)
        return
    font, x = QFont(painter.font()), start.x()
    for span in spans(text):
        painter.setFont(sized := _sized(font, span.script))
        painter.drawText(QPointF(x, start.y() + DROP[span.script] * QFontMetricsF(font).ascent()), span.text)
        x += QFontMetricsF(sized).horizontalAdvance(span.text)
    painter.setFont(font)


def write(
    painter: QPainter,
    box: QRect,
    text: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    mode: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle,
) -> str:
    """Halfway up the box, and shortened to fit. Gives what was shown."""
    font = painter.font()
    shown = elided(font, text, box.width(), mode)
    if not has_scripts(shown):
        painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
        return shown
    metrics, slack = QFontMetricsF(font), box.width() - advance(font, shown)
    share = 1 if align & Qt.AlignmentFlag.AlignRight else 0.5 if align & Qt.AlignmentFlag.AlignHCenter else 0
    baseline = box.top() + (box.height() - metrics.height()) / 2 + metrics.ascent()
    draw(painter, QPointF(box.left() + share * slack, round(baseline)), shown)
    return shown


def _sized(font: QFont, script: str) -> QFont:
    if not script:
        return font
    small = QFont(font)
    if font.pixelSize() > 0:
        small.setPixelSize(round(SMALL * font.pixelSize()))
    else:
        small.setPointSizeF(SMALL * font.pointSizeF())
    return small
