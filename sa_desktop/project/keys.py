"""The hash that says whether a stored result is still the answer to its job."""

import hashlib
import json
from dataclasses import dataclass

from sa_desktop.core.limits import Side
from sa_desktop.core.scales import ScaleChoice
from sa_desktop.core.settings import Value, options
from sa_desktop.methods import registry


@dataclass(frozen=True)
class Recipe:
    """All that goes into a result. `data` is a hash of the sample."""

    data: str
    method: str
    version: int
    settings: dict[str, Value]
    scale: ScaleChoice
    floor: float | None
    limit: float | None
    seed: int
    side: Side = "upper"

    def key(self, former_names: dict[str, str] | None = None) -> str:
        """Settings count in no order, and only where they differ from their defaults.

        So a new setting leaves results current, while a changed default needs a new version of the method.
        The limit and its side count only on the exceedance scale: no other fit reads them.
        """
        defaults = {option.name: option.default for option in options(registry.method(self.method).settings)}
        settings = {
            (former_names or {}).get(name, name): value
            for name, value in self.settings.items()
            if value != defaults.get(name)
        }
        limit = self.limit if self.scale == "exceedance" else None
        numbers = [None if value is None else float(value) for value in (self.floor, limit)]
        side = [self.side] if limit is not None and self.side != "upper" else []
        parts = self.data, self.method, self.version, settings, self.scale, *numbers, int(self.seed), *side
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
