"""PSUADE's data files.

After `PSUADE_IO` come the counts of inputs, outputs and runs. Each run has a line with its number and a flag
that is 1 once it has been made, then a line for each value. The names follow the data.
"""

import re

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables import limits
from sa_desktop.tables.dataset import Dataset, Role
from sa_desktop.tables.dataset.reasons import STATED
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.layout.headers import Header
from sa_desktop.tables.layout.ids import ID
from sa_desktop.tables.readers.reader import Reading, Tool
from sa_desktop.tables.request import Request
from sa_desktop.tables.wording import counted, free_name

_VARIABLE = re.compile(r"variable\s+(\d{1,9})\s+([^\s=]+)")
_EXPORT_AGAIN = "The file may be cut short or edited: export it again."


def read(grid: Grid, request: Request) -> Reading | None:
    if (start := grid.row_starting("PSUADE_IO")) is None:
        return None
    title, top = request.title, start + 2
    counts = re.fullmatch(r"(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})", grid.row_text(start + 1))
    if not counts:
        text = f"Line {top} of {title} does not give the counts of inputs, outputs and runs."
        raise Refusal("cut-short", text, _EXPORT_AGAIN)
    inputs, outputs, declared = map(int, counts.groups())
    limits.check_table(title, declared, inputs + outputs)
    stride = 1 + inputs + outputs
    runs = min(declared, (len(grid.kinds) - top) // stride)
    if not runs or (runs < declared and grid.complete):
        text = f"{title} has {counted(runs, 'run')}, but declares {declared:,}."
        raise Refusal("cut-short", text, _EXPORT_AGAIN)
    end = top + runs * stride
    made = [_is_made(grid, line, run, title) for run, line in enumerate(range(top, end, stride), 1)]
    values = grid.values[top:end, 0].reshape(runs, stride)[:, 1:]
    stated = _names(grid, end)
    columns, roles = [Column(ID, np.arange(1.0, runs + 1))], dict[str, Role]({ID: "id"})
    for j in range(inputs + outputs):
        place, letter = (("INPUT", j + 1), "X") if j < inputs else (("OUTPUT", j + 1 - inputs), "Y")
        name = free_name(stated.get(place, f"{letter}{place[1]}"), roles)
        columns.append(Column(name, values[:, j].copy()))
        roles[name] = "input" if j < inputs else "response"
    unmade = tuple(run for run, flag in enumerate(made) if not flag)
    table = Dataset(
        title,
        tuple(columns),
        roles,
        tuple(str(run + 1) for run in range(runs)),
        notices=(Notice("psuade", f"{title} is a PSUADE file, whose own lines give the names and roles."),),
        reasons=dict.fromkeys(list(roles)[1:], STATED),
        excluded={f"not-run:{title}": unmade} if unmade else {},
    )
    return Reading(table, Layout(grid, Header(), np.arange(top, end), np.arange(1)))


def _is_made(grid: Grid, line: int, run: int, title: str) -> bool:
    words = grid.row_text(line).split()
    if len(words) != 2 or words[0] != str(run):
        raise Refusal(
            "cut-short", f"Run {run:,} does not start on line {line + 1:,} of {title}.", _EXPORT_AGAIN
        )
    return words[1] == "1"


def _names(grid: Grid, start: int) -> dict[tuple[str, int], str]:
    """By section and number, such as ("INPUT", 1)."""
    names, section = {}, ""
    for line in map(grid.row_text, range(start, len(grid.kinds))):
        if line in ("INPUT", "OUTPUT", "END"):
            section = line
        elif variable := _VARIABLE.match(line):
            names[section, int(variable[1])] = variable[2]
    return names


TOOL = Tool(read)
