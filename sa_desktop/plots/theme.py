"""The colours and the typeface of every figure."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette

from sa_desktop.blocks.figures import Colour
from sa_desktop.core.files import bundled

FAMILY = "Inter"


@dataclass(frozen=True)
class Theme:
    """The quartile colours grow steadily lighter, so they keep their order without colour."""

    background: str
    strip: str
    grid: str
    ink: str
    muted: str
    pale: str
    accent: str
    contrast: str
    alert: str
    selected: str
    quartile1: str
    quartile2: str
    quartile3: str
    quartile4: str
    series: tuple[str, ...]
    sequential: tuple[str, ...]
    diverging: tuple[str, ...]

    def colour(self, colour: Colour | str, opacity: float = 1.0) -> QColor:
        """A role of this theme, or the number of a series."""
        name = getattr(self, colour) if isinstance(colour, str) else self.series[colour % len(self.series)]
        chosen = QColor(name)
        chosen.setAlphaF(opacity)
        return chosen

    def tint(self, colour: Colour | str, strength: float) -> QColor:
        """The opaque colour that this one would give, at this opacity, on the background."""
        front, back = self.colour(colour), QColor(self.background)
        pairs = (front.red(), back.red()), (front.green(), back.green()), (front.blue(), back.blue())
        return QColor(*(round(b + strength * (f - b)) for f, b in pairs))


LIGHT = Theme(
    background="#ffffff",
    strip="#eef1f5",
    grid="#e6e9ee",
    ink="#1b2028",
    muted="#667080",
    pale="#d3d8e0",
    accent="#1a56b0",
    contrast="#e08a1e",
    alert="#c0302b",
    selected="#d81b7a",
    quartile1="#c98648",
    quartile2="#b4b65a",
    quartile3="#a8dcab",
    quartile4="#d9edfc",
    series=("#1a56b0", "#e08a1e", "#009e73", "#cc79a7", "#56b4e9", "#b5430f", "#6a4c9c", "#8c8c2a"),
    sequential=("#f4f8fc", "#c3dbf0", "#6fa9d8", "#2a6cb5", "#0c2f6b"),
    diverging=("#9c4206", "#eba55c", "#f7f7f7", "#7fb2dc", "#14468f"),
)

DARK = Theme(
    background="#1e2228",
    strip="#2b3039",
    grid="#30353f",
    ink="#e7eaef",
    muted="#9aa4b3",
    pale="#4b5361",
    accent="#7db5ff",
    contrast="#f2a949",
    alert="#ff8078",
    selected="#ff6eb4",
    quartile1="#633510",
    quartile2="#565819",
    quartile3="#3a744b",
    quartile4="#4a80a8",
    series=("#7db5ff", "#f2a949", "#3ccba0", "#e59ac4", "#b5e3fa", "#f07a45", "#ab8fe0", "#c9c95a"),
    sequential=("#252a33", "#24466f", "#2f6fb5", "#72aee8", "#d6eaff"),
    diverging=("#ffc47d", "#b06a1f", "#262a31", "#356fb3", "#b0d5ff"),
)


def theme_of(palette: QPalette) -> Theme:
    return DARK if palette.color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


@cache
def load_fonts() -> None:
    """Makes `FAMILY` available to the running application."""
    for file in sorted(bundled("resources", "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFontFromData(file.read_bytes())


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    """Unhinted, so that text measures the same on screen and on paper."""
    load_fonts()
    chosen = QFont(FAMILY)
    chosen.setPixelSize(pixels)
    chosen.setBold(bold)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    chosen.setFeature(QFont.Tag("calt"), 0)  # it would turn a typed "->" into an arrow
    return chosen
