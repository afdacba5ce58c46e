"""Finding results that were left among the inputs: by their names, their place, and the finished ranking."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.designs.recognition import recognize
from sa_desktop.tables.dataset import Dataset, reasons
from sa_desktop.tables.dataset.parts import RESULT_ROLES
from sa_desktop.tables.roles import boundary, naming
from sa_desktop.tables.roles.column_fits import RankedColumns, varied
from sa_desktop.tables.structure.dependent_rows import clusters_of
from sa_desktop.tables.wording import quoted

MOST_COMPARED = 1000  # columns that are compared in all pairs
_MOST_PLANNED = 500_000  # cells; a larger plan has base points enough


def results_among(dataset: Dataset, at_least_one: bool = False) -> dict[str, str]:
    """The inputs that seem to be results, in the file's order, each with its reason code."""
    names = sided(dataset)
    inputs, named = _named(dataset, names)
    found = dict.fromkeys(named - inputs - set(dataset.responses), "result-name")
    table = _table(dataset, names, inputs, {*found, *dataset.responses})
    if table is not None:
        shown = boundary.results_of(table)
        if at_least_one and not (shown or found) and (shown := boundary.last_dependent(table)):
            last = np.isin(np.arange(len(table.names)), list(shown))
            shown |= boundary.results_of(replace(table, results=last))
        found |= _unplanned(dataset, {table.names[j]: reason for j, reason in shown.items()}, found)
        found = _with_gaps_filled(names, table.names, found, set(dataset.responses), inputs)
    return {name: found[name] for name in names if name in found}


def results_left(dataset: Dataset) -> dict[str, str]:
    """Also those that would come to light once the others were ignored, so that one step settles them."""
    found: dict[str, str] = {}
    while more := results_among(dataset):
        found |= more
        dataset = replace(dataset, roles=dataset.roles | dict.fromkeys(more, "ignored"))
    return found


def refuse_results_as_drivers(dataset: Dataset, response: str, ranked: Sequence[str]) -> None:
    """The last guard: a leading input must not be a copy of the response, or a function of other inputs."""
    inputs, _ = _named(dataset, sided(dataset))
    if not dataset.sources or not (leading := [name for name in dict.fromkeys(ranked) if name not in inputs]):
        return  # a data set that was not read from files has its inputs as they were given
    names, values, rows = varied(dataset, [response, *dataset.inputs])
    if response not in names:
        return
    columns = RankedColumns(values, dataset.clusters.loops(rows) if dataset.clusters else ())
    pool, found = np.arange(1, len(names)), {}
    for j in (names.index(name) for name in leading if name in names):
        if columns.is_copy(j, 0, pool):
            found[names[j]] = f"copy:{response}"
        elif not columns.stratified[j] and (fit := columns.function_of(j, pool)):
            # Where one input all but decides a column, the fit holds both ways, and their places decide.
            either_way = columns.function_of(fit.drivers[0], pool) is not None
            if not either_way or names[j] in results_among(dataset):
                found[names[j]] = "function:" + quoted([names[k] for k in fit.drivers], 3)
    if found := _unplanned(dataset, found, {}):
        raise Refusal(
            "result-as-driver",
            f"The ranking of “{response}” is withheld. {in_words(found)}",
            "Ignore each such column (--ignore), or confirm it as an input (--input, or Input on the "
            "data set's Columns tab).",
        )


def in_words(found: dict[str, str]) -> str:
    first = min(found, key=lambda name: found[name] == "among-results")
    why = reasons.in_words(found[first])
    if len(found) == 1:
        return f"“{first}” seems to be a result, not an input: it {why}."
    return f"{quoted(found)} seem to be results, not inputs: “{first}” {why}."


def sided(dataset: Dataset) -> list[str]:
    """The file's own inputs and responses, in its order."""
    derived = {each.name for each in dataset.derived}
    names = (column.name for column in dataset.columns if column.name not in derived)
    return [name for name in names if dataset.roles[name] in ("input", *RESULT_ROLES)]


def _named(dataset: Dataset, names: list[str]) -> tuple[set[str], set[str]]:
    """The inputs that the user or the file vouches for, and the columns that the tool names as results."""
    inputs, results = naming.named_by_tool([column.name for column in dataset.columns])
    inputs |= {name for name in names if dataset.reasons.get(name) in (reasons.STATED, reasons.NAMED_INPUT)}
    return inputs & set(dataset.inputs), results & set(names)


def _table(dataset: Dataset, names: list[str], inputs: set[str], results: set[str]) -> boundary.Table | None:
    if set(names) <= inputs | results:
        return None
    names, values, rows = varied(dataset, names)
    if len(names) < 3:
        return None
    is_result = np.array([name in results for name in names])
    if len(names) > MOST_COMPARED:
        some = _telling(RankedColumns(values), is_result)
        names, values, is_result = [names[j] for j in some], values[some], is_result[some]
    columns = RankedColumns(values, _loops(dataset, [name for name in names if name not in results], rows))
    is_input = (np.array([name in inputs for name in names]) | columns.stratified) & ~is_result
    return boundary.Table(names, columns, columns.ties(np.arange(len(names))), is_result, is_input)


def _loops(dataset: Dataset, names: list[str], rows: Ints) -> list[Ints]:
    whole = [dataset.column(name) for name in names if not dataset.failed(name)[dataset.rows].any()]
    clusters = clusters_of(whole, dataset.rows, dataset.ids)
    return clusters.loops(rows) if clusters else []


def _telling(columns: RankedColumns, is_result: Flags) -> Ints:
    """Of a wide table: its ends, the columns near its results, and in each part those most tied to these."""
    count, position = columns.count, np.arange(columns.count)
    edges = np.flatnonzero(np.diff(np.r_[0, is_result, 0]))[:8]
    near = np.abs(position[:, None] - np.r_[0, count, edges]).min(axis=1)
    probes = np.union1d(np.argsort(near, kind="stable")[: MOST_COMPARED // 5], position[:: count // 100])
    strength = columns.ties(probes).max(axis=0)
    parts = np.array_split(position, 20)
    tied = [part[np.argsort(-strength[part], kind="stable")[: MOST_COMPARED // 30]] for part in parts]
    return np.union1d(probes, np.concatenate(tied))


def _with_gaps_filled(
    names: list[str], judged: Sequence[str], found: dict[str, str], responses: set[str], inputs: set[str]
) -> dict[str, str]:
    """A column that could not be judged, and lies between two results, is one too."""
    places = np.flatnonzero(np.isin(names, judged))
    is_result = np.array([names[j] in found or names[j] in responses for j in places])
    between = is_result[:-1] & is_result[1:]
    spans = zip(places[:-1][between], places[1:][between], strict=True)
    gaps = {name for start, end in spans for name in names[start + 1 : end]}
    return dict.fromkeys(gaps - responses - inputs, "among-results") | found


def _unplanned(dataset: Dataset, suspects: dict[str, str], named: dict[str, str]) -> dict[str, str]:
    """Without the columns that belong to a sampling plan, whose few base points tie inputs by chance."""

    def is_plan(names: list[str]) -> bool:
        columns = tuple(map(dataset.column, names))
        return len(names) > 1 and bool(recognize(Sample(columns, columns[0], dataset.rows, dataset.ids)))

    rest = [name for name in dataset.inputs if name not in suspects and name not in named]
    if not suspects or dataset.row_count * len(dataset.inputs) > _MOST_PLANNED or not is_plan(rest):
        return suspects
    return {name: reason for name, reason in suspects.items() if not is_plan([*rest, name])}
