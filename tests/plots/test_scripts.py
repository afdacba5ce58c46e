import random

import pytest

from sa_desktop.blocks.text import notation, plain, spans
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.theme import load_fonts


@pytest.mark.parametrize("name", ["Kd_Sand", "a^b", "x_1^2", "{a}_b", "a_{}", "a_{b", "<b>a</b>"])
def test_ordinary_names_stay_as_they_are(name):
    assert [(span.text, span.script) for span in spans(name)] == [(name, "")] and plain(name) == name


def test_without_raised_text_a_power_is_never_misread():
    assert plain("K_{d} of ^{238}U, m^{3}, 10^{0.5}") == "Kd of ²³⁸U, m³, 10^(0.5)"


def test_wrapping_never_cuts_a_subscript_or_overflows(qapp):
    load_fonts()
    rng, face = random.Random(0), Face(12)
    for _ in range(200):
        text = "".join(rng.choices(["K_{d}", "^{238}U", " ", "sand_", "C_{a b}", "long"], k=12))
        assert "".join(map(notation, spans(text))) == text
        for line in face.wrap(text, width := rng.randrange(40, 200), rng.randrange(1, 4)):
            assert "{" not in plain(line) and "}" not in plain(line) and face.width(line) <= width + 2
