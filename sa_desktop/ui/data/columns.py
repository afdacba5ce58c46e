"""Giving columns their roles, labels, units and groups, singly or many at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from heapq import nlargest

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu, QPushButton, QTableView

from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset, Role, edits
from sa_desktop.tables.scenarios.levels import scenario_levels
from sa_desktop.tables.wording import counted
from sa_desktop.ui import messages
from sa_desktop.ui.data.column_model import (
    FIELDS,
    HEADINGS,
    MARKED,
    USUAL_ROLES,
    ColumnModel,
    LineDelegate,
    MarkDelegate,
    NameDelegate,
)
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import grid, search_box, selected_lines
from sa_desktop.ui.widgets import Choice, button, column, label, row

SHOWN = {"": "All columns", "input": "Inputs", "response": "Responses", "ignored": "Ignored"}
OTHER_ROLES: dict[Role, str] = {
    "intermediate": "Inter&mediate result: may also explain a later one",
    "id": "&Id: names each realization",
    "weight": "&Weight: from importance sampling",
    "replicate": "&Replicate: the seed or batch of each realization",
    "scenario": "&Scenario: each value is analyzed by itself",
}


class Columns(Pane):
    """`hidden` names the headings to leave out. The `footer` has room for a button."""

    def __init__(self, draft: Draft, hidden: Sequence[str], hint: str) -> None:
        super().__init__(draft)
        self._known: Sequence[str] = ()
        self.model = ColumnModel(draft.dataset)
        self.model.typed.connect(
            self._typed, Qt.ConnectionType.QueuedConnection
        )  # once the editor has closed
        self.table = self._table(hidden)
        self.search = search_box(self._refill)
        self.shown = Choice()
        self.shown.setAccessibleName("Columns shown")
        self.shown.setMinimumWidth(150)
        for role in SHOWN:
            self.shown.addItem("", role)
        self.shown.currentIndexChanged.connect(self._refill)
        self._target = label(role="muted")
        self.buttons = {
            role: button(text, partial(self._give, role))
            for role, text in zip(USUAL_ROLES.values(), ("&Input", "&Response", "I&gnored"), strict=True)
        }
        self.menu, self._more = self._menu(), QPushButton("&More ", autoDefault=False)
        self._more.setMenu(self.menu)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        bar = row(self.search, self.shown, None, self._target, *self.buttons.values(), self._more, spacing=6)
        self.footer = row(label(hint, "muted"), None)
        self.setLayout(column(bar, self.table, self.footer))
        self.setFocusProxy(self.table)

    def redraw(self) -> None:
        if self.dataset.groups:
            self.table.showColumn(HEADINGS.index("Group"))
        counts = Counter(map(self._kind, self.dataset.roles)) | Counter({"": len(self.dataset.roles)})
        for place, (role, text) in enumerate(SHOWN.items()):
            self.shown.setItemText(place, f"{text} ({counts[role]:,})")
        if self._known == tuple(self.dataset.roles):  # a line stays under the pointer when its role changes
            self.model.show(self.dataset, self.model.names)
        else:
            self._refill()
            self._widen("Column", self.dataset.roles, widest=260)
            self._widen("Unit", (each.unit for each in self.dataset.all_columns), widest=96)

    def show_boundary(self) -> None:
        """Scrolls to the first response, with the inputs before it in view."""
        lines = (line for line, name in enumerate(self.model.names) if self._kind(name) == "response")
        self.table.doItemsLayout()  # or a table that was just filled cannot scroll yet
        self.table.scrollTo(self.model.index(next(lines, 0), 0), QTableView.ScrollHint.PositionAtCenter)

    def stretch(self, heading: str) -> None:
        """Gives this heading whatever width the others leave."""
        self.table.horizontalHeader().setSectionResizeMode(
            HEADINGS.index(heading), QHeaderView.ResizeMode.Stretch
        )

    def _kind(self, name: str) -> Role:
        return "response" if (role := self.dataset.roles[name]) == "intermediate" else role

    def _widen(self, heading: str, texts: Iterable[str], widest: int) -> None:
        needed = max(map(self.table.fontMetrics().horizontalAdvance, nlargest(5, texts, key=len))) + 20
        self.table.setColumnWidth(HEADINGS.index(heading), max(min(needed, widest), FIELDS[heading][0]))

    def _table(self, hidden: Sequence[str]) -> QTableView:
        table = grid(self.model, "Columns")
        table.setItemDelegate(LineDelegate(table))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setItemDelegateForColumn(HEADINGS.index("Column"), NameDelegate(table))
        table.setShowGrid(False)
        table.setAlternatingRowColors(True)
        table.verticalHeader().hide()
        marks, scale = MarkDelegate(table), table.fontMetrics().horizontalAdvance("Response") / 58
        for place, (heading, (width, _)) in enumerate(FIELDS.items()):
            table.setColumnWidth(place, round(width * max(scale, 1)))
            table.setColumnHidden(place, heading in hidden)
            if heading in MARKED:
                table.setItemDelegateForColumn(place, marks)
        table.clicked.connect(self._press)
        table.selectionModel().selectionChanged.connect(self._show_target)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._pop_up)
        QShortcut(
            QKeySequence("Space"), table, self._press_current, context=Qt.ShortcutContext.WidgetShortcut
        )
        return table

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        for role, text in OTHER_ROLES.items():
            menu.addAction(text, partial(self._give, role))
        menu.addSeparator()
        menu.addAction("Take as &categories", partial(self._categorize, True))
        menu.addAction("Take as &numbers", partial(self._categorize, False))
        menu.addSeparator()
        menu.addAction("Rank as one &group…", self._ask_group)
        menu.addAction("Take &out of their groups", partial(self._group, ""))
        menu.addSeparator()
        menu.addAction("Mark as &aleatory: chance that cannot be measured", partial(self._mark, True))
        menu.addAction("Mark as &epistemic", partial(self._mark, False))
        menu.addSeparator()
        menu.addAction("Make them the contributors to a &total…", self._ask_total)
        menu.addAction("&Find these totals' contributors automatically", self._forget_contributors)
        return menu

    def _refill(self) -> None:
        role, self._known = self.shown.currentData(), tuple(self.dataset.roles)
        found = edits.searching(self.dataset, self.search.text())
        if self.table.isColumnHidden(HEADINGS.index("Boundary")):  # a boundary needs the file's own order
            found = tuple(sorted(found, key=lambda name: self._kind(name) != "response"))
        self.table.clearSelection()
        self.model.show(self.dataset, [name for name in found if role in ("", self._kind(name))])
        self._show_target()

    def _targets(self) -> Sequence[str]:
        """The selected columns, or else all that a search has found."""
        narrowed = self.search.text().strip() or self.shown.currentData()
        selected = [self.model.names[line] for line in selected_lines(self.table)]
        return selected or (self.model.names if narrowed else ())

    def _show_target(self) -> None:
        count, kind = len(self._targets()), "selected" if selected_lines(self.table) else "found"
        if count:
            self._target.setText(f"{count:,} {kind}. Make {'it' if count == 1 else 'them'}:")
        else:
            self._target.setText("Search or select, then:" if self.model.names else "No column matches.")
        for each in (*self.buttons.values(), self._more):
            each.setEnabled(count > 0)

    def _pop_up(self, point: QPoint) -> None:
        if self._targets():
            self.menu.popup(self.table.viewport().mapToGlobal(point))

    def _press_current(self) -> None:
        if (index := self.table.currentIndex()).isValid():
            self._press(index)

    def _press(self, index: QModelIndex) -> None:
        heading, names = HEADINGS[index.column()], [self.model.names[index.row()]]
        marked = index.data(Qt.ItemDataRole.UserRole)
        if heading in USUAL_ROLES and (not marked or heading == "Input"):  # a click confirms an input
            self._give(USUAL_ROLES[heading], names)
        elif heading == "Category" and marked is not None:
            self._categorize(not marked, names)
        elif heading == "Boundary" and (move := self.model.moves.get(names[0])):
            self._give(move.role, move.names)
        elif heading == "Other":
            self._pop_up(self.table.visualRect(index).bottomLeft())

    def _give(self, role: Role, names: Sequence[str] = ()) -> None:
        roles = dict.fromkeys(names or self._targets(), role)
        self.draft.change("change roles", partial(_with_roles, roles=roles))

    def _mark(self, aleatory: bool) -> None:
        edit = partial(edits.with_aleatory, names=self._targets(), aleatory=aleatory)
        self.draft.change("change aleatory inputs", edit)

    def _ask_total(self) -> None:
        dataset, parts = self.dataset, self._targets()
        over_time = bool(dataset.history(parts[0]))
        totals = [n for n in dataset.responses if n not in parts and bool(dataset.history(n)) == over_time]
        with messages.refusals(self):
            if not totals:
                text = f"No other {'history' if over_time else 'column'} is a response, to be their total."
                raise Refusal("no-total", text, "Select the parts alone, or add them up under Formulas.")
            question = f"The total of {counted(len(parts), 'contributor')}:"
            total, agreed = QInputDialog.getItem(self, "Contributors", question, totals, 0, False)
            if agreed:
                edit = partial(edits.with_contributors, total=total, parts=parts)
                self.draft.change("change contributors", edit)

    def _forget_contributors(self) -> None:
        chosen = set(self._targets())
        kept = {total: its for total, its in self.dataset.contributors.items() if not chosen & {total, *its}}
        self.draft.change("change contributors", partial(replace, contributors=kept))

    def _categorize(self, category: bool, names: Sequence[str] = ()) -> None:
        edit = partial(edits.with_category, names=names or self._targets(), category=category)
        self.draft.change("change categories", edit)

    def _ask_group(self) -> None:
        question = f"A name for the group of {counted(len(self._targets()), 'input')}:"
        name, agreed = QInputDialog.getText(self, "Rank as one group", question)
        if agreed and name.strip():
            self._group(name.strip())

    def _group(self, group: str, names: Sequence[str] = ()) -> None:
        self.draft.change(
            "change groups", partial(edits.regrouped, names=names or self._targets(), group=group)
        )

    def _typed(self, name: str, heading: str, text: str) -> None:
        if heading == "Group":
            self._group(text, [name])
        elif heading == "Unit":
            self.draft.change("change unit", partial(edits.with_labels, units={name: text}))
        else:
            self.draft.change("change label", partial(edits.with_labels, labels={name: text}))


def _with_roles(dataset: Dataset, roles: dict[str, Role]) -> Dataset:
    dataset = edits.with_roles(dataset, roles)
    scenario_levels(dataset)  # refuses now a column that could not be split later
    return dataset
