"""The look of the window: light or dark as the system is, from one stylesheet.

A widget takes a look through `styled(widget, role)`; resources/window.qss defines the roles.
"""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal, TypeVar, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from sa_desktop.core.files import bundled
from sa_desktop.plots import theme as plots
from sa_desktop.plots.theme import FAMILY, load_fonts
from sa_desktop.ui.home import preferences

W = TypeVar("W", bound=QWidget)
Role = Literal[
    "",
    "hero",  # labels
    "title",
    "heading",
    "strong",
    "muted",
    "error",
    "primary",  # push buttons
    "link",
    "card",  # frames
    "divider",
    "info",
    "warning",
    "problem",
    "invalid",  # line edits
]


@dataclass(frozen=True)
class Colours:
    surface: str  # pages, fields and cards
    ground: str  # the sidebar, bars and headers
    hover: str
    selected: str
    line: str  # dividers
    edge: str  # the outline of a control
    ink: str
    muted: str
    faint: str
    accent: str  # a fill under white text
    accent_hover: str
    link: str  # the accent as text or as a line
    good: str
    warning: str
    error: str
    info_ground: str
    warning_ground: str
    error_ground: str
    lit: str  # selected realizations, as in the figures


LIGHT = Colours(
    surface="#ffffff",
    ground="#f5f6f8",
    hover="#ebeef2",
    selected="#dce8fa",
    line="#e1e5ea",
    edge="#c8ced7",
    ink="#1c2330",
    muted="#5d6879",
    faint="#98a1af",
    accent="#2367cc",
    accent_hover="#1b57b0",
    link="#2367cc",
    good="#1f8a4c",
    warning="#a86400",
    error="#c42f2f",
    info_ground="#eaf2fd",
    warning_ground="#fdf3dc",
    error_ground="#fdeaea",
    lit=plots.LIGHT.selected,
)
DARK = Colours(
    surface="#1e2127",
    ground="#181b20",
    hover="#2a2f37",
    selected="#263c5c",
    line="#30363f",
    edge="#454d59",
    ink="#e5e9ef",
    muted="#9ba6b6",
    faint="#697382",
    accent="#2f72d6",
    accent_hover="#4384e4",
    link="#74abf7",
    good="#56c288",
    warning="#e8b252",
    error="#f28080",
    info_ground="#202f45",
    warning_ground="#3a3120",
    error_ground="#402528",
    lit=plots.DARK.selected,
)


def follow() -> None:
    """Applies the theme that the user chose, or else the system's."""
    app = cast(QApplication, QApplication.instance())
    system = "Dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "Light"
    apply(app, dark=(preferences().value("theme") or system) == "Dark")


def apply(app: QApplication, dark: bool = False) -> None:
    chosen = DARK if dark else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setFont(_font(app.font()))
    app.setPalette(_palette(chosen))
    sheet = Template(bundled("resources", "window.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=bundled("resources", "icons").as_posix()))
    app.setFont(app.font())  # on Windows, a new style gives menus and lists the system's fonts again


def colours() -> Colours:
    """Those in use now."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def styled(widget: W, role: Role) -> W:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)
    return widget


@cache
def icon(name: str, colour: str = "") -> QIcon:
    """One of resources/icons, by default in a grey that suits both themes."""
    drawn = QIcon(str(bundled("resources", "icons", f"{name}.svg")))
    if not colour:
        return drawn
    tinted = QIcon()
    for size in (16, 20, 24, 32, 48, 64):
        pixmap = drawn.pixmap(size, size)
        with QPainter(pixmap) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(colour))
        tinted.addPixmap(pixmap)
    return tinted


def sign(name: str) -> QIcon:
    """The icon of a notice's level in that level's colour, or any other in the colour of a link."""
    now = colours()
    return icon(name, {"warning": now.warning, "error": now.error}.get(name, now.link))


def verdict_sign(verdict: str | None) -> QIcon:
    return (
        icon("check", colours().good)
        if verdict == "meets"
        else sign("error" if verdict == "fails" else "warning")
    )


def _font(system: QFont) -> QFont:
    """The figures' typeface, at the system's size if the user has enlarged that."""
    load_fonts()
    font = QFont(FAMILY)
    font.setPointSizeF(max(system.pointSizeF(), 9.75))
    font.setFeature(QFont.Tag("calt"), 0)  # it would turn a typed "->" into an arrow
    return font


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.surface), QColor(c.surface))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (c.surface, (role.Window, role.Base, role.Button, role.ToolTipBase)),
        (c.ground, (role.AlternateBase,)),
        (c.ink, texts),
        (c.muted, (role.PlaceholderText,)),
        (c.selected, (role.Highlight,)),
        (c.accent, (role.Accent,)),
        (c.link, (role.Link, role.LinkVisited)),
        (c.line, (role.Midlight,)),
        (c.edge, (role.Mid, role.Dark)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.faint))
    return palette
