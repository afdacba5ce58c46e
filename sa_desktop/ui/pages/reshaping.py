"""Where an input's handles stand, and the change of its distribution that they spell."""

import re
from dataclasses import dataclass, replace

from sa_desktop.core.arrays import Floats
from sa_desktop.core.sample import Sample

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_STEPS = re.compile(
    rf"(?P<base>.*?)\s*(?:narrow\((?P<narrow>{_NUMBER})\))?\s*(?:scale\((?P<scale>{_NUMBER})\))?\s*"
    rf"(?:shift\((?P<shift>{_NUMBER})\))?\s*(?:truncate\((?P<low>{_NUMBER})?,\s*(?P<high>{_NUMBER})?\))?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Reshaping:
    """Steps after `base`, which is whatever else was typed. Its text is a change of `decisions.changes`."""

    base: str = ""
    narrow: float = 1.0
    scale: float = 1.0
    shift: float = 0.0
    low: float | None = None
    high: float | None = None

    @classmethod
    def parse(cls, text: str) -> "Reshaping":
        found = _STEPS.fullmatch(text.strip())
        assert found
        steps = found.groupdict()
        return cls(steps.pop("base"), **{name: float(value) for name, value in steps.items() if value})

    @property
    def fixed(self) -> bool:
        return bool(self.base) and "(" not in self.base

    @property
    def uncut(self) -> str:
        return str(replace(self, low=None, high=None))

    def __str__(self) -> str:
        ends = ", ".join("" if end is None else spelled(end) for end in (self.low, self.high))
        steps = (
            self.base,
            f"narrow({spelled(self.narrow)})" * (self.narrow != 1),
            f"scale({spelled(self.scale)})" * (self.scale != 1),
            f"shift({spelled(self.shift)})" * (self.shift != 0),
            f"truncate({ends})" * (ends != ", "),
        )
        return " ".join(filter(None, steps))


def spelled(value: float) -> str:
    return f"{value:z.12g}"


def level_names(sample: Sample, name: str, values: Floats) -> list[str]:
    """As a change names them."""
    levels = sample.column(name).levels
    return [levels[int(value)] if levels else spelled(value) for value in values]


def chances_text(names: list[str], chances: Floats) -> str:
    """A level alone where it is certain."""
    likely = {name: round(chance, 3) for name, chance in zip(names, chances, strict=True) if chance >= 0.0005}
    if len(likely) == 1:
        return next(iter(likely))
    separator = "; " if any("," in name for name in likely) else ", "
    return f"discrete({separator.join(f'{name}: {chance:g}' for name, chance in likely.items())})"


def with_chance(chances: Floats, otherwise: Floats, level: int, chance: float) -> Floats:
    """The other levels share the rest as they did, or as in `otherwise` if they had none."""
    rest = chances.copy() if chances.sum() - chances[level] > 1e-9 else otherwise.copy()
    rest[level] = 0
    rest *= (1 - chance) / rest.sum()
    rest[level] = chance
    return rest
