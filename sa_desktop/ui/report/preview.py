"""The report's real pages, typeset in a worker and brought up to date after each edit."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from sa_desktop.blocks.text import Span
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.workers import Workers
from sa_desktop.plots.export import composed, preview
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Study
from sa_desktop.report import contents
from sa_desktop.ui import theme
from sa_desktop.ui.session import Session
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import Line, button, column, row

PAUSE = 250  # milliseconds after an edit
MOST_RESPONSES = 6  # unless all are asked for
PPI, GAP, WIDEST = 96, 14, 860


class Preview(QWidget):
    """Work in progress is left to finish, since cancelling it would cost a worker's start."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._wanted: tuple[Study, Report] | None = None
        self._covered: Report | None = None
        self._all, self._extent = False, ""
        self.pages, self.status = Pages(), Line(role="muted")
        self._more = button("Preview all responses", self._show_all, "link")
        self._task = Task(self)
        self._task.succeeded.connect(self._arrived)
        self._task.refused.connect(self._refused)
        self._cover = Task(self)
        self._cover.succeeded.connect(self._cover_arrived)
        self._timer = QTimer(self, interval=PAUSE, singleShot=True)
        self._timer.timeout.connect(self._start)
        head = row(self.status, self._more)
        head.addStrut(self._more.sizeHint().height())
        self.setLayout(column(head, self.pages, spacing=4))
        self._more.hide()

    @property
    def busy(self) -> bool:
        return self._wanted is not None or self._task.busy

    def show_report(self, study: Study, report: Report) -> None:
        self._wanted = self._last = study, report
        self.status.setText("Updating the preview…")
        self._timer.start()

    def _show_all(self) -> None:
        self._all = True
        self.show_report(*self._last)

    def _start(self) -> None:
        if self._wanted is None:
            return
        ppi, workers = PPI * min(self.devicePixelRatioF(), 1.5), self._session.workers
        if self._session.queue.busy:
            self.status.setText("The preview follows when the run has finished.")
            self._timer.start()
            return
        study, report = self._wanted
        if report is not self._covered and not self._cover.busy:  # the title page alone takes but a moment
            self._covered = report
            cover = replace(report, chapters=(), responses=())
            self._cover.start(partial(_typeset, Study(), cover, ppi, workers))
        if self._task.busy or self._cover.busy:
            self._timer.start()
            return
        self._wanted = None
        responses = tuple(dict.fromkeys((job.dataset, job.response) for job in contents.jobs(study, report)))
        cut = len(responses) > MOST_RESPONSES and not self._all
        self._extent = f", with the first {MOST_RESPONSES} of the {len(responses)} responses" * cut
        self._more.setVisible(cut)
        shown = _shortened(report, responses[:MOST_RESPONSES]) if cut else report
        self.status.setText("Updating the preview…")
        self._task.start(partial(_typeset, study, shown, ppi, workers))

    def _cover_arrived(self, pictures: list[bytes]) -> None:
        self.pages.show_pages(pictures[:1] + self.pages.pictures[1:])
        self._start()

    def _arrived(self, pictures: list[bytes]) -> None:
        if self._wanted is None:
            self.pages.show_pages(pictures)
            self.status.setText(f"Preview: {len(pictures)} pages{self._extent}")

    def _refused(self, notice: Notice) -> None:
        self.pages.placeholder = "There is no preview."
        self.pages.show_pages([])
        self.status.setText(str(notice))


def _shortened(report: Report, responses: tuple[tuple[str, str], ...]) -> Report:
    """Its numbers are not those of the whole, so a reference shows its target's title."""
    own = (each.with_references(lambda span: Span(f"[{span.text}]")) for each in report.own_chapters)
    return replace(report, responses=responses, own_chapters=tuple(own))


def _typeset(study: Study, report: Report, ppi: float, workers: Workers, progress: Progress) -> list[bytes]:
    return preview(workers.run(composed, study, report, progress=progress), ppi, progress, workers)


class Pages(QAbstractScrollArea):
    """Only the pages in sight are unpacked."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.pictures: list[bytes] = []
        self.placeholder = "Typesetting the pages…"
        self._shape = 11 / 8.5
        self._unpacked: dict[int, QImage] = {}

    def show_pages(self, pictures: list[bytes]) -> None:
        self.pictures = pictures
        if pictures:
            first = QImage.fromData(pictures[0])
            self._shape = first.height() / first.width()
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, kept, self._unpacked = theme.colours(), self._unpacked, {}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours.line))
            for index in range(max(len(self.pictures), 1)):
                if not (page := self._page(index)).intersects(self.viewport().rect()):
                    continue
                painter.fillRect(page, Qt.GlobalColor.white)
                if self.pictures:
                    self._unpacked[index] = kept[index] if index in kept else self._unpack(index, page)
                    painter.drawImage(page, self._unpacked[index])
                else:
                    painter.setPen(QColor(theme.LIGHT.muted))
                    painter.drawText(
                        page & self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self.placeholder
                    )

    def _unpack(self, index: int, page: QRect) -> QImage:
        return QImage.fromData(self.pictures[index]).scaled(
            page.size() * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation
        )

    def _page(self, index: int) -> QRect:
        room = self.viewport().width()
        width = max(min(room - 2 * GAP, WIDEST), 50)
        height = round(width * self._shape)
        top = GAP + index * (height + GAP) - self.verticalScrollBar().value()
        return QRect((room - width) // 2, top, width, height)

    def _lay_out(self) -> None:
        bar, visible = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(GAP + len(self.pictures) * (self._page(0).height() + GAP) - visible, 0))
        bar.setPageStep(visible)
        bar.setSingleStep(40)
        self._unpacked = {}
        self.viewport().update()
