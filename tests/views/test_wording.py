import pytest

from sa_desktop.views.wording import number, percent, span


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.012345, "0.0123"), (999.7, "1,000"), (123456, "123,000"), (2e-12, "2e-12"), (-0.0, "0")],
)
def test_numbers_have_three_figures(value, text):
    assert number(value) == text


def test_a_narrow_span_gets_the_digits_that_it_needs():
    assert span(2.345, 7.891, "m") == "2.35 to 7.89 m"
    assert span(1000.21, 1000.74) == "1,000.2 to 1,000.7"


def test_a_share_is_never_rounded_to_none_or_all():
    shares = (0, 0.0004, 0.034, 0.5, 0.996, 0.9999, 1)
    assert list(map(percent, shares)) == ["0%", "under 0.1%", "3.4%", "50%", "99.6%", "over 99.9%", "100%"]
