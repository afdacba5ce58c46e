"""A card for each response, with its leading inputs or how its job stands."""

import math

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sa_desktop.blocks.tables import formatted
from sa_desktop.core.results import Result
from sa_desktop.plots import scripts
from sa_desktop.project.study import Job
from sa_desktop.ui import outline, theme
from sa_desktop.ui.items import Index
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import tooltip
from sa_desktop.views.glossary import statistic
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import counted

FEWEST, MOST = 4, 10  # inputs on a card
NARROWEST, WIDEST, GAP, PADDING = 320, 560, 6, 14
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Cards(QListWidget):
    chosen = Signal(object)  # the Job

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Responses")
        self.setMouseTracking(True)
        self.setUniformItemSizes(True)
        self.session = session
        self.jobs: list[Job] = []
        self.leaders = FEWEST
        self.setItemDelegate(_Card(self))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setObjectName("cards")
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._choose)
        session.progressed.connect(self._show_progress)

    @property
    def line(self) -> int:
        """The height of one line of a card."""
        return self.fontMetrics().height() + 7

    def show_jobs(self, jobs: list[Job]) -> None:
        if jobs != self.jobs:
            self.clear()
            self.jobs = jobs
            self.addItems([""] * len(jobs))
        for row, job in enumerate(jobs):
            self.item(row).setText(outline.response_title(self.session.study, job.dataset, job.response))
            self.item(row).setToolTip(tooltip(f"Open {self.item(row).text()}"))
        self._fit()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.currentItem():
            self._choose(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        """Few responses get wider cards, and as many inputs as there is room for."""
        room, count = self.width() - self.verticalScrollBar().sizeHint().width() - 2, max(len(self.jobs), 1)
        columns = min(max(room // NARROWEST, 1), count)
        frame = 2 * (self.line + PADDING + GAP) + 4
        rows = math.ceil(count / columns)
        self.setMinimumHeight(rows * (frame + FEWEST * self.line) + 2)  # the page scrolls, and not the list
        fitting = (self.height() // rows - frame) // self.line
        results = (run.result for job in self.jobs if (run := self.session.study.run(job)) and run.result)
        ranked = max((len(result.ranking.significant) for result in results), default=0)
        self.leaders = max(FEWEST, min(fitting, ranked, MOST))
        size = QSize(min(room // columns, WIDEST), frame + self.leaders * self.line)
        if size != self.gridSize():
            self.setGridSize(size)

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self.jobs[self.row(item)])

    def _show_progress(self) -> None:
        for job, _, _ in self.session.queue.running:
            if job in self.jobs:
                self.update(self.model().index(self.jobs.index(job), 0))


class _Card(QStyledItemDelegate):
    def __init__(self, cards: Cards) -> None:
        super().__init__(cards)
        self._cards, self._session = cards, cards.session

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._cards.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        job, colours, line = self._cards.jobs[index.row()], theme.colours(), self._cards.line
        run = self._session.study.run(job)
        result = self._session.provisional(job) or (run.result if run else None)
        lit = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        frame = option.rect.adjusted(GAP, GAP, -GAP, -GAP)
        inside = frame.adjusted(PADDING, PADDING - 2, -PADDING, -PADDING + 4)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.link if lit else colours.line))
        painter.drawRoundedRect(QRectF(frame).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        heading = QFont(option.font)
        heading.setWeight(QFont.Weight.DemiBold)
        heading.setPointSizeF(heading.pointSizeF() + 1)
        painter.setFont(heading)
        _write(painter, QRect(inside.left(), inside.top(), inside.width(), line), index.data(), colours.ink)
        painter.setFont(option.font)
        body = inside.adjusted(0, line + 3, 0, -line)
        if result and result.ranking.significant:
            self._paint_leaders(painter, body, job, result)
        elif result or (run and run.problem and self._session.state(job) == "failed"):
            text = _no_leaders(result) if result else str(run and run.problem)
            painter.setPen(QColor(colours.muted))
            painter.drawText(body, Qt.TextFlag.TextWordWrap, text)
        self._paint_footer(painter, inside.adjusted(0, inside.height() - line, 0, 0), job, result)
        painter.restore()

    def _paint_leaders(self, painter: QPainter, body: QRect, job: Job, result: Result) -> None:
        colours, ranking, line = theme.colours(), result.ranking, self._cards.line
        dataset, values = self._session.study.dataset(job.dataset), ranking.values[ranking.by]
        final = self._session.state(job) == "current"
        format = self._session.display.statistic(ranking.by).format
        longest = max(abs(values[0]), share := format in ("index", "percent")) or 1.0
        widest = "-0.0000" if share else "-0.0000e-00"
        names, number = round(0.57 * body.width()), painter.fontMetrics().horizontalAdvance(widest)
        for row, name in enumerate(ranking.significant[: self._cards.leaders]):
            top, value = body.top() + row * line, float(values[row])
            title = dataset.column(name).title if name in dataset.roles else entry_title(result, name)
            _write(
                painter,
                QRect(body.left(), top, names - 8, line),
                title,
                colours.ink if final else colours.muted,
            )
            track = QRectF(body.left() + names, top + line / 2 - 4, body.width() - names - number, 8)
            _bar(painter, track, abs(value) / longest, colours.accent if final else colours.faint)
            text = formatted(value, format)
            _write(painter, QRect(body.left(), top, body.width(), line), text, colours.muted, RIGHT)

    def _paint_footer(self, painter: QPainter, box: QRect, job: Job, result: Result | None) -> None:
        colours, state = theme.colours(), self._session.state(job)
        if state == "running":
            done = next(done for each, done, _ in self._session.queue.running if each == job)
            _bar(painter, QRectF(box.right() - 90, box.center().y() - 1, 90, 4), done, colours.accent)
            text = "Provisional ranking" if result and result.provisional else "Analyzing…"
            _write(painter, box, text, colours.link)
        elif state == "current" and result:
            facts = [statistic(result.ranking.by).heading, f"{result.scale} scale"]
            facts += [] if result.r2 is None else [f"R² {result.r2:z.3f}"]
            if warnings := sum(notice.level != "info" for notice in result.notices):
                _write(painter, box, counted(warnings, "caution"), colours.warning, RIGHT)
                box = box.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance("  0 cautions"), 0)
            _write(painter, box, "  ·  ".join(facts), colours.muted)
        else:
            colour = {"failed": colours.error, "out of date": colours.warning}.get(state, colours.muted)
            _write(painter, box, "Could not be analyzed" if state == "failed" else state.capitalize(), colour)


def _no_leaders(result: Result) -> str:
    if result.provisional:
        return "No input stands out at a first look."
    return "No input's influence is distinguishable from zero."


def _write(painter: QPainter, box: QRect, text: str, colour: str, align: Qt.AlignmentFlag = LEFT) -> None:
    painter.setPen(QColor(colour))
    scripts.write(painter, box, text, align)


def _bar(painter: QPainter, track: QRectF, share: float, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for length, fill in ((1, theme.colours().hover), (0 if math.isnan(share) else min(share, 1), colour)):
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(track.adjusted(0, 0, (length - 1) * track.width(), 0), 2, 2)
