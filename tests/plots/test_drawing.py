import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QTransform

from sa_desktop.blocks.figures import (
    Area,
    Axis,
    Bars,
    Figure,
    Heatmap,
    Labels,
    Line,
    Panel,
    Points,
    Rule,
    Stripe,
)
from sa_desktop.plots import paper
from sa_desktop.plots.drawing import Drawing
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.readings import read
from sa_desktop.plots.rulers import Ruler
from sa_desktop.plots.theme import DARK, LIGHT
from tests.plots.specimens import BARS, CURVE, SHARES, X, Y

pytestmark = pytest.mark.usefixtures("qapp")

LONG = "Distribution coefficient of technetium in the unsaturated zone beneath cell {:04d}"


def drawn(figure):
    """The frames, and each text with its box."""
    drawing = Drawing(figure, paper.WIDTH, paper.EM, paper.TALLEST)
    canvas = drawing.canvas(LIGHT)
    frames = list(drawing.draw(canvas))
    boxes = []
    for face, _, x, y, angle, lines in canvas.lettering.runs:
        placed = QTransform().translate(x, y).rotate(-angle)
        for dx, dy, line in lines:
            box = QRectF(dx, dy - 0.75 * face.size, face.width(line), 0.95 * face.size)
            boxes.append((line, placed.mapRect(box)))
    return frames, boxes, canvas.area


def tick_texts(axis, low, high, length=400):
    return [text for _, text in Ruler(axis, low, high).between(0, length).ticks(lambda _: 30, 60)]


@pytest.mark.parametrize(
    ("axis", "low", "high", "expected"),
    [
        (Axis(), 0, 0.45, ["0.0", "0.1", "0.2", "0.3", "0.4"]),
        (Axis(percent=True), 0, 1, ["0%", "20%", "40%", "60%", "80%", "100%"]),
        (Axis(), 0, 4.2e-20, ["0", "1×10⁻²⁰", "2×10⁻²⁰", "3×10⁻²⁰", "4×10⁻²⁰"]),
        (Axis(log=True), -12, -2, ["10⁻¹²", "10⁻¹⁰", "10⁻⁸", "10⁻⁶", "10⁻⁴", "10⁻²"]),
        (Axis(log=True), -1, 3, ["0.1", "1", "10", "100", "1,000"]),
    ],
)
def test_ticks_are_round_values_in_original_units(axis, low, high, expected):
    assert tick_texts(axis, low, high) == expected


@given(st.floats(-30, 30), st.floats(0.001, 40), st.booleans())
def test_any_range_gets_distinct_ticks_inside_it(start, span, log):
    low, high = (start, start + span) if log else (10**start, 10**start * (1 + span))
    ruler = Ruler(Axis(log=log), low, high).between(0, 400)
    ticks = ruler.ticks(lambda _: 30, 60)
    places = ruler([value for value, _ in ticks])
    assert len({text for _, text in ticks}) == len(ticks) >= 2
    assert places.min() > -0.01 and places.max() < 400.01 and np.diff(places).min() >= 30


@given(st.text("abW_. 線μ", max_size=80), st.integers(30, 300))
def test_wrapping_keeps_every_letter_within_the_width(text, width):
    face = Face(10)
    lines = face.wrap(text, width, 99)
    assert face.width(*lines) <= width + 1
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_quartiles_keep_their_order_in_grey(theme):
    def lightness(colour):
        return np.dot(np.array(colour.getRgbF()[:3]) ** 2.2, [0.2126, 0.7152, 0.0722]) ** (1 / 3) * 116

    assert np.diff([lightness(theme.colour(f"quartile{n}")) for n in (1, 2, 3, 4)]).min() > 6


def test_a_tiny_curve_on_a_log_axis_is_painted_where_it_is_read():
    (frame,), _, _ = drawn(CURVE)
    x, y = float(frame.x(X[5])), float(frame.y(Y[5]))
    assert x == pytest.approx(frame.area.center().x(), abs=1)
    assert paper.picture(CURVE, 96 * 3).pixelColor(round(3 * x), round(3 * y)) == QColor(LIGHT.accent)
    assert read(frame, QPointF(x, y + 30)).lines == ("Kd (mL/g): 1e-15", "mrem/yr: 1.5e-30")
    assert read(frame, QPointF(float(frame.x(X[3])), float(frame.y(Y[8])))).lines[0] == "Realization <7>"


def test_a_bar_is_read_with_its_interval():
    (frame,), _, _ = drawn(BARS)
    reading = read(frame, QPointF(float(frame.x(SHARES[1] / 2)), float(frame.y(1))))
    assert (reading.lines, reading.input) == (("<b>x", "SI: 0.2346", "Interval: 0.1173 to 0.2815"), "<b>x")


def crowded():
    rng = np.random.default_rng(0)
    names = tuple(LONG.format(n) for n in range(20))
    x, y = rng.normal(0, 1, (2, 40)) ** 3
    bars = Bars(np.arange(20.0), rng.normal(0, 1, 20), horizontal=True, texts=("-0.123",) * 20)
    yield Panel((bars,), Axis("SRC"), Axis(categories=names))
    yield Panel(
        (Points(x, y), Labels(x, y, tuple(f"Input {n}" for n in range(40)))), Axis(names[0]), Axis(names[1])
    )
    yield Panel(tuple(Line(x[:2], y[:2], n, names[n]) for n in range(12)), title=names[0], subtitle=names[1])
    cells = Heatmap(np.arange(30.0), np.arange(400.0), rng.random((400, 30)), "SI")
    yield Panel((cells,), Axis(categories=(names * 2)[:30]), Axis(categories=names * 20))
    yield Panel((Line(X, Y), Rule(1e30, text="Limit"), Rule(1.5e-30, False, "Mean")), Axis(log=True))


@pytest.mark.parametrize("panel", list(crowded()))
def test_no_text_overlaps_or_leaves_the_figure(panel):
    _, boxes, area = drawn(Figure("", (panel,)))
    assert len(boxes) > 8
    for index, (text, box) in enumerate(boxes):
        assert area.adjusted(-1, -1, 1, 1).contains(box), text
        assert not [other for other, its in boxes[:index] if its.intersects(box)], text


def test_long_names_are_shown_whole():
    _, boxes, _ = drawn(Figure("", (next(crowded()),)))
    assert LONG.format(19) in " ".join(text for text, _ in boxes)


def test_what_a_log_axis_cannot_show_is_counted():
    points = Points(np.arange(4.0), np.array([0, 0, 1, 10.0]))
    _, boxes, _ = drawn(Figure("", (Panel((points,), y=Axis(log=True)),)))
    assert "2 at or below 0 not shown" in [text for text, _ in boxes]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [[], [np.nan] * 3, [0.0] * 3, [5.0], [-1e300, 1e300], [1, np.inf, 2]])
@pytest.mark.parametrize("log", [False, True])
def test_empty_constant_and_extreme_data_still_get_axes(values, log):
    v = np.array(values, float)
    marks = Line(v, v), Area(v, v, v), Points(v, v), Bars(v, v), Stripe(-np.inf, np.inf, "quartile1")
    figure = Figure("", (Panel(marks, Axis(log=log), Axis(log=log)),))
    (frame,), boxes, _ = drawn(figure)
    assert frame.x.low < frame.x.high and len(boxes) >= 2
    assert paper.pdf([figure]).startswith(b"%PDF")
