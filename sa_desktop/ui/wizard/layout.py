"""How a table is read: what was detected, the user's corrections, and the open questions."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sa_desktop.core.notices import Notice
from sa_desktop.core.settings import options
from sa_desktop.tables.loading import Preview
from sa_desktop.tables.request import Question, Request
from sa_desktop.ui.data.parts import notice_card
from sa_desktop.ui.widgets import Choice, column, holding, label, row, tooltip

AUTO = "auto"
PLACES = ("names_row", "units_row", "first_cell", "last_cell", "id_column", "encoding", "hidden_rows")
FORMATS = ("realizations", "content", "decimal", "separator", "dates")


class LayoutForm(QWidget):
    """A field that is left empty, or at its first choice, shows what was detected."""

    corrected = Signal(str, str)  # a setting of the request, and its value

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Choice | QLineEdit] = {}
        self._options = {option.name: option for option in options(Request)}
        self._titles = {name: label(self._options[name].label, "muted") for name in (*PLACES, *FORMATS)}
        self._fields = {}
        for name in (*PLACES, *FORMATS):
            self.editors[name] = self._editor(name)
            self._fields[name] = holding(column(self._titles[name], self.editors[name], spacing=2))
        lines = [row(*(self._fields[name] for name in names), spacing=8) for names in (PLACES, FORMATS)]
        for line in lines:
            for place in range(line.count()):
                line.setStretch(place, 1)
        self.setLayout(column(*lines, spacing=8))

    def show_request(self, given: Request, preview: Preview | None) -> None:
        detected = preview.detected if preview else None
        asked = {question.setting for question in preview.questions} if preview else ()
        for name, editor in self.editors.items():
            value, found = getattr(given, name), getattr(detected, name, AUTO)
            automatic = "Automatic" if value != AUTO or found in (AUTO, "") else f"{found} (detected)"
            automatic = "Not set" if name in asked else automatic
            if isinstance(editor, Choice):
                editor.setItemText(0, automatic[0].upper() + automatic[1:])
                editor.choose(value)
            else:
                editor.setPlaceholderText(automatic)
                if not editor.isModified():
                    editor.setText("" if value == AUTO else value)
        across = (detected or given).realizations == "across"
        for name in PLACES[:2]:
            self._titles[name].setText(
                self._options[name].label.replace("row", "column" if across else "row")
            )
        is_text = not given.sheet or getattr(detected, "separator", AUTO) != AUTO
        self.editors["separator"].setEnabled(is_text)
        self._fields["encoding"].setVisible(is_text)
        self._fields["hidden_rows"].setVisible(bool(given.sheet))

    def _editor(self, name: str) -> Choice | QLineEdit:
        option = self._options[name]
        editor = Choice() if option.choices else QLineEdit()
        editor.setAccessibleName(option.label)
        editor.setToolTip(tooltip(option.help))
        if isinstance(editor, Choice):
            editor.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            for choice in option.choices:
                editor.addItem(choice.capitalize().replace("-", " "), choice)
            editor.activated.connect(partial(self._take, name))
        else:
            editor.editingFinished.connect(partial(self._take, name))
        return editor

    def _take(self, name: str, *_: object) -> None:
        editor = self.editors[name]
        if isinstance(editor, Choice):
            self.corrected.emit(name, editor.currentData())
        elif editor.isModified():
            editor.setModified(False)
            self.corrected.emit(name, editor.text().strip() or AUTO)


class Messages(QWidget):
    """Each question with a button for each answer, and then the notices."""

    answered = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self._cards: list[QWidget] = []
        self._lines = column(spacing=4)
        self.setLayout(self._lines)

    def show_all(self, questions: Sequence[Question], notices: Sequence[Notice]) -> None:
        for old in self._cards:
            old.hide()
            old.deleteLater()
        self._cards = [*map(self._asking, questions), *map(notice_card, notices)]
        for new in self._cards:
            self._lines.addWidget(new)
        self.setVisible(bool(self._cards))

    def _asking(self, question: Question) -> QWidget:
        answers = [
            (
                choice[:1].upper() + choice[1:].replace("-", " "),
                partial(self.answered.emit, question.setting, choice),
            )
            for choice in question.choices
        ]
        return notice_card(Notice("question", question.text, level="warning"), answers)
