"""Choosing the logo of the title page."""

from pathlib import Path

from PySide6.QtCore import QBuffer, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPixmap
from PySide6.QtWidgets import QWidget

from sa_desktop.core.notices import Refusal
from sa_desktop.ui import messages, places
from sa_desktop.ui.widgets import button, column, label, row

LARGEST = 1200  # pixels: enough for 2.6 inches in print


class LogoField(QWidget):
    edited = Signal(object)  # the bytes of a PNG file, or none of them

    def __init__(self) -> None:
        super().__init__()
        self._logo = b""
        self._picture, self._remove = label(), button("Remove", self.remove, "link")
        choose = button("Choose…", self.choose)
        self.setLayout(column(label("Logo"), row(choose, self._remove, None, self._picture), spacing=3))
        self._remove.hide()

    def show_logo(self, logo: bytes) -> None:
        if logo is self._logo:
            return
        self._logo = logo
        self._remove.setVisible(bool(logo))
        image = _within(QImage.fromData(logo), 130, 32)
        self._picture.setPixmap(QPixmap.fromImage(image))

    def choose(self) -> None:
        if path := places.choose_file(
            self, "Choose a logo", "Pictures (*.png *.jpg *.jpeg *.bmp *.gif *.svg)"
        ):
            with messages.refusals(self):
                self.edited.emit(_as_png(path))

    def remove(self) -> None:
        self.edited.emit(b"")


def _as_png(path: Path) -> bytes:
    """Whatever the file was, PDF and Word get a picture that both can hold."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if path.suffix.lower() == ".svg":
        reader.setScaledSize(reader.size().scaled(LARGEST, LARGEST, Qt.AspectRatioMode.KeepAspectRatio))
    if (image := reader.read()).isNull():
        raise Refusal("bad-logo", f"{path} could not be read as a picture.", "Choose a PNG or JPEG file.")
    buffer = QBuffer()
    _within(image, LARGEST, LARGEST).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _within(image: QImage, width: int, height: int) -> QImage:
    if image.width() <= width and image.height() <= height:
        return image
    return image.scaled(
        width, height, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
