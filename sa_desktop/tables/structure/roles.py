"""The role that the import proposes for each column, and why."""

import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.edits import with_roles
from sa_desktop.tables.dataset.parts import Role
from sa_desktop.tables.dataset.sampling import FEWEST_ROWS, MOST_LEVELS, varies
from sa_desktop.tables.structure.results import results_among
from sa_desktop.tables.vocabulary import BOOKKEEPING_NAME, ID_NAME, REPLICATE_NAME, RESULT_NAME, WEIGHT_NAME

EXPLAINED = "function:"
IDLE = _EMPTY, _SPARSE, _EVEN = "empty", "sparse", "equal-weights"
_IN_RESULTS = "results-table"
_RESULTS_FILE = re.compile(r"result|respon|outp|outc|(?<![a-z])(obs|out|y)(?![a-z])", re.IGNORECASE)
_INPUTS_FILE = re.compile(r"input|param|experiment|sample|(?<![a-z])(par|inp?|x)(?![a-z])", re.IGNORECASE)


def with_weights(table: Dataset) -> Dataset:
    """A column is a weight if it is named so, is not negative, and sums to one or to the number of rows."""
    for column in table.columns if table.weight is None else ():
        if (
            WEIGHT_NAME.fullmatch(column.name)
            and not column.levels
            and ((column.values >= 0) & (column.values < 1e30)).all()
        ):
            sums = np.isclose(column.values.sum(), [1, table.row_count], rtol=1e-3)
            if sums.any():
                return _proposing(table, {column.name: ("weight", "weights")})
    return table


def with_proposed_roles(dataset: Dataset) -> Dataset:
    if (weight := dataset.weight) is not None and not varies(weight, dataset.usable(weight.name)):
        dataset = _proposing(dataset, {weight.name: ("ignored", _EVEN)})
    dataset = _proposing(
        dataset, {name: role for name in dataset.inputs if (role := _evident(dataset, name))}
    )
    tables = list(dict.fromkeys(frozenset(set(s.names) & set(dataset.inputs)) for s in dataset.sources))
    if len(tables := [names for names in tables if names]) > 1:
        dataset = _proposing(dataset, _by_table(dataset, tables))
    found = results_among(dataset)
    dataset = _proposing(
        dataset, {name: ("response", EXPLAINED + drivers) for name, drivers in found.items()}
    )
    hinted = [name for name in dataset.inputs if RESULT_NAME.fullmatch(name)]
    coordinates = {"x", "z"} & {name.lower() for name in dataset.inputs} and dataset.responses
    if len(hinted) < len(dataset.inputs) and len(tables) == 1 and not coordinates:
        hinted = [name for name in hinted if varies(dataset.column(name), dataset.usable(name))]
        dataset = _proposing(dataset, dict.fromkeys(hinted, ("response", "result-name")))
    return dataset


def settled(dataset: Dataset, chosen: dict[str, Role], only_these_inputs: bool) -> Dataset:
    """The roles as chosen, with no other responses. Of joined tables, a response's own supplies no inputs."""
    parts = {part for derived in dataset.derived for part in derived.of}
    results = parts | {name for name, role in chosen.items() if role == "response"}
    tables = [set(source.names) for source in dataset.sources]
    of_results = {name for names in tables if names & results for name in names}
    rest = [name for name in (*dataset.inputs, *dataset.responses) if name not in chosen]
    apart = [name for name in rest if name not in of_results and not dataset.history(name)]
    apart = [name for name in apart if dataset.reasons.get(name) != _IN_RESULTS] or apart
    # With few columns to go by, the import may take a table of inputs for one of results.
    inputs = set(apart or (name for name in rest if name not in parts and not dataset.history(name)))
    proposals: dict[str, tuple[Role, str]] = {}
    for name in rest:
        if only_these_inputs or name not in inputs:
            proposals[name] = "ignored", "not-named-input" if name in inputs else "other-result"
    unproposed: dict[str, Role] = {name: "input" for name in rest if name not in proposals}
    return _proposing(with_roles(dataset, unproposed | chosen), proposals)


def is_surely_result(name: str) -> bool:
    """By a simulator's own naming: a `y` may well be a coordinate."""
    return bool(RESULT_NAME.fullmatch(name)) and name[0] not in "yY"


def _proposing(dataset: Dataset, proposals: dict[str, tuple[Role, str]]) -> Dataset:
    if not proposals:
        return dataset
    return replace(
        dataset,
        roles=dataset.roles | {name: role for name, (role, _) in proposals.items()},
        reasons=dataset.reasons | {name: why for name, (_, why) in proposals.items()},
    )


def _evident(dataset: Dataset, name: str) -> tuple[Role, str] | None:
    column = dataset.column(name)
    known = np.isfinite(column.values)
    if not known.any():
        return "ignored", _EMPTY
    if not known.all() and _is_remark(dataset, column):
        return "ignored", _SPARSE
    if BOOKKEEPING_NAME.fullmatch(name):
        return "ignored", "bookkeeping"
    if REPLICATE_NAME.fullmatch(name) and dataset.replicate is None and _few_levels(column):
        return "replicate", "replicate"
    if column.levels and len(column.levels) > min(MOST_LEVELS, max(10, known.sum() / 3)):
        return "ignored", "free-text"
    if ID_NAME.fullmatch(name) and (column.values[known] % 1 == 0).all() and not _few_levels(column):
        return "ignored", "row-numbers"
    return None


def _is_remark(dataset: Dataset, column: Column) -> bool:
    """Text, or a few numbers, in a small share of the rows that the columns of its table fill."""
    count = np.isfinite(column.values).sum()
    if count > (dataset.row_count / 4 if column.levels else FEWEST_ROWS):
        return False
    names = next((source.names for source in dataset.sources if column.name in source.names), ())
    return 4 * count < np.median(
        [count, *(np.isfinite(dataset.column(name).values).sum() for name in names[:20])]
    )


def _few_levels(column: Column) -> bool:
    return len(np.unique(column.values)) <= min(MOST_LEVELS, len(column.values) / 3)


def _by_table(dataset: Dataset, tables: list[frozenset[str]]) -> dict[str, tuple[Role, str]]:
    """The tables that hold results: those named so, or else those with the most dependent columns."""
    found = results_among(dataset)

    def score(names: frozenset[str]) -> float:
        source = next(source for source in dataset.sources if names <= set(source.names))
        title = f"{PurePath(source.path).stem} {source.sheet}"
        hint = bool(_RESULTS_FILE.search(title)) - bool(_INPUTS_FILE.search(title))
        return hint + 2 * sum(name in found or bool(RESULT_NAME.fullmatch(name)) for name in names) / len(
            names
        )

    scores = [score(names) for names in tables]
    inputs = min(range(len(tables)), key=lambda index: (scores[index], -len(tables[index])))
    results = [names for index, names in enumerate(tables) if index != inputs and scores[index] > 0.5]
    if not results and not dataset.histories:
        results = [[names for index, names in enumerate(tables) if index != inputs][-1]]
    return {
        name: ("response", _IN_RESULTS)
        if varies(dataset.column(name), dataset.usable(name))
        and dataset.column(name).levels in ((), ("False", "True"))
        else ("ignored", "idle-result")
        for names in results
        for name in names
    }
