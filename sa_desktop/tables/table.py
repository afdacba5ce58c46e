"""A grid with its layout to a data set: the kind of each column, its faults, and the ids."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables import limits
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.edits import texts, unknown
from sa_desktop.tables.headers import column_names, labels_and_units, stated_unit
from sa_desktop.tables.layout import Layout
from sa_desktop.tables.orientation import counts_up
from sa_desktop.tables.parts import Aside, Faults, Role
from sa_desktop.tables.request import Request, letters
from sa_desktop.tables.spelling import EMPTY, FLAG, MISSING, NUMBER, QUANTITY, TEXT, is_unit, meaning
from sa_desktop.tables.vocabulary import ID_NAME, RUN_LABEL, STATISTIC, TIME
from sa_desktop.tables.wording import counted, free_name, listed

ID = "Realization"  # the name of an id column that has none
_DESCRIBED = 50  # faults of a column whose place is kept


def tabulate(layout: Layout, request: Request) -> Dataset:
    """Columns that the header does not name are called x1, x2... if it names none."""
    grid, columns = layout.grid, layout.columns
    names = column_names(grid, layout.header, columns)
    names, short = _aligned(layout, names, request.title)
    kept = [j for j, column in enumerate(columns) if names[j] or grid.kinds[layout.rows, column].any()]
    columns, names = columns[kept], [names[j] for j in kept]
    _refuse_statistics_over_time(names, request.title)
    limits.check_table(request.title, len(layout.rows), len(columns))
    key = _id_position(layout, columns, names, request)
    unnamed = {j for j, name in enumerate(names) if not name and j != key}
    for count, j in enumerate(sorted(unnamed)):
        stand_in = f"x{count + 1}" if layout.header.names is None else f"Column {letters(columns[j])}"
        names[j] = free_name(stand_in, names) if layout.header.names is not None else stand_in
    if key is not None and (not names[key] or TIME.fullmatch(names[key])):
        names[key] = free_name(ID, names)
    units = [""] * len(names) if layout.header.units is None else grid.texts(layout.header.units, columns)
    read, faults, roles, reasons = [], [], dict[str, Role](), {}
    for j, (name, (label, unit)) in enumerate(zip(names, labels_and_units(names), strict=True)):
        blank = Column(name, np.empty(0), label, "" if j == key else stated_unit(units[j]) or unit)
        column, its_faults = _column(layout, int(columns[j]), blank, request.title, j == key)
        read.append(column)
        faults += its_faults
        roles[name] = "id" if j == key else "input"
        if j in unnamed and layout.header.names is not None:
            roles[name], reasons[name] = "ignored", "has no name"
    aside = tuple(
        Aside(
            label,
            "a statistic",
            {
                c.name: v
                for c, v in zip(read, grid.values[row, columns].tolist(), strict=True)
                if v == v and not c.levels and roles[c.name] != "id"
            },
        )
        for row, label in layout.statistics.items()
    )
    dataset = Dataset(
        request.title,
        tuple(read),
        roles,
        () if key is None else tuple(map(plain_id, texts(read[key]))),
        notices=tuple(_notices(layout, request)),
        faults=tuple(faults),
        aside=aside,
        excluded={f"fewer cells than the other rows of {request.title}": short} if short else {},
        reasons=reasons,
    )
    if request.id_column not in ("auto", "none") and key is None:
        raise unknown(dataset, request.id_column)
    corner = "" if layout.header.names is None else grid.text(layout.header.names, columns[0])
    return _as_history(dataset, layout, request, corner, units[0])


def plain_id(text: str) -> str:
    """`#7`, `Realization 7` and `7` are the same run."""
    return str(int(match[1])) if not text.isdigit() and (match := RUN_LABEL.fullmatch(text)) else text


def _aligned(layout: Layout, names: list[str], title: str) -> tuple[list[str], tuple[int, ...]]:
    """Checks that the lines of a text file have as many cells as its header. Gives the rows that are short."""
    grid, rows, columns = layout.grid, layout.rows, layout.columns
    if grid.lengths is None or grid.turned:
        return names, ()
    lengths = grid.lengths[rows]
    usual = int(np.bincount(lengths).argmax())
    last = np.flatnonzero(grid.kinds[rows[lengths == usual]].any(axis=0))[-1]
    named = max((int(column) for column, name in zip(columns, names, strict=True) if name), default=last)
    remedy = (
        "Check the separator and the decimal mark, and put quotation marks around cells that hold either."
    )
    if named == last - 1 and grid.lengths[layout.header.names] == last and _id_like(layout, int(columns[0])):
        names, named = ["", *names[:-1]], last  # R writes no name above its row names
    spilled = grid.numeric[:, max(named + 1, grid.lengths[layout.header.names or rows[0]]) :][rows].any(
        axis=1
    )
    spilled |= (
        (lengths > usual)
        & (lengths > named + 1)
        & (grid.kinds[rows, np.minimum(lengths, grid.kinds.shape[1]) - 1] == NUMBER)
    )
    if spilled.any() or (named >= usual and np.mean(lengths > named) < 0.1):
        row = rows[np.argmax(spilled) if spilled.any() else np.argmax(lengths == usual)]
        text = f"Line {row + 1:,} of {title} has {counted(grid.lengths[row], 'cell')}, but the table has {counted(named + 1, 'column')}."
        raise Refusal("ragged", text, remedy)
    return names, tuple(np.flatnonzero((lengths <= min(last, named)) & (lengths > 1)).tolist())


def _id_position(layout: Layout, columns: Ints, names: list[str], request: Request) -> int | None:
    if request.id_column != "auto":
        named = [name or ID for name in names]
        return named.index(request.id_column) if request.id_column in named else None
    grid, rows = layout.grid, layout.rows
    for j, name in enumerate(names):
        if ID_NAME.fullmatch(name) and _id_like(layout, int(columns[j]), 0.05 if name[0] in "rR" else 0.9):
            return j
    for j in np.flatnonzero(grid.kinds[rows[0], columns] == TEXT):
        some = grid.texts(rows[:100], columns[j])
        if sum(bool(RUN_LABEL.fullmatch(cell)) for cell in set(some)) > 0.8 * len(some):
            return int(j)
    first = int(columns[0])
    labels_rows = layout.header.names is not None and (not names[0] or grid.turned)
    in_words = np.mean(grid.kinds[rows, first] == TEXT) > 0.5
    is_id = counts_up(grid.values[rows, first]) or ((labels_rows or in_words) and _id_like(layout, first))
    return 0 if is_id and len(columns) > 1 else None


def _id_like(layout: Layout, column: int, distinct: float = 0.9) -> bool:
    """Whole numbers or words, that seldom repeat."""
    values, codes = layout.grid.values[layout.rows, column], layout.grid.codes[layout.rows, column]
    numbers = values[np.isfinite(values)]
    count = len(np.unique(numbers)) + len(np.unique(codes[~np.isfinite(values)]))
    return bool((numbers % 1 == 0).all()) and count >= max(distinct * len(values), min(len(values), 10))


def _column(layout: Layout, at: int, blank: Column, title: str, is_id: bool) -> tuple[Column, list[Faults]]:
    grid, rows = layout.grid, layout.rows
    span = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows
    kinds, values = grid.kinds[span, at], np.ascontiguousarray(grid.values[span, at])
    if (kinds == NUMBER).all():
        return replace(blank, values=values), []
    counts, codes = np.bincount(kinds, minlength=6), grid.codes[span, at]
    stray, missing, unit = kinds == TEXT, (kinds == EMPTY) | (kinds == MISSING), blank.unit
    levels: tuple[str, ...] = ()
    numbers = counts[NUMBER] + counts[QUANTITY]
    if counts[TEXT] and (is_id or _is_category(values, codes[stray], numbers + counts[FLAG])):
        cells = grid.texts(rows, at)
        # Among words, "N/A" or "failed" may be a level; a spreadsheet's error never is.
        missing &= np.array([cell[:1] in ("", "#") or cell.lower() == "nan" for cell in cells])
        levels, values = _levels(cells, missing, fold=not is_id)
        stray = np.zeros(len(rows), bool)
    elif counts[FLAG] and np.isin(values[~missing & ~stray], (0, 1)).all():
        levels = ("False", "True")
    else:
        stray |= kinds == FLAG
        if counts[QUANTITY]:
            units = np.array([grid.units[code] for code in codes.tolist()])
            usual = Counter(units[kinds == QUANTITY].tolist()).most_common(1)[0][0]
            # Bare numbers are in the header's unit. Beside 12%, a bare 0.12 could mean either.
            if not (
                counts[NUMBER]
                and unit != usual
                and (unit or usual == "%" or counts[NUMBER] > counts[QUANTITY])
            ):
                unit = usual
            stray |= (kinds == QUANTITY) & (units != unit)
        values = np.where(stray | missing, np.nan, values)

    def faults(where: Ints, is_stray: bool) -> Faults:
        first = rows[where[:_DESCRIBED]]
        places = tuple(f"{grid.address(row, at)} of {title}" for row in first)
        return Faults(blank.name, where, places, tuple(cell[:60] for cell in grid.texts(first, at)), is_stray)

    found = [faults(np.flatnonzero(flags), flags is stray) for flags in (missing, stray) if flags.any()]
    return replace(blank, values=values, unit=unit, levels=levels), found


def _is_category(values: Floats, words: Ints, numbers: int) -> bool:
    """Words outnumber the numbers, or a few numbers and a few words each recur, as in 1, 2 and "many"."""
    distinct = len(np.unique(values[np.isfinite(values)]))
    if distinct > 20 and len(np.unique(words)) < distinct:
        return False
    return len(words) > numbers or (
        distinct <= 10 and np.unique(words, return_counts=True)[1].min() >= max(3, 0.05 * len(values))
    )


def _levels(cells: list[str], missing: Ints, fold: bool) -> tuple[tuple[str, ...], Floats]:
    """In alphabetical order, so that the order of the rows changes nothing. "Clay" and "clay" are one level."""
    counts = Counter(cell for cell, lacks in zip(cells, missing.tolist(), strict=True) if not lacks)
    keys = {cell: cell.casefold() if fold and len(cell) > 2 else cell for cell in counts}
    usual = {keys[cell]: cell for cell in sorted(counts, key=lambda cell: (counts[cell], cell))}
    positions = {key: position for position, key in enumerate(sorted(usual))}
    values = np.array([positions[keys[cell]] if cell in keys else np.nan for cell in cells], float)
    return tuple(usual[key] for key in positions), values


def _refuse_statistics_over_time(names: list[str], title: str) -> None:
    if len(names) > 1 and names[0] and TIME.fullmatch(names[0]) and all(map(STATISTIC.fullmatch, names[1:])):
        raise Refusal(
            "statistics-only",
            f"{title} holds statistics of a time history, not its realizations.",
            "In GoldSim, export the history to a text file, which has every realization.",
        )


def _as_history(dataset: Dataset, layout: Layout, request: Request, corner: str, unit: str) -> Dataset:
    """The same realizations as one history, if the columns are times."""
    columns = [column for column in dataset.columns if dataset.roles[column.name] != "id"]
    if request.content == "table" or (request.content == "auto" and len(columns) < 3):
        return dataset
    read = [meaning(column.name, request.decimal) for column in columns]
    times, time_unit = np.array([each[1] for each in read]), read[0][2] if read else ""
    if said := TIME.fullmatch(corner):
        time_unit = time_unit or said[1] or ""
    timed = bool((np.diff(times) > 0).all() and np.isfinite(times).all())
    stated = timed and (bool(corner and said) or bool(time_unit) or not counts_up(times))
    stepped = (timed or layout.header.names is None) and _runs_smoothly(columns)
    if request.content == "auto" and not stated and not stepped:
        return dataset
    if not columns or any(column.levels for column in columns):
        raise Refusal("not-a-history", f"{request.title} is not a history of numbers.", "Read it as a table.")
    name = request.sheet or PurePath(request.path).stem or "History"
    if layout.header.groups is not None:
        cells = [cell for cell in layout.grid.texts(layout.header.groups, layout.columns) if cell]
        name = cells[0] if len(set(cells)) == 1 else name
    label, named_unit = labels_and_units([name])[0]
    unit = columns[-1].unit if is_unit(columns[-1].unit) else named_unit or stated_unit(unit)
    values = np.column_stack([column.values for column in columns])
    history = History(
        name,
        times if timed else np.arange(len(columns), dtype=float),
        values,
        unit,
        time_unit or "step" * (not timed),
        label,
    )
    key = [column for column in dataset.columns if dataset.roles[column.name] == "id"]
    key = key or [Column(ID, np.arange(1.0, len(values) + 1))]
    history = replace(history, name=free_name(name, [key[0].name]))
    text = (
        f"{request.title} is read as the time history “{history.name}”, with {counted(len(columns), 'time')}."
    )
    return replace(
        dataset,
        columns=tuple(key),
        roles={key[0].name: "id", history.name: "response"},
        histories=(history,),
        notices=(*dataset.notices, Notice("read-as-history", text)),
        faults=tuple(
            replace(faults, column=history.name) for faults in dataset.faults if faults.column != key[0].name
        ),
        aside=tuple(replace(row, values={}) for row in dataset.aside),
        reasons={},
    )


def _runs_smoothly(columns: list[Column]) -> bool:
    """Whether each of many columns is much like the one before, as the steps of a history are."""
    if len(columns) < 10:
        return False
    values = np.array([column.values[:200] for column in columns[:200]])
    with np.errstate(all="ignore"):
        values -= values.mean(axis=1, keepdims=True)
        values /= np.linalg.norm(values, axis=1, keepdims=True)
        return bool(np.mean((values[1:] * values[:-1]).sum(axis=1) > 0.9) > 0.6)


def _notices(layout: Layout, request: Request) -> Iterator[Notice]:
    grid = layout.grid
    if layout.skipped:
        kind = "column" if grid.turned else "row"
        lines = listed([grid.line(row) for row in layout.skipped[:8]], 8, len(layout.skipped))
        text = f"Outside the table, and not read: {kind}{'s' * (len(layout.skipped) > 1)} {lines} of {request.title}."
        numbers = grid.numeric[list(layout.skipped[:500])].sum(axis=1)
        chosen = request.first_cell != "auto" or request.last_cell != "auto"
        like_data = not chosen and (numbers >= max(2, len(layout.columns) - 1)).any()
        remedy = "If realizations are among them, set the first and the last cell." * bool(like_data)
        yield Notice("skipped-rows", text, remedy, "warning" if like_data else "info")
    if layout.header.names is None:
        yield Notice("no-names", f"{request.title} has no row of names, so its columns are numbered.")
    if grid.turned:
        yield Notice("turned", f"The realizations of {request.title} run across.")
    if re.fullmatch("cp1252|latin-1", request.encoding) and not all(map(str.isascii, grid.words)):
        text = f"{request.title} is read as Western European text ({request.encoding})."
        yield Notice("encoding", text, "If names look garbled, choose another encoding.")
