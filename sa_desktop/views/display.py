"""How much of a result to show, and how its indices read."""

from dataclasses import dataclass, replace

from sa_desktop.blocks.tables import Field, Format, formatted
from sa_desktop.views.glossary import statistic

SHARES = ("si", "first", "total", "shapley", "relative_influence", "loss_of_fit")  # they read as the SI does


@dataclass(frozen=True)
class Display:
    threshold: float = 0.05  # the SI from which an input gets a panel of its own
    table_rows: int = 15  # how many inputs a printed table or a bar chart lists
    percent: bool = False  # whether an SI of 0.163 reads 16.3%

    @property
    def si_format(self) -> Format:
        return "percent" if self.percent else "index"

    def si(self, value: float) -> str:
        return formatted(value, self.si_format)

    def rough_si(self, value: float) -> str:
        """To two significant digits, for a bound or a threshold."""
        return f"{float(f'{100 * value:.2g}'):g}%" if self.percent else f"{value:.2g}"

    def statistic(self, key: str) -> Field:
        share = key.removesuffix("_low").removesuffix("_high") in SHARES
        return replace(statistic(key), format=self.si_format) if share else statistic(key)


USUAL = Display()
