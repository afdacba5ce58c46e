"""The labels along a panel's left and bottom edges: how much room they take, and drawing them."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from sa_desktop.blocks.figures import Axis
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.rulers import Ruler, Tick

NAME_SHARE = 0.42  # of a panel's width, at most, for the names of its rows
SLANTED, UPRIGHT = 13, 22  # ems: the longest line of a column's name, at 45 and at 90 degrees
TICK = 0.35  # ems


class LeftAxis:
    def __init__(self, ruler: Ruler, face: Face, panel_width: float) -> None:
        """The ruler has the axis's length, though not yet its place."""
        axis, em = ruler.axis, face.size
        self.title = () if axis.hidden and not axis.label else face.wrap(axis.label, ruler.length + em, 5)
        self.ticks: list[Tick] = []
        self.names: list[tuple[int, tuple[str, ...]]] = []
        if axis.categories and not axis.hidden:
            pitch = ruler.length / len(axis.categories)
            most = min(3, max(1, int(pitch / face.leading)))
            shown = range(0, len(axis.categories), math.ceil(em / pitch))
            self.names = [(i, face.wrap(axis.categories[i], NAME_SHARE * panel_width, most)) for i in shown]
        elif not axis.hidden:
            self.ticks = ruler.ticks(lambda _: 1.4 * em, 3.2 * em)
        texts = [text for _, text in self.ticks] + [line for _, lines in self.names for line in lines]
        self.labels = face.width(*texts) + (0.7 * em if texts else 0)
        self.width = self.labels + len(self.title) * face.leading + (0.5 * em if self.title else 0)

    def draw(self, canvas: Canvas, ruler: Ruler, area: QRectF, gridded: bool) -> None:
        em, theme, left = canvas.em, canvas.theme, area.left()
        for index, lines in self.names:
            canvas.text(lines, left - 0.6 * em, float(ruler(index)), (1, 0.5))
        if self.ticks:
            places, minor = ruler([value for value, _ in self.ticks]), ruler(ruler.minor_ticks())
            places = np.minimum(places, area.bottom())
            if gridded:
                canvas.segments(left, places, area.right(), places, theme.colour("grid"))
            lengths = np.repeat([TICK * em, TICK * em / 2], [len(places), len(minor)])
            rows = np.append(places, minor)
            canvas.segments(left - 1 - lengths, rows, left - 1, rows, theme.colour("muted"))
            for (_, text), y in zip(self.ticks, places, strict=True):
                canvas.text([text], left - 0.7 * em, y, (1, 0.5), theme.colour("muted"))
        if not ruler.axis.hidden and (gridded or self.ticks):
            canvas.segments(left - 1, area.top(), left - 1, area.bottom() + 1, theme.colour("muted"))
        canvas.text(self.title, left - self.labels - 0.4 * em, area.center().y(), (0.5, 1), angle=90)


class BottomAxis:
    def __init__(self, axis: Axis, face: Face, length: float, above: bool) -> None:
        """`above` puts the axis over the panel, like the headings of a table."""
        em, self.above = face.size, above
        self.title = face.wrap(axis.label, length, 5)
        self.names: list[tuple[int, tuple[str, ...]]] = []
        self.angle, self.overhang = 0, 0.0
        self.labels = 0.0 if axis.hidden else face.leading + 0.6 * em
        if axis.categories and not axis.hidden:
            self._fit_names(axis.categories, face, length / len(axis.categories))
        depth = self.labels + len(self.title) * face.leading + (0.3 * em if self.title else 0)
        self.head, self.height = (depth, 0.0) if above else (0.0, depth)

    def _fit_names(self, names: tuple[str, ...], face: Face, pitch: float) -> None:
        """Level if whole words fit under their columns, or else slanted, or else upright."""
        em = face.size
        shown = range(0, len(names), math.ceil(1.15 * em / pitch))
        longest = face.width(*(names[i] for i in shown))
        word = face.width(*(word for i in shown for word in names[i].replace("_", "_ ").split()))
        if min(word, 7 * em) <= pitch - 0.4 * em and longest <= (3 if pitch < 7 * em else 5) * pitch:
            self.names = [
                (i, face.wrap(names[i], pitch - 0.6 * em if pitch > 8 * em else pitch - 0.4 * em, 7))
                for i in shown
            ]
            depth = max(len(lines) for _, lines in self.names) * face.leading
        elif longest <= SLANTED * em and pitch >= 1.6 * em and not self.above:
            self.angle, self.names = 45, [(i, (names[i],)) for i in shown]
            depth = (longest + em) * math.sqrt(0.5)
            self.overhang = max(face.width(names[i]) * math.sqrt(0.5) - (i + 0.5) * pitch for i in shown)
        else:
            most = min(4, max(1, int((pitch - 0.3 * em) / face.leading)))
            width = min(UPRIGHT * em, max(0.7 * SLANTED * em, 1.35 * longest / most))
            self.angle, self.names = 90, [(i, face.wrap(names[i], width, most)) for i in shown]
            depth = face.width(*(line for _, lines in self.names for line in lines))
        self.labels = depth + 0.6 * em

    def draw(self, canvas: Canvas, ruler: Ruler, area: QRectF, gridded: bool, edge: float) -> None:
        """No label reaches past the pixel `edge`."""
        em, theme, bottom = canvas.em, canvas.theme, area.bottom()
        line, outward, side = (area.top() - 1, -1, 1) if self.above else (bottom, 1, 0)
        for index, lines in self.names:
            if self.above:
                foot = (0.0, 0.5) if self.angle else (0.5, 1.0)
                canvas.text(lines, float(ruler(index)), area.top() - 0.4 * em, foot, angle=self.angle)
                continue
            anchor = (1, 0.5) if self.angle else (0.5, 0)
            drop = (0.7 if self.angle == 45 else 0.45) * em
            canvas.text(lines, float(ruler(index)), bottom + drop, anchor, angle=self.angle)
        if not (ruler.axis.hidden or ruler.axis.categories):
            ticks = ruler.ticks(lambda text: canvas.face.width(text) + em, 5 * em)
            places, minor = ruler([value for value, _ in ticks]), ruler(ruler.minor_ticks())
            places = np.where(places < area.left() + 0.5, area.left() - 1, places)
            if gridded:
                inside = places[places > area.left()]
                canvas.segments(inside, area.top(), inside, bottom, theme.colour("grid"))
            lengths = np.repeat([TICK * em, TICK * em / 2], [len(places), len(minor)])
            columns = np.append(places, minor)
            canvas.segments(columns, line, columns, line + outward * (1 + lengths), theme.colour("muted"))
            for (_, text), x in zip(ticks, places, strict=True):
                half = canvas.face.width(text) / 2
                x = min(max(x, canvas.area.left() + half), edge - half)
                canvas.text([text], x, line + outward * 0.55 * em, (0.5, side), theme.colour("muted"))
        if not (ruler.axis.hidden or (self.above and self.names)):
            canvas.segments(area.left() - 1, line, area.right(), line, theme.colour("muted"))
        canvas.text(self.title, area.center().x(), line + outward * (self.labels + 0.25 * em), (0.5, side))
