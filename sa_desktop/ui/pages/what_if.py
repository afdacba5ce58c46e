"""Trying a change to the inputs, and keeping it as a case. Each finished change is an edit of the study."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QWidget

from sa_desktop.blocks.text import plain
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.results import Result
from sa_desktop.decisions.changes import quantile_of
from sa_desktop.decisions.remembered import Case
from sa_desktop.designs.distributions import FAMILIES, hint
from sa_desktop.project.study import Response
from sa_desktop.tables.wording import free_name
from sa_desktop.ui import messages, theme
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages.handles import SHARES, Handles, Spread, handles_for
from sa_desktop.ui.pages.outcome import Outcome
from sa_desktop.ui.pages.parts import Viewing
from sa_desktop.ui.pages.reshaping import Reshaping
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Choice, button, column, empty, holding, label, row, scrolling, tooltip
from sa_desktop.views.what_if import changes_text

DRAFT = ""  # the name of the case that has not been kept, and is not printed
WIDTH = 370
STEPS = {
    "Narrow": ("narrow", "factor"),
    "Shift": ("shift", "amount"),
    "Scale": ("scale", "factor"),
    "Truncate": ("truncate", "minimum, maximum"),
}


class WhatIfEditor(QWidget):
    def __init__(self, session: Session, place: Place, viewing: Viewing) -> None:
        super().__init__()
        self._session, self._place, self._viewing = session, place, viewing
        self._result: Result | None = None
        self._listed: Result | None = None  # whose inputs are on offer
        self._asked: dict[str, str] | None = None
        self.handles: Handles | None = None
        self.case, self.input, self.outcome = Choice(), Choice(), Outcome()
        for choice, name in ((self.case, "Case"), (self.input, "Input to change")):
            choice.setAccessibleName(name)
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.text, self.name = (
            QLineEdit(placeholderText="As sampled"),
            QLineEdit(placeholderText="Name this case"),
        )
        self.text.setAccessibleName("New distribution")
        self.text.setToolTip(
            tooltip("A value, a distribution such as log-normal(1, 1.5), or steps such as narrow(0.5).")
        )
        self.name.setAccessibleName("Name of the case")
        self.fix = QCheckBox("Fix")
        self.fix.setToolTip("Holds the input at one value")
        self._kinds = button("Type…", self._offer_kinds, "link")
        self._keep, self._delete = button("Keep", self._name_case), button("Delete", self._delete_case)
        self._keep.setToolTip("A case that is kept is compared with the others, and printed")
        self._hint, self._problem = label(role="muted", wrap=True), label(role="error", wrap=True)
        self._picture, self._changes = column(), column(spacing=0)
        self._lay_out()
        self.case.activated.connect(self._choose_case)
        self.input.activated.connect(self._show_input)
        self.text.editingFinished.connect(self._typed)
        self.name.returnPressed.connect(self._name_case)
        self.name.editingFinished.connect(self._rename)
        self.fix.clicked.connect(self._fix)
        self.outcome.answered.connect(self._offer_remedy)

    def show_result(self, result: Result | None) -> None:
        """Also when only the cases have changed. Nothing is worked out until this is in view."""
        self._result = result
        if self.isVisible():
            self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @property
    def _response(self) -> Response:
        return self._session.study.response(self._place.name, self._place.response)

    @property
    def _case(self) -> Case:
        cases = {case.name: case for case in self._response.cases}
        return cases.get(self._viewing.case) or cases.get(DRAFT) or Case(DRAFT, {})

    @property
    def _input(self) -> str:
        return str(self.input.currentData())

    def _lay_out(self) -> None:
        names = label("Case", "muted"), label("Input", "muted")
        for each in names:
            each.setFixedWidth(max(name.sizeHint().width() for name in names))
        controls = column(
            row(names[0], self.case),
            row(names[1], self.input),
            self._picture,
            self._hint,
            row(self.text, self.fix, self._kinds, spacing=6),
            self._problem,
            row(self.name, self._keep, self._delete, spacing=6),
            self._changes,
            None,
            spacing=6,
            margins=(24, 10, 12, 10),
        )
        left = scrolling(holding(controls))
        left.setFixedWidth(WIDTH)
        right = scrolling(holding(column(self.outcome, margins=(10, 10, 24, 10))))
        self.setLayout(row(left, right, spacing=0))

    def _refresh(self) -> None:
        if (result := self._result) is None or result.provisional:
            return
        case, sample = self._case, result.sample
        if result is not self._listed:
            self._list_inputs(result)
        kept = [each.name for each in self._response.cases if each.name != DRAFT]
        self.case.offer(["New case", *kept], "")
        self.case.setCurrentIndex([DRAFT, *kept].index(case.name))
        if not self.name.isModified():
            self.name.setText(case.name)
        self._keep.setVisible(case.name == DRAFT)
        self._keep.setEnabled(bool(case.changes))
        self._delete.setVisible(case.name != DRAFT)
        empty(self._changes)
        for name, change in case.changes.items():
            undo = button("Remove", partial(self._change, name, ""), "link")
            words = label(changes_text(sample, {name: change}), wrap=True)
            words.setMinimumWidth(1)  # a long name must not widen the column
            line = row(words, undo)
            line.setStretch(0, 1)
            self._changes.addWidget(holding(line))
        self._show_input()
        if case.changes != self._asked:
            self._asked = case.changes
            self.outcome.ask(case.changes)

    def _list_inputs(self, result: Result) -> None:
        """The most influential first."""
        sample, members = result.sample, result.ranking.members
        ranked = (
            name for entry in result.ranking.names for name in getattr(members.get(entry), "names", (entry,))
        )
        chosen, known = self.input.currentData() or next(iter(self._case.changes), ""), set(sample.names)
        self.input.clear()
        for name in filter(known.__contains__, ranked):
            self.input.addItem(plain(sample.column(name).title_with_unit), name)
        self.input.setCurrentIndex(max(self.input.findData(chosen), 0))
        self._listed, self._asked = result, None
        self.outcome.show_result(result)

    def _show_input(self) -> None:
        assert self._result
        sample, text = self._result.sample, self._case.changes.get(self._input, "")
        if self.handles is None or self.handles.sample is not sample or self.handles.name != self._input:
            empty(self._picture)
            self.handles = handles_for(sample, self._input)
            self.handles.dragged.connect(self._dragged)
            self.handles.released.connect(self._released)
            self._picture.addWidget(self.handles)
        self.handles.show_change(text)
        self.text.setText(text)
        self._complain("")
        continuous, fixed = isinstance(self.handles, Spread), Reshaping.parse(text).fixed
        self.fix.setChecked(fixed)
        self.fix.setVisible(continuous)
        self._kinds.setVisible(continuous)
        self._hint.setText("Drag the dot to choose the value." if continuous and fixed else self.handles.hint)

    def _dragged(self, text: str) -> None:
        self.text.setText(text)
        self._asked = None
        self.outcome.ask(self._with(self._input, text), draft=True)

    def _released(self, text: str) -> None:
        self._change(self._input, text)

    def _typed(self) -> None:
        if self._result and self.text.isModified():
            try:
                if text := self.text.text().strip():
                    quantile_of(self._result.sample, self._input, text)(SHARES)
            except Refusal as refusal:
                self._complain(str(refusal.notice))
            else:
                self._change(self._input, text)

    def _complain(self, problem: str) -> None:
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        theme.styled(self.text, "invalid" if problem else "")

    def _fix(self, fixed: bool) -> None:
        assert isinstance(self.handles, Spread)
        self._change(self._input, self.handles.median if fixed else "")

    def _offer_kinds(self) -> None:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for kind in FAMILIES:
            menu.addAction(kind.capitalize(), partial(self._start_typing, kind, hint(kind)))
        menu.addSeparator()
        for title, step in STEPS.items():
            menu.addAction(title, partial(self._start_typing, *step))
        menu.popup(self._kinds.mapToGlobal(self._kinds.rect().bottomLeft()))

    def _start_typing(self, kind: str, parameters: str) -> None:
        self.text.setFocus()
        self.text.setText(f"{kind}({parameters})")
        self.text.setSelection(len(kind) + 1, len(parameters))
        self._hint.setText(f"Type the {parameters}, and press Enter.")

    def _offer_remedy(self, found: object) -> None:
        outside = isinstance(found, Notice) and found.code == "outside-sample"
        if outside and isinstance(self.handles, Spread) and (cut := self.handles.cut_to_sample):
            act = partial(self._change, self._input, cut)
            self.outcome.banner.show_notice(self.outcome.banner.notice, "Cut off that part", act)

    def _with(self, name: str, text: str) -> dict[str, str]:
        return {each: change for each, change in (self._case.changes | {name: text}).items() if change}

    def _change(self, name: str, text: str) -> None:
        if (changes := self._with(name, text)) != self._case.changes:
            self._edit(self._response.with_case(replace(self._case, changes=changes)), f"what-if on {name}")
        else:
            self._refresh()

    def _choose_case(self) -> None:
        self._viewing.case = self.case.currentText() if self.case.currentIndex() else DRAFT
        if self._case.changes and self._input not in self._case.changes:
            self.input.setCurrentIndex(max(self.input.findData(next(iter(self._case.changes))), 0))
        self.name.setModified(False)
        self._refresh()

    def _rename(self) -> None:
        if self._case.name != DRAFT:
            self._name_case()

    def _name_case(self) -> None:
        response, old = self._response, self._case
        taken = {case.name for case in response.cases} - {old.name}
        name = self.name.text().strip() or old.name or free_name(f"Case {len(taken) + 1}", taken)
        if name == old.name or not (old.changes or old.name):
            return
        self.name.setText(old.name)
        with messages.refusals(self):
            if name in taken:
                raise Refusal("bad-name", f"There is a case “{name}” already.", "Choose another name.")
            self._viewing.case = name
            cases = tuple(
                replace(case, name=name) if case.name == old.name else case for case in response.cases
            )
            self._edit(replace(response, cases=cases), f"naming of {name}")
            self._session.said.emit(f"“{name}” is kept. It is compared with the other cases, and printed.")

    def _delete_case(self) -> None:
        name = self._case.name
        self._edit(self._response.without_case(name), f"deletion of {name}")

    def _edit(self, response: Response, text: str) -> None:
        self._session.edit(self._session.study.with_response(response), text)
