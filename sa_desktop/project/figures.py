"""What the user has chosen for figures: their axes and captions, and which of the data page's are printed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from sa_desktop.blocks.axes import FigureAxes, with_axes
from sa_desktop.blocks.document import Block, changed
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.keys import Key, of_dataset
from sa_desktop.core.records import record


@record("figure-style")
class FigureStyle:
    """An empty `caption` leaves the figure's own."""

    key: Key
    axes: FigureAxes = FigureAxes()
    caption: str = ""

    def applied(self, figure: Figure) -> Figure:
        return replace(with_axes(figure, self.axes), caption=self.caption or figure.caption)


@record("data-figure")
class DataFigure:
    """A figure of the data page. A scatter plot's first name is that of its vertical axis."""

    dataset: str
    kind: Literal["histograms", "scatter", "correlations", "history"]
    names: tuple[str, ...]
    log: bool | None = None
    log_time: bool = False

    @property
    def key(self) -> Key:
        return of_dataset(self.dataset), "data page", self.kind, *self.names


def styled(blocks: Iterable[Block], styles: Iterable[FigureStyle]) -> tuple[Block, ...]:
    """The blocks with the user's axes and captions, at any depth."""
    by_key = {style.key: style for style in styles}
    return changed(
        blocks, lambda b: by_key[b.key].applied(b) if isinstance(b, Figure) and b.key in by_key else b
    )
