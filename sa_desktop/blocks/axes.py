"""The ranges and scales that a user has chosen for a figure's axes."""

from collections import Counter
from dataclasses import replace

from sa_desktop.blocks.figures import Axis, Figure, Panel
from sa_desktop.blocks.geometry import extent
from sa_desktop.core.records import record


@record("axis-choice")
class AxisChoice:
    """`panel` is one of `panel_keys`. Without a `range`, the axis has that of the figure."""

    panel: str
    vertical: bool
    log: bool
    range: tuple[float, float] | None = None


@record("figure-axes")
class FigureAxes:
    """It names panels by what they show, so that it still applies after a rerun has reordered them."""

    choices: tuple[AxisChoice, ...] = ()

    def choosing(self, choice: AxisChoice) -> "FigureAxes":
        return FigureAxes((*self.without(choice.panel, choice.vertical).choices, choice))

    def then(self, later: "FigureAxes") -> "FigureAxes":
        """The same as applying these, and then the later ones."""
        ranges = {(choice.panel, choice.vertical): choice.range for choice in self.choices}
        merged = self
        for each in later.choices:
            merged = merged.choosing(
                replace(each, range=each.range or ranges.get((each.panel, each.vertical)))
            )
        return merged

    def without(self, panel: str, vertical: bool | None = None) -> "FigureAxes":
        """With one of a panel's axes, or both, as the figure has them."""
        return FigureAxes(
            tuple(c for c in self.choices if c.panel != panel or vertical not in (None, c.vertical))
        )


def adjustable(axis: Axis) -> bool:
    """Whether the axis has numbers, and so a range and a scale."""
    return not (axis.categories or axis.hidden)


def can_be_log(panel: Panel, vertical: bool) -> bool:
    return any((extent(mark, vertical)[0] > 0).any() for mark in panel.marks)


def panel_keys(figure: Figure) -> list[str]:
    """An only panel needs no name, and so keeps its axes when its labels change."""
    if len(figure.panels) == 1 and not figure.panels[0].input:
        return [""]
    seen: Counter[str] = Counter()
    keys = []
    for panel in figure.panels:
        name = panel.input or panel.title or f"{panel.y.label}/{panel.x.label}"
        keys.append(f"{name}#{seen[name]}")
        seen[name] += 1
    return keys


def with_axes(figure: Figure, axes: FigureAxes) -> Figure:
    """A choice for a panel that the figure no longer has is passed over."""
    chosen = {(choice.panel, choice.vertical): choice for choice in axes.choices}

    def applied(axis: Axis, choice: AxisChoice | None) -> Axis:
        if choice is None or not adjustable(axis):
            return axis
        return replace(axis, log=choice.log, range=choice.range or axis.range)

    panels = (
        replace(
            panel, x=applied(panel.x, chosen.get((key, False))), y=applied(panel.y, chosen.get((key, True)))
        )
        for key, panel in zip(panel_keys(figure), figure.panels, strict=True)
    )
    return replace(figure, panels=tuple(panels))
