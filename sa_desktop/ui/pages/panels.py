"""The panels beside a response's results: one input's curve, and the engineer's commentary."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from sa_desktop.blocks.document import Block, Facts, Paragraph
from sa_desktop.blocks.tables import formatted
from sa_desktop.blocks.text import plain
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.ui.blocks import BlocksView
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages.parts import Viewing
from sa_desktop.ui.pause import TypingPause
from sa_desktop.ui.session import Session, typed_on
from sa_desktop.ui.widgets import Choice, column, label
from sa_desktop.views.display import Display
from sa_desktop.views.emulated import input_figure

MARGINS = (16, 12, 16, 12)
STALE = Notice("stale-commentary", "The results have changed since you wrote this.", level="warning")


class InputPanel(QWidget):
    def __init__(self, session: Session, viewing: Viewing) -> None:
        super().__init__()
        self._session, self._viewing = session, viewing
        self._result: Result | None = None
        self.choice, self.view = Choice(), BlocksView(margins=MARGINS)
        self.choice.setAccessibleName("Input")
        self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.realizations = QCheckBox("Show the realizations")
        self.realizations.setChecked(viewing.realizations)
        controls = column(self.choice, self.realizations, margins=(*MARGINS[:3], 0))
        self.setLayout(column(controls, self.view, spacing=0))
        self.choice.activated.connect(self._draw)
        self.realizations.toggled.connect(self._draw)

    def show_input(self, result: Result | None, name: str = "") -> None:
        """By default the input last chosen, if it matters to this result, and otherwise the leading one."""
        if result is not self._result:
            self._result = result
            self.choice.clear()
            for each in _names(result) if result else ():
                self.choice.addItem(plain(result.sample.title(each)) if result else "", each)
        if result and not name and self._viewing.input in result.ranking.significant:
            name = self._viewing.input
        self.choice.setCurrentIndex(max(self.choice.findData(name), 0))
        self._draw()

    def _draw(self) -> None:
        viewing = self._viewing
        viewing.input, viewing.realizations = self.choice.currentData() or "", self.realizations.isChecked()
        if self._result is None:
            self.view.show_blocks([Paragraph("Once this response is analyzed, each input's curve is here.")])
            return
        display = self._session.display
        blocks: list[Block] = [_statistics(self._result, viewing.input, display)]
        if figure := input_figure(self._result, viewing.input, viewing.realizations, display):
            blocks.insert(0, figure)
        self.view.show_blocks(blocks)


def _names(result: Result) -> list[str]:
    members = result.ranking.members
    return [
        name for entry in result.ranking.names for name in (entry, *getattr(members.get(entry), "names", ()))
    ]


def _statistics(result: Result, name: str, display: Display) -> Facts:
    ranking = next(each for each in (result.ranking, *result.ranking.members.values()) if name in each.names)
    values, pairs = ranking[name], []
    for key in dict.fromkeys((ranking.by, "first", "total", "significant")):
        if key in values and values[key] == values[key]:
            field = display.statistic(key)
            text = formatted(values[key], field.format)
            low, high = (values.get(f"{key}_{end}") for end in ("low", "high"))
            if low is not None and low == low:
                text += f"  ({formatted(low, field.format)} to {formatted(high, field.format)})"
            pairs.append((field.heading, text))
    return Facts(tuple(pairs))


class CommentaryPanel(QWidget):
    def __init__(self, session: Session, place: Place) -> None:
        super().__init__()
        self._session, self._about = session, (place.name, place.response)
        self._typing = False  # whether the last edit was made since the text took the focus
        self.flag = Banner()
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName("Commentary")
        self.text.setPlaceholderText("What these results mean, in your own words.")
        self.text.installEventFilter(self)
        self._pause = TypingPause(self)
        self._pause.timeout.connect(self._keep)
        self.text.textChanged.connect(self._pause.typed)
        help = label(
            "Printed with this response in the appendix, and kept when you run again.", "muted", True
        )
        self.setLayout(column(label("Commentary", "heading"), help, self.flag, self.text, margins=MARGINS))
        self.setFocusProxy(self.text)

    def refresh(self) -> None:
        study = self._session.study
        kept = study.response(*self._about).commentary
        if not self._pause.isActive() and kept != self.text.toPlainText():
            self.text.setPlainText(kept)
            self._pause.stop()
        self.flag.show_notice(
            STALE if study.commentary_is_stale(*self._about) else None, "Still right", self._keep
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            if self._pause.isActive():
                self._keep()
            self._typing = False
        return False

    def _keep(self) -> None:
        self._pause.stop()
        study, text = self._session.study, self.text.toPlainText()
        merge = self._typing and typed_on(study.response(*self._about).commentary, text)
        self._session.edit(
            study.with_commentary(*self._about, text), f"commentary on {self._about[1]}", merge
        )
        self._typing = self.text.hasFocus()
