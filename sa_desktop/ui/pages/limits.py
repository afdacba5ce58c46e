"""What the user says of a response: its limit with side and criterion, and its scale and floor."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from sa_desktop.core.limits import Criterion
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
    "exceedance": ("Exceedance", "What drives whether the response is beyond its limit."),
}
SIDES = {
    "upper": ("At most", "An upper limit, as on a dose."),
    "lower": ("At least", "A lower limit, as on a factor of safety."),
}
CRITERIA = {
    "mean": ("Mean", "The mean must not be beyond the limit."),
    "percentile": ("Percentile", "This percentile, counted from the bottom, must not be beyond the limit."),
    "chance": ("Greatest chance", "The chance of being beyond the limit must be at most this."),
    "peak": ("Peak of the mean", "The mean history must never be beyond the limit."),
}
USUAL_CHANCE = 0.05


class _Fields(QWidget):
    def __init__(self, session: Session, place: Place) -> None:
        super().__init__()
        self._session, self._place = session, place

    @property
    def _response(self) -> Response:
        return self._session.study.response(self._place.name, self._place.response)

    def _choice(self, options: Mapping[Any, tuple[str, str]], take: Callable[[Any], None]) -> Choice:
        choice = Choice()
        for key, (text, meaning) in options.items():
            choice.add(text, key, meaning)
        choice.activated.connect(lambda: take(choice.currentData()))
        return choice

    def _edit(self, name: str, value: Any) -> None:
        if value != getattr(self._response, name):
            changed = self._session.study.with_response(replace(self._response, **{name: value}))
            self._session.edit(changed, f"change of {name}")


class Limits(_Fields):
    def __init__(self, session: Session, place: Place) -> None:
        super().__init__(session, place)
        self.side = self._choice(SIDES, lambda side: self._edit("side", side))
        self.criterion = self._choice(CRITERIA, self._choose_criterion)
        self.limit = _Number(
            "limit", "none", "The regulatory limit, in the response's unit.", self._type_limit
        )
        self.share = _Number("percentage", "", "", self._type_share, (0, 100))
        self.share.setFixedWidth(56)
        self._unit, self._percent = label(role="muted"), label("%", "muted")
        limit = labelled("Limit", self.side), self.limit, self._unit
        self.side.setAccessibleName("Side")
        criterion = labelled("Criterion", self.criterion), self.share, self._percent
        self.setLayout(row(*limit, 12, *criterion, None, spacing=6))

    def refresh(self) -> None:
        response = self._response
        dataset, criterion = self._session.study.dataset(response.dataset), response.criterion
        self.side.choose(response.side)
        self.criterion.choose(criterion.kind)
        self.criterion.setToolTip(tooltip(CRITERIA[criterion.kind][1]))
        self.criterion.allow("peak", bool(dataset.history(response.name)))
        self._unit.setText(dataset.column(response.name).unit)
        self.limit.show_value(response.limit)
        self.share.show_value(100 * criterion.share)
        for part in (self.share, self._percent):
            part.setVisible(criterion.kind in ("percentile", "chance"))

    def _choose_criterion(self, kind: Any) -> None:
        response = self._response
        failing_tail = 1 - USUAL_CHANCE if response.side == "upper" else USUAL_CHANCE
        if kind != response.criterion.kind:
            share = {"percentile": failing_tail, "chance": USUAL_CHANCE}.get(kind, 0.0)
            self._edit("criterion", Criterion(kind, share))

    def _type_limit(self, value: float | None) -> None:
        self._edit("limit", value)

    def _type_share(self, value: float | None) -> None:
        if value is not None:
            self._edit("criterion", replace(self._response.criterion, share=value / 100))


class Scaling(_Fields):
    def __init__(self, session: Session, place: Place) -> None:
        super().__init__(session, place)
        self.scale = self._choice(SCALES, lambda scale: self._edit("scale", scale))
        meaning = "On the log scale, lower values and zeros count as this value."
        self.floor = _Number("floor", "automatic", meaning, lambda to: self._edit("floor", to), (0, math.inf))
        self._floor_label = label("Floor", "muted")
        self._floor_label.setContentsMargins(10, 0, 0, 0)
        parts = labelled("Scale", self.scale), self._floor_label, self.floor
        self.setLayout(row(*parts, spacing=6, margins=(0, 0, 0, 4)))

    def refresh(self, logged: bool) -> None:
        """The floor is offered only where a log scale is in use."""
        response = self._response
        self.scale.choose(response.scale)
        self.scale.setToolTip(tooltip(SCALES[response.scale][1]))
        self.floor.show_value(response.floor)
        for part in (self._floor_label, self.floor):
            part.setVisible(logged or response.floor is not None)


class _Number(QLineEdit):
    """Hands over a number strictly `between` two, or None if it is emptied. Anything else is refused."""

    def __init__(
        self,
        name: str,
        empty: str,
        meaning: str,
        take: Callable[[float | None], None],
        between: tuple[float, float] = (-math.inf, math.inf),
    ) -> None:
        super().__init__(placeholderText=empty)
        self._name, self._take, self._between, self._kept = name, take, between, ""
        self.setAccessibleName(name.title())
        self.setToolTip(tooltip(meaning))
        self.setFixedWidth(84)
        self.editingFinished.connect(self._typed)

    def show_value(self, value: float | None) -> None:
        self._kept = "" if value is None else f"{value:.12g}"
        if not self.isModified():
            self.setText(self._kept)

    def _typed(self) -> None:
        if self.isModified():
            text = self.text().strip()
            self.setText(self._kept)
            with messages.refusals(self):
                self._take(self._parsed(text) if text else None)

    def _parsed(self, text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        low, high = self._between
        if not low < value < high:
            bounds = f" above {low:g}" * math.isfinite(low) + f" and below {high:g}" * math.isfinite(high)
            remedy = f"Give a number{bounds}, such as 25, 0.5 or 1e-6, without commas or a unit."
            raise Refusal("bad-setting", f"The {self._name} cannot be “{text}”.", remedy)
        return value
