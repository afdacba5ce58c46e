"""Text inside a panel, placed where it covers nothing else."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QRectF

from sa_desktop.blocks.figures import Colour, Labels, Line, Points, Rule
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.frame import Frame

AROUND = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
MOST_OBSTACLES = 300  # points: a denser cloud cannot be avoided
MOST_LABELS = 60

Place = tuple[float, float, int, int]  # a point, and the direction in which the text lies from it


class Labeller:
    def __init__(self, canvas: Canvas, frame: Frame) -> None:
        self.canvas, self.frame = canvas, frame
        self.taken: list[QRectF] = []

    def name_rule(self, rule: Rule) -> None:
        area, em = self.frame.area, self.canvas.em
        ruler = self.frame.x if rule.vertical else self.frame.y
        beyond = float(ruler(rule.value, pinned=True))
        at = float(ruler.clamped(rule.value))
        text = rule.text
        if abs(beyond - at) > 1:
            arrow = ("←→" if rule.vertical else "↑↓")[beyond > at]
            text = f"{arrow} {text}" if arrow == "←" else f"{text} {arrow}"
        steps = np.arange(0.2, 8, 1.4) * em
        if rule.vertical:
            room = max(at - area.left(), area.right() - at) - em
            places = [
                (at + side * 0.35 * em, area.top() + step, side, 1) for step in steps for side in (1, -1)
            ]
        else:
            room = area.width() - em
            sides = ((area.right() - 0.4 * em, -1), (area.left() + 0.4 * em, 1))
            places = [(x, at + 2 * up, side, up) for x, side in sides for up in (-1, 1)]
        if np.isfinite(at):
            self._place(self.canvas.face.wrap(text, room, 3), places, rule.colour, backed=True)

    def count_unseen(self) -> None:
        """Owns up to the points that a log axis has no place for."""
        frame, unseen = self.frame, 0
        for mark in frame.panel.marks:
            if isinstance(mark, Points):
                x, y = np.asarray(mark.x), np.asarray(mark.y)
                unseen += int((((x <= 0) & frame.x.axis.log) | ((y <= 0) & frame.y.axis.log)).sum())
        if unseen:
            area = frame.area.adjusted(3, 3, -3, -3)
            lines = self.canvas.face.wrap(f"{unseen:,} at or below 0 not shown", area.width(), 2)
            corners = [(area.right(), area.bottom(), -1, -1), (area.left(), area.top(), 1, 1)]
            self._place(lines, corners, "muted", backed=True)

    def name_points(self, labels: Labels) -> None:
        """Earlier labels get the better places. One that finds none is left to the pointer to read."""
        em, area = self.canvas.em, self.frame.area
        dots = self._dots()
        self.taken += dots
        outward = self.frame.x.axis.hidden and self.frame.y.axis.hidden
        lined = any(isinstance(mark, Line) for mark in self.frame.panel.marks)
        named = zip(self.frame.x(labels.x), self.frame.y(labels.y), labels.texts[:MOST_LABELS], strict=False)
        for x, y, text in named:
            if not (text and np.isfinite(x + y)):
                continue
            gap = max((dot.width() / 2 for dot in dots if dot.contains(x, y)), default=0) + 0.25 * em
            away = (x - area.center().x(), y - area.center().y()) if outward else (0, 0)
            ways = sorted(AROUND, key=lambda way: -np.dot(way, away) / np.hypot(*way))
            for reach, width in ((0, 16), (0, 10), (1.4, 16), (2.8, 16), (4.2, 16), (5.6, 10)):
                lines = self.canvas.face.wrap(text, min(width * em, area.width() / 2), 3)
                far = gap + reach * em
                place = self._place(
                    lines, [(x + i * far, y + j * far, i, j) for i, j in ways], labels.colour, lined
                )
                if place and reach:
                    ends = np.array([x + place[2] * gap, place[0]]), np.array([y + place[3] * gap, place[1]])
                    self.canvas.curve(*ends, self.canvas.theme.colour("muted"), 0.6)
                if place:
                    break

    def _dots(self) -> list[QRectF]:
        return [
            QRectF(x - size / 2, y - size / 2, size, size)
            for mark in self.frame.panel.marks
            if isinstance(mark, Points) and len(mark.x) <= MOST_OBSTACLES
            for x, y, size in np.broadcast(
                self.frame.x(mark.x), self.frame.y(mark.y), np.multiply(mark.size, self.canvas.em / 12)
            )
            if np.isfinite(x + y)
        ]

    def _place(
        self, lines: Sequence[str], places: Iterable[Place], colour: Colour, backed: bool = False
    ) -> Place | None:
        canvas = self.canvas
        width, height = canvas.face.width(*lines), len(lines) * canvas.face.leading
        for x, y, across, down in places:
            anchor = (1 - across) / 2, (1 - down) / 2
            box = QRectF(x - anchor[0] * width, y - anchor[1] * height, width, height)
            if self.frame.area.contains(box) and not any(map(box.intersects, self.taken)):
                self.taken.append(box.adjusted(-2, 0, 2, 0))
                if backed:
                    canvas.box(self.taken[-1], canvas.theme.colour("background", 0.8))
                canvas.text(lines, x, y, anchor, canvas.theme.colour(colour))
                return x, y, across, down
        return None
