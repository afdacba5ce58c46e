import math
import random
from dataclasses import replace

import numpy as np
import pytest

from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.deriving import from_formula
from sa_desktop.tables.dataset.formulas import Mistake, in_quotes
from sa_desktop.tables.dataset.parts import Derived

NAMES = [
    "a",
    "b",
    "Kd[U]",
    "Kd",
    "Peak dose (well)",
    "Tc-99",
    "99Tc",
    r"\Model\x",
    "µ",
    "max",
    "Dose [mSv/yr]",
]
VALUES = dict(zip(NAMES, np.random.default_rng(0).uniform(0.5, 2, (len(NAMES), 8)), strict=True))
TIMES, RAMP = np.arange(3.0), np.outer(VALUES["a"], [1, 3, 2])
DATA = Dataset(
    "runs",
    tuple(Column(name, values) for name, values in VALUES.items()),
    dict.fromkeys(NAMES, "input") | {"H": "response", "G": "response"},
    histories=(History("H", TIMES, RAMP, "mSv"), History("G", TIMES, RAMP[:, ::-1].copy(), "mSv")),
)


def derive(text, data=DATA, name="new", unit=""):
    return edits.with_derived(data, from_formula(data, name, text, unit))


def expression(rng, depth):
    """Its text with no needless brackets, its values, and how tightly it binds."""
    if not depth:
        name, number = rng.choice(NAMES), rng.choice(["2", "0.5", "1e-1", ".25", "3."])
        forms = (name, VALUES[name]), (in_quotes(name), VALUES[name]), (number, np.full(8, float(number)))
        return *rng.choice(forms), 9
    (left, x, p), (right, y, q) = (expression(rng, rng.randrange(depth)) for _ in range(2))
    sign, space = rng.choice([*"+-*/^", "max", "minus"]), rng.choice(["", " "])
    if sign == "max":
        return f"MAX({left}, {right})", np.maximum(x, y), 9
    if sign == "minus":
        return f"-({left})" if p < 3 else f"-{left}", -x, 3
    binds = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}[sign]
    left = f"({left})" if p < binds + (sign == "^") else left
    right = f"({right})" if q < binds + (sign != "^") else right
    with np.errstate(all="ignore"):
        values = {"+": x + y, "-": x - y, "*": x * y, "/": x / y, "^": x**y}[sign]
    values = np.where(np.isfinite(values) & np.isfinite(x + y), values, np.nan)
    return f"{left}{space}{sign}{space}{right}", values, binds


def test_any_arithmetic_has_its_value():
    rng = random.Random(0)
    for _ in range(500):
        text, values, _ = expression(rng, 4)
        found = derive(f"{text} + 0 * a").column("new").values
        np.testing.assert_allclose(found, values, rtol=1e-12, err_msg=text)


def test_any_text_is_arithmetic_or_refused_at_a_place():
    rng = random.Random(1)
    pieces, outcomes = [*NAMES, *'+-*/^(),"“”.=[] \n²', "1", "1e999", "ln", "sum", "H", "import"], set()
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randrange(7)))
        try:
            outcomes.add(np.isinf(derive(text).column("new").values).any())
        except Mistake as mistake:
            assert 0 <= mistake.start <= mistake.end <= len(text)
    assert outcomes == {False}


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("a + Kd[X]", "[", "no column"),
        ("a / Peak dos", "Peak", "Peak dose (well)"),
        ("a * (b + 1", "(", "not closed"),
        ("a + b)", ")", "not opened"),
        ("a b", "b", "sign such as"),
        ("a * * b", "*", "missing"),
        ("a * 0,5", ",", "decimal point"),
        ("log(a)", "log", "ln, log10"),
        ("max(H)", "max", "two or more"),
        ("open('x')", "open", "not a function"),
        ("(" * 500 + "a" + ")" * 500, "(", "too deeply"),
    ],
)
def test_a_mistake_is_shown_at_its_place(text, place, words):
    with pytest.raises(Mistake) as caught:
        derive(text)
    assert text[caught.value.start : caught.value.end] == place
    assert words in str(caught.value)


def test_a_name_that_reads_as_arithmetic_needs_quotes():
    data = derive("a + b", name="")
    with pytest.raises(Mistake, match="also be read"):
        derive("a + b * 2", data)
    a, b = VALUES["a"], VALUES["b"]
    assert derive('"a + b" * 2', data).column("new").values == pytest.approx((a + b) * 2)
    assert derive('"a" + b * 2', data).column("new").values == pytest.approx(a + b * 2)


def test_a_formula_in_labels_keeps_its_meaning_and_its_inputs():
    data = derive("Depth / b", edits.with_labels(DATA, {"a": "Depth"}))
    data = edits.excluding(edits.with_labels(data, {"a": "Width", "Kd": "Depth"}), [0])
    assert data.column("new").values == pytest.approx(VALUES["a"] / VALUES["b"])
    assert data.inputs == DATA.inputs


def test_units_are_kept_by_sums_and_typed_for_the_rest():
    assert derive("H - G").history("new").unit == "mSv"
    assert derive("H * 100").history("new").unit == ""
    converted = derive("H * 100", name="rem", unit="mrem")
    with pytest.raises(Mistake, match="different units"):
        derive("G + rem", converted)
    assert derive("G * 100 + rem", converted).history("new").values == pytest.approx(
        100 * (RAMP + RAMP[:, ::-1])
    )


def test_histories_are_summed_time_by_time_and_follow_failure_codes():
    data = edits.with_derived(derive("H / a"), Derived("total", "sum", ("H", "G")))
    data = edits.with_derived(data, Derived("top", "peak", ("total",)))
    assert data.history("new").values == pytest.approx(np.tile([1, 3, 2], (8, 1)))
    assert data.column("top").values == pytest.approx(6 * VALUES["a"])
    assert math.isnan(edits.with_code(data, str(RAMP[2, 1]), True).column("top").values[2])
    assert set(edits.without_derived(data, "total").responses) == {"H", "G", "new"}


def test_histories_need_the_same_times():
    data = replace(DATA, histories=(DATA.histories[0], replace(DATA.histories[1], times=TIMES * 2)))
    with pytest.raises(Refusal, match="different times"):
        derive("H + G", data)


def test_no_value_is_a_failed_run_and_not_the_end_of_one():
    values = RAMP.copy()
    values[0, 2], values[1, 2] = np.nan, 0
    data = derive("1 / H", replace(DATA, histories=(History("H", TIMES, values, ragged=True),)))
    assert data.failed("new").tolist() == [False, True, *[False] * 6]
