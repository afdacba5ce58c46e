"""A panel generated from a dataclass whose fields are declared with `setting`."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from sa_desktop.core.notices import Refusal
from sa_desktop.core.settings import Option, Value, options
from sa_desktop.ui import theme
from sa_desktop.ui.pause import TypingPause
from sa_desktop.ui.widgets import Choice, column, label, literal, tooltip

LABEL_WIDTH = 150
FIELD_WIDTH = 220


class SettingsForm(QWidget):
    """Each setting has its label, its editor and a line of help. `edited` carries only valid values.

    `only` picks some of the settings. A `narrow` form puts each label above its editor. A `live` one
    hands over text at each pause in the typing, and not only when the field is left.
    """

    edited = Signal(str, object)  # the setting's name and its new value

    def __init__(
        self,
        settings: type,
        values: Mapping[str, Value] | None = None,
        only: Collection[str] | None = None,
        narrow: bool = False,
        live: bool = False,
    ) -> None:
        super().__init__()
        chosen = [option for option in options(settings) if only is None or option.name in only]
        self._fields = {option.name: _Field(option, narrow) for option in chosen}
        for field in self._fields.values():
            field.edited.connect(self.edited)
            if live:
                field.take_while_typing()
        self.setLayout(column(*self._fields.values(), spacing=12))
        self.set_values(values or {})

    def values(self) -> dict[str, Value]:
        return {name: field.value for name, field in self._fields.items()}

    def set_values(self, values: Mapping[str, Value]) -> None:
        """Shows these, and the defaults of the rest, without emitting `edited`."""
        for name, field in self._fields.items():
            field.show_value(values.get(name, field.option.default))

    def editor(self, name: str) -> QWidget:
        return self._fields[name].editor


class _Field(QWidget):
    edited = Signal(str, object)

    def __init__(self, option: Option, narrow: bool) -> None:
        super().__init__()
        self.option = option
        self.value: Value = option.default
        self.editor = self._editor()
        self.editor.setAccessibleName(option.label)
        self.editor.setToolTip(tooltip(option.help))
        self._help = label(option.help, "muted", wrap=True)
        self._show()
        title = label("" if option.kind is bool else option.label, wrap=True)
        if narrow:
            self.setLayout(column(title, self.editor, self._help, spacing=3))
            title.setVisible(option.kind is not bool)
            return
        title.setFixedWidth(LABEL_WIDTH)
        if option.kind in (int, float) or option.choices:
            self.editor.setMaximumWidth(FIELD_WIDTH)
        grid = QGridLayout(self)
        grid.setVerticalSpacing(3)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(title, 0, 0, Qt.AlignmentFlag.AlignVCenter)
        grid.addWidget(self.editor, 0, 1)
        grid.addWidget(self._help, 1, 1, 1, 2)
        grid.setColumnStretch(1, 100)
        grid.setColumnStretch(2, 1)  # takes what a short editor leaves, or the row would be centred

    def show_value(self, value: Value) -> None:
        """Leaves alone what is being typed, unless the value has changed."""
        if value != self.value:
            self.value = value
            self._show()

    def take_while_typing(self) -> None:
        if isinstance(self.editor, QLineEdit):
            pause = TypingPause(self)
            pause.timeout.connect(self._take)
            self.editor.textEdited.connect(lambda: pause.typed())

    def _editor(self) -> QCheckBox | Choice | QLineEdit:
        if self.option.kind is bool:
            box = QCheckBox(literal(self.option.label))
            box.toggled.connect(self._take)
            return box
        if self.option.choices:
            choice = Choice()
            for each in self.option.choices:
                choice.addItem(each[:1].upper() + each[1:], each)
            choice.currentIndexChanged.connect(self._take)
            return choice
        line = QLineEdit()
        line.editingFinished.connect(self._take)
        return line

    def _show(self) -> None:
        self.editor.blockSignals(True)
        if isinstance(self.editor, QCheckBox):
            self.editor.setChecked(bool(self.value))
        elif isinstance(self.editor, Choice):
            self.editor.choose(self.value)
        else:
            self.editor.setText(_written(self.value))
        self.editor.blockSignals(False)
        self._complain("")

    def _take(self) -> None:
        if isinstance(self.editor, QCheckBox):
            given: Value = self.editor.isChecked()
        else:
            given = self.editor.currentData() if isinstance(self.editor, Choice) else self.editor.text()
        try:
            value = self.option.parse(given)
        except Refusal as refusal:
            self._complain(f"{refusal.notice.remedy} It is still {_written(self.value)}.")
            return
        self._complain("")
        if value != self.value:
            self.value = value
            self.edited.emit(self.option.name, value)

    def _complain(self, problem: str) -> None:
        self._help.setText(problem or self.option.help)
        theme.styled(self._help, "error" if problem else "muted")
        theme.styled(self.editor, "invalid" if problem else "")


def _written(value: Value) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
