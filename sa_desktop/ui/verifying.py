"""Help > Verify: every method against known answers, on this machine."""

from PySide6.QtWidgets import QDialog, QWidget

from sa_desktop import verification
from sa_desktop.blocks.document import Document
from sa_desktop.core.notices import Notice
from sa_desktop.core.workers import Workers
from sa_desktop.plots.export import export
from sa_desktop.ui import manual, messages, places, tasks
from sa_desktop.ui.blocks import BlocksView
from sa_desktop.ui.widgets import button, column, label, row

PASSED = Notice("verified", "Every method gave its known answer on this computer.")
FAILED = Notice(
    "not-verified",
    "Some checks failed on this computer.",
    "Do not rely on the methods marked below. Save this report, and send it with the log file.",
    "error",
)


def verify(workers: Workers, parent: QWidget) -> None:
    with messages.refusals(parent):
        title = "Checking every method against known answers"
        outcome = tasks.wait_for(parent, title, lambda p: workers.run(verification.verify, progress=p))
        dialog = VerificationDialog(workers, *outcome, parent)
        dialog.exec()
        dialog.deleteLater()


class VerificationDialog(QDialog):
    def __init__(self, workers: Workers, passed: bool, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._workers, self._document = workers, document
        self.setWindowTitle("Verification")
        self.verdict, view, self._saved = messages.Banner(), BlocksView(), label(role="muted")
        buttons = row(
            self._saved, None, button("Save as PDF…", self.save, "primary"), button("Close", self.accept)
        )
        self.setLayout(column(self.verdict, view, buttons, margins=(16, 16, 16, 16)))
        self.verdict.show_notice(PASSED if passed else FAILED)
        view.show_blocks(document.sections)
        self.resize(min(940, parent.width()), min(660, parent.height()))
        manual.on_f1(self, "methods.md")

    def save(self) -> None:
        if path := places.choose_target(self, "Save the Verification", "Verification.pdf", "PDF (*.pdf)"):
            with messages.refusals(self):
                tasks.wait_for(
                    self, f"Writing {path.name}", lambda p: export(self._document, path, p, self._workers)
                )
                self._saved.setText(f"Saved as {path.name}")
