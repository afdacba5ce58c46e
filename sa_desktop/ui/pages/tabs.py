"""A tab for each question about a response, with its views under it and a panel beside them."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QTabBar, QWidget

from sa_desktop.blocks.document import Block
from sa_desktop.report.questions import Question, View
from sa_desktop.ui.blocks.computed import Computed
from sa_desktop.ui.pages.parts import Viewing
from sa_desktop.ui.widgets import Part, column, cycle_on_ctrl_tab, divider, holding, literal, row

SHARES = [5800, 4200]  # of the width; any smaller, and the splitter would take them for pixels
FIRST = "drivers"  # the question that is open until the user chooses another


class QuestionTabs(QWidget):
    """A view is worked out when it is first opened. The one last chosen comes up wherever there is one."""

    def __init__(
        self,
        viewing: Viewing,
        beside: QWidget,
        corner: QWidget,
        tools: Mapping[str, Sequence[Part]],
        editors: Mapping[str, QWidget],
    ) -> None:
        """`tools` stand beside a question's views, and `editors` replace a view's blocks, by key."""
        super().__init__()
        self._viewing, self._editors = viewing, editors
        self.questions: Sequence[Question] = ()
        self._built: dict[View, Sequence[Block]] = {}
        self._shown = ""
        self.bar, self.views = _bar("Questions"), _bar("Views")
        self.content, self._stack = Computed(margins=(24, 4, 24, 20)), QStackedWidget()
        for widget in (self.content, *editors.values()):
            self._stack.addWidget(widget)
        self._tools = {key: holding(row(*widgets)) for key, widgets in tools.items()}
        self._strip = row(self.views, *self._tools.values(), margins=(24, 8, 24, 0))
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(holding(column(self._strip, self._stack, spacing=0)))
        split.addWidget(beside)
        split.setSizes(SHARES)
        split.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        top = row(self.bar, None, corner, margins=(14, 4, 24, 0))
        top.setAlignment(self.bar, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(top, divider(), split, spacing=0))
        for each in self._tools.values():
            each.hide()
        self.bar.currentChanged.connect(self._question_chosen)
        self.views.currentChanged.connect(self._view_chosen)
        self.content.task.succeeded.connect(self._keep)
        cycle_on_ctrl_tab(self.bar)
        cycle_on_ctrl_tab(self.views, ("Alt+Right", "Alt+Left"))

    @property
    def question(self) -> Question:
        return self.questions[self.bar.currentIndex()]

    @property
    def view(self) -> View:
        return self.question.views[self.views.currentIndex()]

    def show_questions(self, questions: Sequence[Question]) -> None:
        """Each has at least one view."""
        self.questions, self._built = questions, {}
        _fill(self.bar, questions, self._viewing.question or FIRST)
        self._show_question()

    def open(self, question: str, view: str = "") -> None:
        self._viewing.question = question
        if view:
            self._viewing.views[question] = view
        if self.questions:
            _fill(self.bar, self.questions, question)
            self._show_question()

    def _question_chosen(self) -> None:
        self._viewing.question = self.question.key
        self._show_question()

    def _view_chosen(self) -> None:
        self._viewing.views[self.question.key] = self.view.key
        self._show_view()

    def _show_question(self) -> None:
        question = self.question
        _fill(self.views, question.views, self._viewing.views.get(question.key, ""))
        self.views.setVisible(len(question.views) > 1)
        for key, tools in self._tools.items():
            tools.setVisible(key == question.key)
        self._show_view()

    def _show_view(self) -> None:
        view, name = self.view, f"{self.question.key} {self.view.key}"
        self._stack.setCurrentWidget(self._editors.get(view.key, self.content))
        afresh, self._shown = name != self._shown, name
        if view.key in self._editors:
            self.content.show_blocks(())
        elif view in self._built:
            self.content.show_blocks(self._built[view])
        else:
            self.content.compute(lambda _: view.build(), afresh)
        if afresh:
            self.content.view.to_top()

    def _keep(self, blocks: Sequence[Block]) -> None:
        self._built[self.view] = blocks


def _bar(name: str) -> QTabBar:
    bar = QTabBar(expanding=False)
    bar.setAccessibleName(name)
    bar.setObjectName(name.lower())
    return bar


def _fill(bar: QTabBar, items: Sequence[Question | View], key: str) -> None:
    titles, keys = [literal(item.title) for item in items], [item.key for item in items]
    bar.blockSignals(True)
    if titles != [bar.tabText(index) for index in range(bar.count())]:
        while bar.count():
            bar.removeTab(0)
        for title in titles:
            bar.addTab(title)
    bar.setCurrentIndex(keys.index(key) if key in keys else 0)
    bar.blockSignals(False)
