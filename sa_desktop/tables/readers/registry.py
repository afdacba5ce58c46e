"""The readers. The first that recognizes a file's content reads it, whatever its suffix."""

from dataclasses import replace
from pathlib import Path

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.detection import find_layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.readers import (
    archives,
    dakota,
    ema,
    goldsim,
    netlogo,
    psuade,
    salib,
    text,
    uranie,
    workbooks,
)
from sa_desktop.tables.readers.reader import Cells, FileFormat, Reading, refusing
from sa_desktop.tables.request import Request
from sa_desktop.tables.table import tabulate
from sa_desktop.tables.wording import quoted

FORMATS = (
    workbooks.FORMAT,
    archives.ZIP,
    archives.TAR,
    text.FORMAT,  # takes whatever is left
)
TOOLS = (
    goldsim.TOOL,
    netlogo.TOOL,
    uranie.TOOL,
    psuade.TOOL,
    dakota.TOOL,
    ema.TOOL,
    salib.TOOL,  # names whatever tables are left without a header
)


def format_of(path: Path) -> FileFormat:
    with refusing(path):
        return next(each for each in FORMATS if each.recognizes(path))


def sheets(path: str | Path) -> tuple[str, ...]:
    """The sheets of a workbook or the files in an archive; none for plain text."""
    path = Path(path)
    if (listing := format_of(path).sheets) is None:
        return ()
    with refusing(path):
        if names := listing(path):
            return names
    raise Refusal("empty", f"{path.name} is empty.", "Export it again.")


def read_grid(request: Request, progress: Progress = SILENT, whole: bool = True) -> Cells:
    """The cells of a file or of pasted text. The first sheet, by default."""
    if not request.path:
        return text.read_string(request.text, request, progress, whole)
    path = Path(request.path)
    names = sheets(path)
    if names and request.sheet not in ("", *names):
        problem = f"{path.name} has no sheet “{request.sheet}”."
        raise Refusal("no-such-sheet", problem, f"Choose one of {quoted(names)}.")
    request = replace(request, sheet=(request.sheet or names[0]) if names else "")
    with refusing(path):
        return format_of(path).read(request, progress, whole)


def read_table(grid: Grid, request: Request) -> Reading:
    """As the tool that wrote it lays it out, or else as a plain table."""
    for tool in TOOLS:
        if reading := tool.read(grid, request):
            return reading
    layout = find_layout(grid, request)
    return Reading(tabulate(layout, request), layout)


def related(tables: list[Dataset]) -> list[Dataset]:
    for tool in TOOLS:
        tables = tool.relate(tables)
    return tables
