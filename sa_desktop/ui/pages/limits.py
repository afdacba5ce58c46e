"""A response's limit, scale and floor."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from sa_desktop.core.notices import Refusal
from sa_desktop.project.study import Response
from sa_desktop.ui import messages
from sa_desktop.ui.outline import Place
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Choice, label, labelled, row, tooltip

SCALES = {
    None: ("As in the analysis", "Each analysis uses its own scale, which is Auto unless you changed it."),
    "auto": ("Auto", "The response's own units, with a log result added if a few realizations dominate."),
    "raw": ("Raw", "What drives the mean and the upper tail, in the response's own units."),
    "log": ("Log", "What drives the order of magnitude."),
    "rank": ("Rank", "What drives the order of the realizations."),
    "exceedance": ("Exceedance", "What drives whether the limit is exceeded."),
}
NUMBERS = {
    "limit": ("none", "The regulatory limit. Figures show it, with the share of realizations above it."),
    "floor": ("automatic", "On the log scale, lower values and zeros count as this value."),
}


class Limits(QWidget):
    def __init__(self, session: Session, place: Place) -> None:
        super().__init__()
        self._session, self._place = session, place
        self.scale = Choice()
        for scale, (text, meaning) in SCALES.items():
            self.scale.add(text, scale, meaning)
        self.scale.activated.connect(lambda: self._edit("scale", self.scale.currentData()))
        self.limit, self.floor = self._number("limit"), self._number("floor")
        self._unit, self._floor_label = label(role="muted"), label("Floor", "muted")
        self._floor_label.setContentsMargins(10, 0, 0, 0)
        parts = labelled("Scale", self.scale), 10, label("Limit", "muted"), self.limit, self._unit
        self.setLayout(row(*parts, self._floor_label, self.floor, spacing=6))

    @property
    def _response(self) -> Response:
        return self._session.study.response(self._place.name, self._place.response)

    def refresh(self, logged: bool) -> None:
        """The floor is offered only where a log scale is in use."""
        response = self._response
        self.scale.choose(response.scale)
        self.scale.setToolTip(tooltip(SCALES[response.scale][1]))
        unit = self._session.study.dataset(response.dataset).column(response.name).unit
        self._unit.setText(unit)
        for field, value in ((self.limit, response.limit), (self.floor, response.floor)):
            if not field.isModified():
                field.setText("" if value is None else f"{value:.12g}")
        for part in (self._floor_label, self.floor):
            part.setVisible(logged or response.floor is not None)

    def _number(self, name: str) -> QLineEdit:
        field = QLineEdit(placeholderText=NUMBERS[name][0])
        field.setAccessibleName(name.title())
        field.setToolTip(tooltip(NUMBERS[name][1]))
        field.setFixedWidth(84)
        field.editingFinished.connect(lambda: self._typed(name, field))
        return field

    def _typed(self, name: str, field: QLineEdit) -> None:
        if field.isModified():
            text, old = field.text().strip(), getattr(self._response, name)
            field.setText("" if old is None else f"{old:.12g}")
            with messages.refusals(self):
                self._edit(name, _parsed(name, text) if text else None)

    def _edit(self, name: str, value: Any) -> None:
        if value != getattr(self._response, name):
            changed = self._session.study.with_response(replace(self._response, **{name: value}))
            self._session.edit(changed, f"change of {name}")


def _parsed(name: str, text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or (name == "floor" and value <= 0):
        number = "a number above zero" if name == "floor" else "a number"
        remedy = f"Give {number}, such as 25, 0.5 or 1e-6, without commas or a unit."
        raise Refusal("bad-setting", f"The {name} cannot be “{text}”.", remedy)
    return value
