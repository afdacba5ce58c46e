"""The data checks as a report prints them."""

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.keys import of_dataset
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.tables.checks import check
from sa_desktop.tables.dataset import Dataset

_FIELDS = (Field("Check"), Field("Finding"))
_SCOPE = (
    "The data were checked for missing cells and error values, failure codes, failures that depend on an "
    "input, constant and duplicate columns, categories, point masses, dependent inputs and rows, "
    "results among the inputs, weights, too few runs, and variance dominated by a few runs."
)


def check_blocks(dataset: Dataset) -> tuple[Block, ...]:
    """Findings only: the remedies are for the window, where they can be acted on."""
    rows = tuple((each.topic, each.notice.text) for each in check(dataset) if not each.is_routine)
    if not rows:
        return (Paragraph(f"{_SCOPE} None was found, and no row or column is left out."),)
    text = f"{_SCOPE} The table lists every finding. Missing values are not imputed."
    return Paragraph(text), Table(
        f"Checks of {dataset.name}", _FIELDS, rows, key=(of_dataset(dataset.name), "checks")
    )
