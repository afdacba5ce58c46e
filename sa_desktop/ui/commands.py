"""What menus, buttons and the sidebar ask to have done to the project.

Dialogs are imported where they are opened, so that the window need not wait for them to appear.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from sa_desktop.core.arrays import Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.methods import registry
from sa_desktop.project import scenarios
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.ui import messages, places, preload, tasks
from sa_desktop.ui.clipboard import copied_table, local_files
from sa_desktop.ui.method_dialog import MethodDialog
from sa_desktop.ui.outline import SUMMARY, Place
from sa_desktop.ui.session import Session, hashed
from sa_desktop.views.wording import counted


class Commands(QObject):
    visit = Signal(object)  # the Place that the window should show

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session, self._window = session, window

    def import_files(self, paths: Sequence[Path] = ()) -> None:
        preload.wait()
        from sa_desktop.ui.wizard import FILE_KINDS, ImportWizard

        if paths := paths or places.choose_files(self._window, "Import Realizations", FILE_KINDS):
            self._import(ImportWizard(self.session, paths, self._window))

    def import_pasted(self) -> None:
        preload.wait()
        from sa_desktop.ui.wizard import ImportWizard

        if paths := local_files(QApplication.clipboard().mimeData()):
            self.import_files(paths)
            return
        with messages.refusals(self._window):
            self._import(ImportWizard(self.session, parent=self._window, pasted=copied_table()))

    def add_dataset(self, *datasets: Dataset) -> None:
        """Also adds what the study still lacks for an appendix, and starts the run."""
        before, dataset = self.session.study, datasets[0]
        study = tasks.wait_for(self._window, "Importing", lambda _: scenarios.added(before, datasets))
        if not study.analyses:
            study = study.add(Analysis())
        if not study.reports:
            study = study.add(Report())
        self._edit(study, f"import of {dataset.assessment or dataset.name}")
        names = [each.name for each in study.datasets[len(before.datasets) :]]
        self.session.run(job for job in self.session.pending if job.dataset in names)
        self.visit.emit(SUMMARY if dataset.responses else Place("data", names[0]))

    def add(self, kind: str) -> None:
        {"data": self.import_files, "analysis": self.add_analysis, "report": self.add_report}[kind]()

    def add_analysis(self) -> None:
        preload.wait()
        dialog = MethodDialog(self._window)
        if any(each.method == dialog.method for each in self.session.study.analyses):
            dialog.choose("rank-regression")  # the usual second opinion
        if _accepted(dialog):
            study = self.session.study.add(Analysis(registry.method(dialog.method).title, dialog.method))
            place = self._added(study, Place("analysis", study.analyses[-1].name))
            if dialog.run_now:
                self.session.run(place.jobs(study))

    def add_report(self) -> None:
        study = self.session.study.add(Report())
        self._added(study, Place("report", study.reports[-1].name))

    def rename(self, place: Place, name: str) -> None:
        """A response keeps the name that its file gave it, and gets a label."""
        study = self.session.study
        with messages.refusals(self._window):
            if item := place.item(study):
                self._edit(study.rename(item, name), f"renaming of {item.name}")
            else:
                labelled = edits.with_labels(study.dataset(place.name), {place.response: name})
                self._edit(study.update(labelled), f"renaming of {place.response}")

    def duplicate(self, place: Place) -> None:
        study = self.session.study
        if item := place.item(study):
            study = study.add(item)
            if isinstance(item, Dataset):
                said = [each for each in study.responses if each.dataset == item.name]
                for response in said:
                    study = study.with_response(replace(response, dataset=study.datasets[-1].name))
            shelves: dict[str, Sequence[Dataset | Analysis | Report]]
            shelves = {"data": study.datasets, "analysis": study.analyses, "report": study.reports}
            self._added(study, place._replace(name=shelves[place.kind][-1].name))

    def delete(self, place: Place) -> None:
        """A response stays in its data set, as an ignored column."""
        study, name = self.session.study, place.response or place.name
        if item := place.item(study):
            study = study.remove(item)
        else:
            study = study.update(edits.with_roles(study.dataset(place.name), {name: "ignored"}))
        self._edit(study, f"deletion of {name}")
        self.session.said.emit(f"Deleted “{name}”. Edit > Undo brings it back.")

    def leave_out(self, dataset: Dataset, rows: Ints) -> bool:
        """Whether it was done."""
        what = counted(len(rows), "realization")
        with messages.refusals(self._window):
            if np.isin(dataset.rows, rows).all():
                raise Refusal("no-rows", "That would leave no realization.", "Select others.")
            self._edit(self.session.study.update(edits.excluding(dataset, rows)), f"leaving out of {what}")
            self.session.said.emit(f"Left out {what}. Edit > Undo brings them back.")
            return True
        return False

    def export(self, suffix: str, place: Place = SUMMARY) -> None:
        """The report in view, or else the first."""
        preload.wait()
        from sa_desktop.ui.report import export_report

        if not self.session.study.reports:
            self._edit(self.session.study.add(Report()), "new report")
        name = place.name if place.kind == "report" else self.session.study.reports[0].name
        export_report(self.session, name, self._window, suffix)

    def plan(self, like: Dataset | None = None, runs: int = 0) -> None:
        """With `like`, for so many more runs of that data set."""
        preload.wait()
        from sa_desktop.ui.planning import PlanningDialog

        dialog = PlanningDialog(self.session.study.datasets, self._window)
        if like:
            dialog.continue_from(like, runs)
        _accepted(dialog)

    def verify(self) -> None:
        preload.wait()
        from sa_desktop.ui.verifying import verify

        verify(self.session.workers, self._window)

    def _import(self, wizard: QDialog) -> None:
        if _accepted(wizard):
            with messages.refusals(self._window):
                self.add_dataset(*wizard.datasets)  # type: ignore[attr-defined]

    def _edit(self, study: Study, text: str) -> None:
        study = tasks.wait_for(
            self._window, "Updating the project", lambda _: hashed(study), cancellable=False
        )
        self.session.edit(study, text)

    def _added(self, study: Study, place: Place) -> Place:
        self._edit(study, f"addition of {place.name}")
        self.visit.emit(place)
        return place


def _accepted(dialog: QDialog) -> bool:
    accepted = bool(dialog.exec())
    dialog.deleteLater()
    return accepted
