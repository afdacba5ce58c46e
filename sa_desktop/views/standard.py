"""What the views of many methods have in common."""

from collections.abc import Sequence

from sa_desktop.blocks.document import Block, Section
from sa_desktop.core.results import Result
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import RANKING, ranking_bars, ranking_table


def ranking_section(
    result: Result,
    display: Display,
    keys: Sequence[str],
    unprinted: Sequence[str] = (),
    note: str = "",
    opening: Sequence[Block] = (),
    caption: str = RANKING,
) -> Section:
    bars = Section("", (ranking_bars(result, display),), "bars")
    table = ranking_table(result, display, keys, unprinted, caption, note)
    return Section("Ranking", (*opening, bars, table), "ranking")


def response_label(result: Result, ranks: bool = False) -> str:
    """The response as an axis names it, on the scale of the analysis."""
    response = result.sample.response
    if ranks or result.scale == "rank":
        return f"Rank of {response.title}"
    if result.scale == "exceedance":
        return f"{'Exceedance' if result.sample.scale.side == 'upper' else 'Shortfall'} by {response.title}"
    return f"log₁₀ {response.title_with_unit}" if result.scale == "log" else response.title_with_unit
