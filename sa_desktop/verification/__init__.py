"""Every method against known answers, on the user's own machine."""

from sa_desktop.blocks.document import Document
from sa_desktop.core.progress import SILENT, Progress


def verify(progress: Progress = SILENT) -> tuple[bool, Document]:
    """Whether every check passed, and the report."""
    from sa_desktop.verification.checks import run_checks
    from sa_desktop.verification.document import document

    outcome = run_checks(progress)
    return outcome.passed, document(outcome)
