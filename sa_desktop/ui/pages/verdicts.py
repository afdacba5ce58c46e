"""The compliance table and its verdicts, at the top of the summary."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, Qt

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.core.results import Result
from sa_desktop.decisions.remembered import compliance
from sa_desktop.project.study import Job
from sa_desktop.ui import outline
from sa_desktop.ui.blocks import BlocksView
from sa_desktop.ui.session import Session
from sa_desktop.ui.tasks import Task
from sa_desktop.views.compliance import compliance_blocks
from sa_desktop.views.wording import listed, survivors_only


class Verdicts(BlocksView):
    """As tall as its blocks, and hidden while no response has a limit."""

    def __init__(self, session: Session) -> None:
        super().__init__(margins=(24, 10, 24, 6))
        self._session, self._judging = session, Task(self)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._drawn: object = None
        self._judging.succeeded.connect(self._show)
        self.hide()

    def show_jobs(self, jobs: Sequence[Job]) -> None:
        """A result that is out of date gives no verdict."""
        session, study = self._session, self._session.study
        limits = {
            job: limit for job in jobs if (limit := study.response(job.dataset, job.response).requirement)
        }
        current = [job for job in limits if session.state(job) == "current"]
        basis = (study.datasets, [*map(str, limits.values())], current, [*map(study.run, current)])
        if basis == self._drawn:
            return
        self._drawn = basis
        titles = {job: outline.response_title(study, job.dataset, job.response) for job in limits}
        results = {titles[job]: result for job in current if (result := study.result(job))}
        waiting = [titles[job] for job in limits if job not in current]
        note = (
            [Paragraph(f"There is no verdict on {listed(waiting, 5)} without an up-to-date result.")]
            if waiting
            else []
        )
        self._judging.start(lambda _: (*_briefly(results), *note), prompt=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize) and watched is (
            content := self.widget()
        ):
            self.setFixedHeight(max(content.heightForWidth(content.width()), 0))
        return super().eventFilter(watched, event)

    def _show(self, blocks: Sequence[Block]) -> None:
        self.show_blocks(blocks)
        self.setVisible(bool(blocks))


def _briefly(results: Mapping[str, Result]) -> list[Block]:
    """Where a limit is simply met, the table says enough, and leaves room for the cards."""
    met = {
        f"{title}."
        for title, result in results.items()
        if getattr(compliance(result), "verdict", "") == "meets" and not survivors_only(result)
    }
    return [each for each in compliance_blocks(results) if getattr(each, "lead", "") not in met]
