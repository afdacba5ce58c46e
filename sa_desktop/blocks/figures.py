"""Figures as data. Coordinates are in original units, also on log axes, and all text is plain."""

from dataclasses import dataclass
from typing import Literal

from sa_desktop.blocks.keys import Key
from sa_desktop.blocks.realizations import Realizations
from sa_desktop.blocks.tables import first_sentence
from sa_desktop.core.arrays import Floats

# A role that each theme gives a colour, or the number of a series among several.
Colour = (
    Literal[
        "accent",
        "contrast",
        "ink",
        "muted",
        "pale",
        "background",
        "alert",
        "quartile1",
        "quartile2",
        "quartile3",
        "quartile4",
    ]
    | int
)


@dataclass(frozen=True)
class Line:
    """Broken where a value is NaN. A mark with a `name` appears in the legend."""

    x: Floats
    y: Floats
    colour: Colour = "accent"
    name: str = ""
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1.0
    readable: bool = True  # whether hovering reads it, and a workbook lists it


@dataclass(frozen=True)
class Area:
    """The region between two curves."""

    x: Floats
    low: Floats
    high: Floats
    colour: Colour = "accent"
    name: str = ""
    opacity: float = 0.25


@dataclass(frozen=True)
class Points:
    """Dots, with upright whiskers from `low` to `high`."""

    x: Floats
    y: Floats
    colour: Colour = "accent"
    name: str = ""
    size: float | Floats = 4.0
    opacity: float = 0.5
    labels: tuple[str, ...] = ()  # what hovering calls each point
    low: Floats | None = None
    high: Floats | None = None


@dataclass(frozen=True)
class Bars:
    """Bars from `base` to `values`, with whiskers from `low` to `high`."""

    positions: Floats
    values: Floats
    colour: Colour = "accent"
    name: str = ""
    horizontal: bool = False
    base: float | Floats = 0.0
    width: float | Floats = 0.7
    low: Floats | None = None
    high: Floats | None = None
    texts: tuple[str, ...] = ()  # printed at each bar's end
    inputs: tuple[str, ...] = ()  # the input that a click on each bar chooses


@dataclass(frozen=True)
class Stripe:
    """A background band between two values of y."""

    low: float
    high: float
    colour: Colour
    name: str = ""


@dataclass(frozen=True)
class Rule:
    """A line across the whole panel."""

    value: float
    vertical: bool = True
    text: str = ""
    colour: Colour = "alert"


@dataclass(frozen=True)
class Labels:
    """Text beside points."""

    x: Floats
    y: Floats
    texts: tuple[str, ...]
    colour: Colour = "ink"


@dataclass(frozen=True)
class Heatmap:
    """`values[row, column]` fills the cell centred on (x[column], y[row]); NaN leaves it empty."""

    x: Floats
    y: Floats
    values: Floats
    name: str = ""  # the title of the colour bar
    diverging: bool = False
    range: tuple[float, float] | None = None
    texts: tuple[tuple[str, ...], ...] = ()


Mark = Line | Area | Points | Bars | Stripe | Rule | Labels | Heatmap


@dataclass(frozen=True)
class Axis:
    """`categories` name the positions 0, 1, 2 and so on, and on a y axis run from the top down."""

    label: str = ""
    log: bool = False
    range: tuple[float, float] | None = None
    categories: tuple[str, ...] = ()
    percent: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class Panel:
    """Marks are drawn in order. The title and subtitle stand in a strip above them."""

    marks: tuple[Mark, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    subtitle: str = ""
    span: int = 1
    input: str = ""  # the input that a click on it chooses
    realizations: Realizations | None = None  # where they can be selected


@dataclass(frozen=True)
class Figure:
    """Panels fill a grid row by row. On paper it is 6.5 inches wide and `height` inches high."""

    caption: str
    panels: tuple[Panel, ...]
    columns: int = 1
    height: float = 3.2
    key: Key = ()

    @property
    def title(self) -> str:
        return first_sentence(self.caption)
