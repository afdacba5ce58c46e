from dataclasses import dataclass
from typing import Literal

import pytest

from sa_desktop.core.notices import Refusal
from sa_desktop.core.settings import configure, setting


@dataclass(frozen=True)
class Settings:
    loss: Literal["squared", "absolute"] = setting("squared", "Loss", "")
    depth: int = setting(4, "Depth", "", 1, 12)
    rate: float = setting(0.1, "Rate", "", 0, 1)
    pairs: bool = setting(False, "Pairs", "")


def test_typed_text_becomes_values():
    given = {"loss": "absolute", "depth": "7", "rate": "1e-2", "pairs": "Yes"}
    assert configure(Settings, given) == Settings("absolute", 7, 0.01, True)


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ({"loss": "huber"}, "one of squared, absolute"),
        ({"depth": 2.5}, "a whole number from 1 to 12"),
        ({"depth": 13}, "a whole number from 1 to 12"),
        ({"rate": "nan"}, "a number from 0 to 1"),
        ({"pairs": "maybe"}, "yes or no"),
        ({"trees": 3}, "loss, depth, rate, pairs"),
    ],
)
def test_a_bad_setting_is_refused_with_what_is_allowed(given, remedy):
    with pytest.raises(Refusal, match=remedy):
        configure(Settings, given)
