"""How much of a result to show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Display:
    threshold: float = 0.05  # the SI from which an input gets a panel of its own
    table_rows: int = 15  # how many inputs a printed table or a bar chart lists
