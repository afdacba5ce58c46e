"""From a click on Export to a file."""

import os
import time
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from sa_desktop.blocks.document import Document
from sa_desktop.core.files import check_writable
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.core.windows import system_libraries
from sa_desktop.core.workers import Workers
from sa_desktop.plots.export import composed, export, export_figures
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Job, Study
from sa_desktop.report import contents
from sa_desktop.report.targets import check_target
from sa_desktop.report.writers.formats import format_of
from sa_desktop.report.writers.numbering import file_name
from sa_desktop.report.writing import lost_references
from sa_desktop.ui import messages, places, tasks
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import finish_typing
from sa_desktop.views.wording import listed

RUN, ANYWAY, RETRY, ELSEWHERE = "Run and export", "Export anyway", "Retry", "Save As…"


def export_report(session: Session, report_name: str, parent: QWidget, suffix: str = ".pdf") -> Path | None:
    """Asks where, and gives the place written. An empty suffix means a folder of the figures."""
    finish_typing()
    report = session.study.report(report_name)
    with messages.refusals(parent):
        jobs = _settled(session, report, parent)
        path = _choose(parent, report, suffix)
        while True:
            try:
                _check(session.study, path, suffix)
                if due := session.due(jobs):
                    session.run(due)
                tasks.wait_for(parent, "Running the analyses", partial(_await, session, jobs))
                compose = partial(_compose, session.study, report, session.workers)
                document = tasks.wait_for(parent, f"Exporting {path.name}", compose)
                if suffix:
                    _confirm_references(report, document, parent)
                work = partial(_write, document, path, bool(suffix), session.workers)
                tasks.wait_for(parent, f"Exporting {path.name}", work)
                break
            except Refusal as refusal:
                if refusal.notice.code not in ("cannot-write", "bad-output"):
                    raise
                choices = [RETRY] * (refusal.notice.code == "cannot-write")
                choice = messages.tell(parent, refusal.notice, *choices, ELSEWHERE, messages.CANCEL)
                if choice == messages.CANCEL:
                    return None
                path = path if choice == RETRY else _choose(parent, report, suffix)
        session.said.emit(f"Exported {path}")
        if messages.ask(parent, f"{path.name} is ready.", str(path), "Open", "Close", icon="check") == "Open":
            with system_libraries():
                QDesktopServices.openUrl(QUrl.fromLocalFile(path))
        return path
    return None


def shortfall(session: Session, report: Report) -> tuple[Notice | None, tuple[Job, ...]]:
    """What should be seen to before signing, and the jobs that running would bring up to date."""
    study = session.study
    jobs = contents.jobs(study, report)
    due = session.due(jobs)

    def named(some: Iterable[Job]) -> str:
        titles = list(dict.fromkeys(study.dataset(job.dataset).column(job.response).title for job in some))
        return listed(titles, 2) if len(titles) > 2 else ", ".join(titles)

    said = [
        f"{what}: {names}."
        for what, state in (("Out of date", "out of date"), ("Not analyzed yet", "not run"))
        if (names := named(job for job in due if session.state(job) == state))
    ]
    remedy = "Run the analyses before this report is signed." if due else ""
    stale = named(job for job in jobs if study.commentary_is_stale(job.dataset, job.response))
    if stale and "commentary" in report.parts:
        said.append(f"The results have changed under the commentary on {stale}.")
        remedy = remedy or "Reread it on the response's page, then edit or confirm it."
    if not jobs:
        said, remedy = ["The report has no results."], "Include a response and an analysis."
    return (Notice("report-not-ready", " ".join(said), remedy, "warning") if said else None), due


def _settled(session: Session, report: Report, parent: QWidget) -> list[Job]:
    """The jobs to run or to wait for, once the user knows what is amiss."""
    notice, due = shortfall(session, report)
    choice = messages.tell(parent, notice, *[RUN] * bool(due), ANYWAY, messages.CANCEL) if notice else RUN
    if choice == messages.CANCEL:
        raise Cancelled
    return [job for job in contents.jobs(session.study, report) if choice == RUN or job not in due]


def _await(session: Session, jobs: Sequence[Job], progress: Progress) -> None:
    while any(session.state(job) in ("waiting", "running") for job in jobs):
        progress(session.queue.done, "The export follows")
        time.sleep(0.05)


def _choose(parent: QWidget, report: Report, suffix: str) -> Path:
    name = file_name(
        f"Appendix {report.letter} {report.title}" if report.letter else report.title or report.name
    )
    if suffix:
        kind = format_of(Path(f"report{suffix}")).title
        path = places.choose_target(parent, f"Export as {kind}", name + suffix, f"{kind} (*{suffix})")
    else:
        folder = places.choose_folder(parent, "Export the figures to a new folder in")
        names = (f"{name} figures {n if n > 1 else ''}".strip() for n in count(1))
        path = folder and next(folder / new for new in names if not os.path.exists(folder / new))
    if path is None:
        raise Cancelled
    return path


def _check(study: Study, path: Path, suffix: str) -> None:
    if suffix:
        check_target(path, format_of(path).name, study.datasets)
    elif not path.is_dir():
        check_writable(path)


def _compose(study: Study, report: Report, workers: Workers, progress: Progress) -> Document:
    return workers.run(composed, study, report, progress=progress.part(0, 0.15))


def _confirm_references(report: Report, document: Document, parent: QWidget) -> None:
    if lost := lost_references(report.printed_own_chapters, document):
        text = "\n".join(notice.text for notice in lost[:5]) + f"\nThere are {len(lost) - 5} more." * (
            len(lost) > 5
        )
        remedy = f"{lost[0].remedy} Otherwise the text will say “Not in this report” there."
        if messages.ask(parent, text, remedy, ANYWAY, messages.CANCEL, icon="warning") != ANYWAY:
            raise Cancelled


def _write(document: Document, path: Path, whole: bool, workers: Workers, progress: Progress) -> None:
    (export if whole else export_figures)(document, path, progress.part(0.15, 1), workers)
