"""The few boxes whose union best matches some labelled points, by the F1 score.

Boxes are grown one condition at a time on what the others leave, as in PRIM (Friedman and Fisher, 1999,
"Bump hunting in high-dimensional data"). Unlike there, each step takes the best whole range of any input,
and every condition is then chosen again with all the others in place.
"""

from __future__ import annotations

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints

Box = dict[int, Flags]  # for each input with a condition, the cells that it allows

MOST_BOXES = MOST_CONDITIONS = 4
_CONDITION_GAIN, _BOX_GAIN = 0.004, 0.01  # in F1, under which a longer answer is not worth reading
_END_GAIN = 0.002  # likewise for a range's second end
_PASSES = 2


class Search:
    """`cells` is points by inputs, each input's cells being numbered from zero up to under its `sizes`.

    A point stands for `mass` points, of which `labels` are wanted.
    """

    def __init__(self, cells: Ints, sizes: Ints, unordered: Flags, labels: Floats, mass: Floats) -> None:
        self.mass = mass
        self.cells, self.sizes, self.unordered, self.labels = cells, sizes, unordered, labels
        self.width = int(sizes.max())
        self.codes = np.ascontiguousarray(cells + self.width * np.arange(cells.shape[1]))
        self.starts, self.ends = np.triu_indices(self.width + 1, 1)
        self.penalty = _END_GAIN * ((self.starts > 0) & (self.ends < sizes[:, None]))
        self.penalty[(self.ends > sizes[:, None]) | (unordered[:, None] & (self.starts > 0))] = np.inf

    def run(self) -> list[Box]:
        boxes: list[Box] = []
        for _ in range(MOST_BOXES):
            more = self._improved([*boxes, self._grown(self.union(boxes))])
            if self.score(more) < self.score(boxes) + _BOX_GAIN:
                break
            boxes = more
        return boxes

    def adjusted(self, boxes: list[Box]) -> list[Box]:
        """The same conditions, with their thresholds chosen again."""
        boxes = [dict(box) for box in boxes]
        for b, box in enumerate(boxes):
            taken = self.union(boxes[:b] + boxes[b + 1 :])
            for j in box:
                box[j] = self._best(_without(box, j), taken, shared=True, only=j)[2]
        return boxes

    def inside(self, box: Box) -> Flags:
        flags = np.ones(len(self.cells), bool)
        for j, allowed in box.items():
            flags &= allowed.take(self.cells[:, j])
        return flags

    def union(self, boxes: list[Box]) -> Flags:
        return np.any([np.zeros(len(self.cells), bool), *map(self.inside, boxes)], axis=0)

    def score(self, boxes: list[Box]) -> float:
        return self._f1(self.union(boxes))

    def _f1(self, flags: Flags) -> float:
        return float(2 * (self.labels @ flags) / (self.mass @ flags + self.labels.sum()))

    def _grown(self, taken: Flags) -> Box:
        box: Box = {}
        for _ in range(min(MOST_CONDITIONS, len(self.sizes))):
            _, j, box[j] = self._best(box, taken, shared=False)
        return box

    def _improved(self, boxes: list[Box]) -> list[Box]:
        for _ in range(_PASSES):
            for b in reversed(range(len(boxes))):
                box, taken = boxes[b], self.union(boxes[:b] + boxes[b + 1 :])
                for dropped in [*box, *([-1] if len(box) < min(MOST_CONDITIONS, len(self.sizes)) else [])]:
                    if len(rest := _without(box, dropped)) < len(self.sizes):
                        score, j, allowed = self._best(rest, taken, shared=True)
                        worthwhile = score > self._f1(taken | self.inside(rest)) + _CONDITION_GAIN
                        box = rest | {j: allowed} if worthwhile or not rest else rest
                boxes[b] = box
        return boxes

    def _best(
        self, box: Box, taken: Flags, shared: bool, only: int | None = None
    ) -> tuple[float, int, Flags]:
        """The best further condition and its score: together with what is `taken`, or on the rest alone."""
        points = np.flatnonzero(self.inside(box) & ~taken)
        inputs = np.array([j for j in range(len(self.sizes)) if j not in box] if only is None else [only])
        codes = self.codes[points] if only is None else self.codes[points, only, None]
        size = len(self.sizes) * self.width
        counts, hits = (
            np.bincount(codes.ravel(), weights[points].repeat(codes.shape[1]), size).reshape(-1, self.width)[
                inputs
            ]
            for weights in (self.mass, self.labels)
        )
        # A category's levels are put in the order of their density, so that the best set is a range.
        order = np.where(
            self.unordered[inputs, None],
            np.argsort(-hits / (counts + 1e-9), kind="stable"),
            np.arange(self.width),
        )
        sums = np.zeros((2, len(inputs), self.width + 1))
        sums[:, :, 1:] = np.take_along_axis(np.array([counts, hits]), order[None], axis=2).cumsum(axis=2)
        within, found = sums[:, :, self.ends] - sums[:, :, self.starts]
        held, whole = self.labels @ taken, self.labels.sum()
        gained, spent = (held, whole + self.mass @ taken) if shared else (0, whole - held)
        scores = 2 * (found + gained) / (within + spent + 1e-9) - self.penalty[inputs]
        row, best = divmod(int(scores.argmax()), scores.shape[1])
        allowed = np.zeros(self.width, bool)
        allowed[order[row, self.starts[best] : self.ends[best]]] = True
        return float(scores[row, best]), int(inputs[row]), allowed


def _without(box: Box, dropped: int) -> Box:
    return {j: allowed for j, allowed in box.items() if j != dropped}
