"""How large a table may be."""

from sa_desktop.core.notices import Refusal

MOST_REALIZATIONS = 1_000_000
MOST_COLUMNS = 20_000  # quantities, whichever way they run
MOST_CELLS = 60_000_000
MOST_TEXT_BYTES = 2_000_000_000
MOST_WORKBOOK_BYTES = 4_000_000_000  # unpacked: a cell takes some 50 bytes of XML
MOST_LINE_BYTES = 32_000_000
MOST_LINES = MOST_REALIZATIONS + 50_000  # with room for titles, blanks and statistics
_MARGIN = 1.1  # a file has more cells than its table: names, ids, statistics


def check_extent(title: str, rows: int, columns: int) -> None:
    """Of the cells of a file, before its layout is known: a realization may take many rows."""
    if columns > MOST_LINES or rows * columns > _MARGIN * MOST_CELLS:
        raise too_large(title, f"spans at least {rows:,} rows by {columns:,} columns")


def check_table(title: str, realizations: int, columns: int) -> None:
    """`columns` does not count the id."""
    if realizations > MOST_REALIZATIONS or columns > MOST_COLUMNS or realizations * columns > MOST_CELLS:
        raise too_large(title, f"has {realizations:,} realizations of {columns:,} columns")


def check_bytes(title: str, size: int, most: int) -> None:
    if size > most:
        raise too_large(title, f"holds {size / 1e6:,.0f} MB where {most / 1e6:,.0f} MB can be read")


def too_large(title: str, finding: str) -> Refusal:
    limits = f"{MOST_REALIZATIONS:,} realizations, {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells"
    return Refusal(
        "too-large",
        f"{title} is too large: it {finding}. The limits are {limits}.",
        "Export fewer columns or times, and delete stray cells far from the table.",
    )
