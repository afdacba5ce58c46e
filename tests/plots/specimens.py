"""A small document with every kind of block, and names that markup would mangle."""

import numpy as np

from sa_desktop.blocks.document import Bullets, Document, Equation, Facts, Paragraph, Section
from sa_desktop.blocks.figures import Area, Axis, Bars, Figure, Line, Panel, Points
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.notices import Notice

NAMES = ("=1+1", "<b>x", "#x $y", "a<b & c", "#N/A", "Θ_sat -> μ", "*a* _x0041_ @b")
SHARES = np.array([0.1 + 0.2, 0.2345678901234567, 1 / 7, 0.0625, 0.011, 0.0004, 0.0])
DOSES = np.array([1.2345678901234567e-20, 123456.789, 2.5, 0.00123456, 1e12, -7.25, 42.0])

TABLE = Table(
    "Indices of <i>dose",
    (
        Field("=Input"),
        Field("SI", "index", "The <b>headline"),
        Field("Dose", "number"),
        Field("Kept", printed=False),
    ),
    tuple(zip(NAMES, SHARES, DOSES, SHARES > 0.01, strict=True)),
    note="A note with $ and #.",
    inputs=NAMES,
)
BARS = Figure(
    "Bars of #dose. They are shares.",
    (
        Panel(
            (Bars(np.arange(7.0), SHARES, horizontal=True, low=SHARES / 2, high=SHARES * 1.2, inputs=NAMES),),
            Axis("SI"),
            Axis(categories=NAMES),
        ),
    ),
)
X = np.geomspace(1e-20, 1e-10, 11)
Y = np.linspace(1e-30, 2e-30, 11)
CURVE = Figure(
    "A curve",
    (
        Panel(
            (Area(X, Y * 0.9, Y * 1.1), Line(X, Y), Points(X[3:4], Y[8:9], labels=("Realization <7>",))),
            Axis("Kd (mL/g)", log=True),
            Axis("mrem/yr"),
            title="Tiny <numbers>",
            input="Kd",
        ),
    ),
)
BLOCKS = (
    Paragraph("#let x = 1 *stays* <b>as typed</b>", lead="<i>Lead."),
    Bullets(("- one", "= two")),
    Facts((("<Source>", "C:\\runs\\new.csv"),)),
    Equation("S_i = (sum_(k=1)^n hat(y)_k^2) / sqrt(V)", "S = Σ ŷ² / √V"),
    Notice("few", "Too <few> runs.", "Add more.", "warning"),
)
DOCUMENT = Document(
    "Sensitivity of <Site> #1",
    (
        Section("Summary", BLOCKS),
        Section("Results", (Section("Dose: a/b [x]", (Section("", (TABLE,)), BARS, CURVE), "response"),)),
    ),
    letter="C",
    number="R-12",
    organization="A & B",
    signatures=(("Prepared by", "=Name"),),
)
