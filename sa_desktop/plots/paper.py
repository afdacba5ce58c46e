"""Figures at print size in the light theme, as PDF pages or as PNG pictures."""

import os
import sys
from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QBuffer, QCoreApplication, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication, QGraphicsScene

from sa_desktop.blocks.figures import Figure
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.plots.drawing import Drawing
from sa_desktop.plots.theme import LIGHT

DPI = 96
WIDTH, TALLEST, EM = 6.5 * DPI, 7.7 * DPI, 10


@cache
def application() -> QCoreApplication:
    """The running application, or else one that needs no display."""
    if running := QApplication.instance():
        return running
    # Windows always has a desktop, and only its own platform finds the system's fonts.
    platform = "windows" if sys.platform == "win32" else "offscreen"
    os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # a desktop's theme would look for the display
    return QApplication(["sa-desktop", "-platform", platform])


def pdf(figures: Sequence[Figure], progress: Progress = SILENT) -> bytes:
    """A page for each figure, cut to its size. The pages share their fonts."""
    application()
    buffer = _buffer()
    writer, painter = QPdfWriter(buffer), QPainter()
    writer.setResolution(DPI)
    writer.setCreator("SA Desktop")
    writer.setPageMargins(QMarginsF())
    try:
        for figure in progress.each(figures, "Drawing figures"):
            drawing = Drawing(figure, WIDTH, EM, TALLEST)
            size = QSizeF(WIDTH, drawing.height + 1) / DPI
            writer.setPageSize(QPageSize(size, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
            if not (writer.newPage() if painter.isActive() else painter.begin(writer)):
                raise MemoryError
            _paint(drawing, painter, 1.0)
    finally:
        if painter.isActive():
            painter.end()
    return bytes(buffer.data().data())


def picture(figure: Figure, dpi: int = 300) -> QImage:
    application()
    drawing, scale = Drawing(figure, WIDTH, EM, TALLEST), dpi / DPI
    image = QImage(round(WIDTH * scale), round(drawing.height * scale), QImage.Format.Format_RGB32)
    image.fill(LIGHT.colour("background"))
    with QPainter(image) as painter:
        _paint(drawing, painter, scale)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def png(figure: Figure, dpi: int = 300) -> bytes:
    buffer = _buffer()
    picture(figure, dpi).save(buffer, "PNG", 75)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _paint(drawing: Drawing, painter: QPainter, scale: float) -> None:
    canvas = drawing.canvas(LIGHT)
    list(drawing.draw(canvas))
    scene = QGraphicsScene()
    scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
    scene.addItem(canvas.item)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    scene.render(painter, QRectF(0, 0, drawing.width * scale, drawing.height * scale), canvas.area)
    scene.removeItem(canvas.item)
