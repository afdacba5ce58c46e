"""What to tell the user about jobs that are not simply up to date."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sa_desktop.core.notices import Notice
from sa_desktop.project.study import UNREADABLE, Job
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.session import Session
from sa_desktop.views.wording import counted


def show_job(banner: Banner, session: Session, job: Job) -> None:
    def run() -> None:
        session.run([job])

    state, ended = session.state(job), session.study.run(job)
    earlier = " Below is the earlier result, which is out of date." if ended and ended.result else ""
    if session.provisional(job):
        text = "This is a provisional ranking. The full result, with intervals and curves, will replace it."
        banner.show_notice(Notice("provisional", text))
    elif state in ("waiting", "running"):
        text = "Analyzing this response." if state == "running" else "This response is waiting for its turn."
        banner.show_notice(Notice(state, text + earlier * (session.study.status(job) != "current")))
    elif (failed := session.interrupted.get(job)) and failed.problem and ended and ended.result:
        kept = "Below is the earlier result." if state == "current" else earlier.strip()
        text = f"{failed.problem.text} {kept}"
        banner.show_notice(replace(failed.problem, text=text, level="warning"), "Try again", run)
    elif state == "not run":
        new = Notice("not-run", "This response has not been analyzed yet.")
        banner.show_notice(UNREADABLE if ended and ended.unreadable else new, "Run", run)
    elif ended and state == "out of date":
        text = f"Out of date: {ended.why_out_of_date}."
        banner.show_notice(Notice("out-of-date", text, level="warning"), "Run again", run)
    else:
        banner.show_notice(ended.problem if ended else None, "Try again", run)


def show_jobs(banner: Banner, session: Session, jobs: Sequence[Job]) -> bool:
    """Whether there was anything to say: some are on their way, or waiting to be run."""
    states = Counter(session.state(job) for job in jobs)
    if pending := session.due(jobs):
        stale, new = states["out of date"], states["not run"]
        parts = [f"{counted(stale, 'result')} {'is' if stale == 1 else 'are'} out of date"] * bool(stale)
        parts += [f"{counted(new, 'result')} {'has' if new == 1 else 'have'} not been run yet"] * bool(new)
        text = ", and ".join(parts) + "."
        if lost := sum(run.unreadable for run in session.study.runs if run.job in pending):
            text += f" {counted(lost, 'stored result')} could not be read from the project file."
        notice = Notice("pending", text, level="warning" if stale or lost else "info")
        banner.show_notice(notice, "Run", lambda: session.run(pending))
    elif states["running"] or states["waiting"]:
        text = "Analyzing. Results appear as they finish, and you can look at them meanwhile."
        banner.show_notice(Notice("running", text))
    else:
        banner.show_notice(None)
    return banner.notice is not None
