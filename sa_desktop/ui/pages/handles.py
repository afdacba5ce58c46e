"""An input's distribution, with handles that change it. Each change is text, as a user could type it."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from sa_desktop.blocks.figures import Axis
from sa_desktop.blocks.text import plain
from sa_desktop.core.arrays import Floats
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.changes import quantile_of
from sa_desktop.decisions.inputs import sampled
from sa_desktop.plots.rulers import Ruler
from sa_desktop.plots.theme import Theme, font, theme_of
from sa_desktop.ui.pages.reshaping import Reshaping, chances_text, level_names, spelled, with_chance
from sa_desktop.ui.widgets import tooltip
from sa_desktop.views.inputs import Input

SHARES = (np.arange(2000) + 0.5) / 2000
MARKS = np.array([0.1, 0.5, 0.9])  # the percentiles that have handles
BINS = 36
HEIGHT = 180
BEYOND = 0.1  # of the sampled range, shown on either side of it
GRIP, SNAP = 12, 3  # pixels: within which a handle is caught, and within which it goes back to its start
LEAST_SPREAD = 0.02
TIPS = {
    "low": "Drag to cut off the low values",
    "high": "Drag to cut off the high values",
    "middle": "Drag to shift the distribution",
    "lower": "Drag to narrow or widen it",
    "upper": "Drag to narrow or widen it",
    "value": "Drag to choose the value",
}
CENTRED = Qt.AlignmentFlag.AlignCenter


class Handles(QWidget):
    """The sampled distribution is grey, and the new one is in colour."""

    dragged = Signal(str)
    released = Signal(str)
    hint = ""

    def __init__(self, sample: Sample, name: str) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName(f"Distribution of {sample.title(name)}")
        self.setFixedHeight(HEIGHT)
        self.sample, self.name, self.text = sample, name, ""
        self._marginal = sampled(sample, name)
        self._old = self._new = self._marginal.quantile(SHARES)
        self._held: str | int | None = None

    def show_change(self, text: str) -> None:
        """Text that cannot be read leaves the picture as it is."""
        try:
            self._new = self._quantiles(text, SHARES)
        except Refusal:
            return
        self.text = text
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._handle_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            self._hover(self._handle_at(event.position()))
            return
        before = self.text
        self.show_change(self._moved(event.position()))
        if self.text != before:
            self.dragged.emit(self.text)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._held = None
            self.released.emit(self.text)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12))
            theme, area = theme_of(self.palette()), self.area
            self._paint(painter, theme)
            painter.setPen(theme.colour("muted"))
            painter.drawLine(area.bottomLeft(), area.bottomRight())

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(8, 20, -8, -22)

    def _quantiles(self, text: str, shares: Floats) -> Floats:
        return (quantile_of(self.sample, self.name, text) if text else self._marginal.quantile)(shares)

    def _handle_at(self, at: QPointF) -> str | int | None:
        raise NotImplementedError

    def _hover(self, handle: str | int | None) -> None:
        raise NotImplementedError

    def _moved(self, to: QPointF) -> str:
        raise NotImplementedError

    def _paint(self, painter: QPainter, theme: Theme) -> None:
        raise NotImplementedError


def handles_for(sample: Sample, name: str) -> Handles:
    return (Spread if sampled(sample, name).values is None else Chances)(sample, name)


class Spread(Handles):
    """For a continuous input."""

    hint = "Drag the dot to shift it, a ring to narrow it, or a flag to cut it off."

    def __init__(self, sample: Sample, name: str) -> None:
        super().__init__(sample, name)
        values = sample.values(name)
        self.range, log = (float(values.min()), float(values.max())), Input(sample, name).axis.log
        low, high = np.log10(self.range) if log else self.range
        self._ruler = Ruler(Axis(log=log), low - BEYOND * (high - low), high + BEYOND * (high - low))

    @property
    def ruler(self) -> Ruler:
        return self._ruler.between(self.area.left(), self.area.right())

    @property
    def median(self) -> str:
        """Of the new distribution, as the text that fixes the input there."""
        return spelled(self._rounded(float(np.median(self._new))))

    @property
    def cut_to_sample(self) -> str:
        """The change, with whatever lies outside the sampled range cut off. Empty if that is no remedy."""
        steps, (low, high) = Reshaping.parse(self.text), self.range
        if steps.fixed or not 0 < np.mean((self._new >= low) & (self._new <= high)) < 1:
            return ""
        ends = {"low": self._rounded(low)} if self._new[0] < low else {}
        ends |= {"high": self._rounded(high)} if self._new[-1] > high else {}
        return str(replace(steps, **ends))  # type: ignore[arg-type]

    def places(self) -> dict[str, QPointF]:
        steps, area, ruler = Reshaping.parse(self.text), self.area, self.ruler
        level = area.bottom() - 0.3 * area.height()
        if steps.fixed:
            return {"value": QPointF(float(ruler.clamped(self._new[0])), level)}
        marks = ruler.clamped(self._quantiles(steps.uncut, MARKS))
        lower, middle, upper = marks.tolist()
        across = {"middle": middle, "lower": min(lower, middle - GRIP), "upper": max(upper, middle + GRIP)}
        places = {handle: QPointF(x, level) for handle, x in across.items()}
        for handle, cut, end in zip(("low", "high"), (steps.low, steps.high), self._ends(steps), strict=True):
            places[handle] = QPointF(end if cut is None else float(ruler.clamped(cut)), area.top() - 8)
        return places

    def _ends(self, steps: Reshaping) -> list[float]:
        """Where the flags stand while nothing is cut off, in pixels."""
        ends = self.ruler.clamped(np.append(self._quantiles(steps.uncut, SHARES[[0, -1]]), self.range))
        return [float(ends.min()), float(ends.max())]

    def _handle_at(self, at: QPointF) -> str | None:
        distances = {name: math.dist(at.toTuple(), p.toTuple()) for name, p in self.places().items()}  # type: ignore[arg-type]
        nearest = min(distances, key=distances.__getitem__)
        return nearest if distances[nearest] <= GRIP else None

    def _hover(self, handle: str | int | None) -> None:
        self.setCursor(Qt.CursorShape.SizeHorCursor if handle else Qt.CursorShape.ArrowCursor)
        self.setToolTip(
            TIPS.get(str(handle), "Grey is what was sampled. Nothing is known of the hatched values.")
        )

    def _moved(self, to: QPointF) -> str:
        steps, ruler = Reshaping.parse(self.text), self.ruler
        x = min(max(to.x(), ruler.start), ruler.end)
        value, (first, last) = ruler.value(x), self._ends(steps)
        match self._held:
            case "value":
                return spelled(self._rounded(value))
            case "low":
                return str(replace(steps, low=None if x < first + SNAP else self._rounded(value)))
            case "high":
                return str(replace(steps, high=None if x > last - SNAP else self._rounded(value)))
            case "middle":
                middle = float(self._quantiles(steps.base, MARKS)[1])
                steps = replace(steps, scale=1.0, shift=0.0)
                if abs(x - ruler(middle, pinned=True)) < SNAP:
                    return str(steps)
                if ruler.axis.log and middle > 0:
                    return str(replace(steps, scale=float(f"{value / middle:.3g}")))
                return str(replace(steps, shift=self._rounded(value - middle)))
        return str(replace(steps, narrow=self._narrowing(replace(steps, low=None, high=None), x)))

    def _narrowing(self, steps: Reshaping, x: float) -> float:
        """The factor that brings the handle in hand to this pixel, by the secant method."""
        mark, ruler = 0 if self._held == "lower" else 2, self.ruler

        def reach(factor: float) -> float:
            marks = ruler(self._quantiles(str(replace(steps, narrow=factor)), MARKS), pinned=True)
            return float(marks[mark] - marks[1])

        wanted, whole = x - self.places()["middle"].x(), reach(1.0)
        if not whole or abs(wanted - whole) < SNAP:
            return 1.0
        factor = max(wanted / whole, LEAST_SPREAD)
        return round(max(factor * wanted / (reach(factor) or wanted or 1), LEAST_SPREAD), 2)

    def _rounded(self, value: float) -> float:
        """To about what a pixel stands for."""
        if self._ruler.axis.log:
            return float(f"{value:.3g}")
        return round(value, -math.floor(math.log10((self.range[1] - self.range[0]) / 200)))

    def _paint(self, painter: QPainter, theme: Theme) -> None:
        area, ruler, places = self.area, self.ruler, self.places()
        first, last = ruler(self.range).tolist()
        hatching = QBrush(theme.colour("muted", 0.4), Qt.BrushStyle.BDiagPattern)
        for left, right in ((area.left(), first), (last, area.right())):
            painter.fillRect(QRectF(left, area.top(), right - left, area.height()), hatching)
        step = (last - first) / BINS
        edges = first + step * np.arange(-int(BEYOND * BINS), BINS + int(BEYOND * BINS) + 1)
        old, new = (np.histogram(ruler(each, pinned=True), edges)[0] for each in (self._old, self._new))
        shown = [(old, theme.colour("pale"))]
        shown += [(new, theme.colour("accent", 0.45))] * bool(self.text and "value" not in places)
        tallest = max(counts.max() for counts, _ in shown)
        for counts, colour in shown:
            for left, height in zip(
                edges.tolist(), (area.height() * counts / tallest).tolist(), strict=False
            ):
                painter.fillRect(QRectF(left + 0.5, area.bottom() - height, step - 1, height), colour)
        painter.setPen(theme.colour("muted"))
        for value, text in ruler.ticks(lambda text: painter.fontMetrics().horizontalAdvance(text) + 12, 70):
            x = float(ruler(value))
            painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + 4))
            half = painter.fontMetrics().horizontalAdvance(text) / 2
            x = min(max(x, half), self.width() - half)
            painter.drawText(QRectF(x - 50, area.bottom() + 5, 100, 16), CENTRED, text)
        self._paint_handles(painter, theme, places)

    def _paint_handles(self, painter: QPainter, theme: Theme, places: dict[str, QPointF]) -> None:
        colour, area = theme.colour("accent"), self.area
        painter.setPen(QPen(colour, 2))
        if "value" in places:
            painter.drawLine(
                QPointF(places["value"].x(), area.top()), QPointF(places["value"].x(), area.bottom())
            )
        else:
            painter.drawLine(places["lower"], places["upper"])
        for handle, at in places.items():
            painter.setBrush(theme.colour("background") if handle in ("lower", "upper") else colour)
            if handle in ("low", "high"):
                painter.setPen(QPen(colour, 1))
                painter.drawLine(at, QPointF(at.x(), area.bottom()))
                point = QPointF(11 if handle == "low" else -11, 0)
                painter.drawPolygon(QPolygonF([at - QPointF(0, 7), at + point, at + QPointF(0, 7)]))
            else:
                painter.drawEllipse(at, 5.5, 5.5)


class Chances(Handles):
    """For a category, a switch or a number with few values."""

    hint = "Drag a bar up or down to change its chance. At 100% the input is fixed."

    def __init__(self, sample: Sample, name: str) -> None:
        super().__init__(sample, name)
        assert self._marginal.values is not None
        self._values, shown = self._marginal.values, Input(sample, name)
        self._names = level_names(sample, name, self._values)
        self._titles = [shown.level(value) for value in self._values] if shown.levels else self._names

    def bar(self, level: int, chance: float) -> QRectF:
        area, pitch = self.area, self.area.width() / len(self._values)
        width, height = min(0.7 * pitch, 80), chance * area.height()
        return QRectF(area.left() + (level + 0.5) * pitch - width / 2, area.bottom() - height, width, height)

    def _chances(self, quantiles: Floats) -> Floats:
        return np.asarray(np.isclose(quantiles[:, None], self._values, rtol=1e-9, atol=0).mean(axis=0))

    def _handle_at(self, at: QPointF) -> int | None:
        level = math.floor((at.x() - self.area.left()) / self.area.width() * len(self._values))
        return level if 0 <= level < len(self._values) else None

    def _hover(self, handle: str | int | None) -> None:
        self.setCursor(Qt.CursorShape.ArrowCursor if handle is None else Qt.CursorShape.SizeVerCursor)
        self.setToolTip(tooltip(self._titles[handle]) if isinstance(handle, int) else "")

    def _moved(self, to: QPointF) -> str:
        assert isinstance(self._held, int)
        chance = round(min(max((self.area.bottom() - to.y()) / self.area.height(), 0), 1), 2)
        chances = with_chance(self._chances(self._new), self._chances(self._old) + 1e-9, self._held, chance)
        return chances_text(self._names, chances)

    def _paint(self, painter: QPainter, theme: Theme) -> None:
        pitch = self.area.width() / len(self._values)
        both = zip(self._titles, self._chances(self._old), self._chances(self._new), strict=True)
        for level, (title, old, new) in enumerate(both):
            bar = self.bar(level, new)
            painter.fillRect(self.bar(level, old), theme.colour("pale"))
            if self.text:
                painter.fillRect(bar, theme.colour("accent", 0.45))
            painter.setPen(QPen(theme.colour("accent"), 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(bar.topLeft(), bar.topRight())
            painter.setPen(theme.colour("ink"))
            for text, top in ((f"{new:.0%}", bar.top() - 20), (title, bar.bottom() + 5)):
                fitted = painter.fontMetrics().elidedText(
                    plain(text), Qt.TextElideMode.ElideRight, int(pitch)
                )
                painter.drawText(QRectF(bar.center().x() - pitch / 2, top, pitch, 16), CENTRED, fitted)
