"""The role that the import proposes for each column, and why."""

import re
from dataclasses import replace
from itertools import groupby, takewhile
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.edits import with_roles
from sa_desktop.tables.dataset.parts import RESULT_ROLES, Role
from sa_desktop.tables.dataset.reasons import EMPTY, EVEN, IDLE_RESULT, SPARSE, STATED
from sa_desktop.tables.dataset.sampling import FEWEST_ROWS, MOST_LEVELS, only_code, varies
from sa_desktop.tables.roles.naming import is_bookkeeping, is_plain_y
from sa_desktop.tables.roles.results import results_among, sided
from sa_desktop.tables.vocabulary import ID_NAME, REPLICATE_NAME, WEIGHT_NAME

_IN_RESULTS = "results-table"
_IDLE_RESULT: tuple[Role, str] = "ignored", IDLE_RESULT
_COUNTER = re.compile(r".*[ _.](id|index)", re.IGNORECASE)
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
        dataset = _proposing(dataset, {weight.name: ("ignored", EVEN)})
    counts = _usual_counts(dataset)
    evident = {name: _evident(dataset, name, counts.get(name, 0)) for name in dataset.inputs}
    dataset = _proposing(dataset, {name: proposal for name, proposal in evident.items() if proposal})
    inputs = set(dataset.inputs)
    tables = list(dict.fromkeys(frozenset(inputs.intersection(source.names)) for source in dataset.sources))
    if len(tables := [names for names in tables if names]) > 1 and not _stated(dataset) & inputs:
        dataset = _proposing(dataset, _by_table(dataset, tables))
    found = results_among(dataset, at_least_one=not dataset.responses)
    dataset = _proposing(dataset, {name: _as_result(dataset, name, why) for name, why in found.items()})
    if len(tables) <= 1 and all(map(is_plain_y, dataset.responses)):
        names, stated = sided(dataset), _stated(dataset)
        at_ends = {*takewhile(is_plain_y, names), *takewhile(is_plain_y, reversed(names))}
        hinted = [name for name in dataset.inputs if name in at_ends and name not in stated]
        if len(hinted) < len(dataset.inputs):
            dataset = _proposing(dataset, {name: _as_result(dataset, name, "result-name") for name in hinted})
    return dataset


def with_roles_of(dataset: Dataset, first: Dataset) -> Dataset:
    """A column is on the same side in every scenario, whatever was proposed for each."""
    sides = ("input", "response")
    names = [
        name
        for name, role in dataset.roles.items()
        if role in sides and first.roles.get(name, role) in sides and first.roles.get(name, role) != role
    ]
    reasons = {name: why for name, why in dataset.reasons.items() if name not in names}
    reasons |= {name: first.reasons[name] for name in names if name in first.reasons}
    return replace(
        dataset, roles=dataset.roles | {name: first.roles[name] for name in names}, reasons=reasons
    )


def settled(dataset: Dataset, chosen: dict[str, Role], only_these_inputs: bool) -> Dataset:
    """The roles as chosen, with no other responses. Of joined tables, a response's own supplies no inputs."""
    parts = {part for derived in dataset.derived for part in derived.of} - set(dataset.inputs)
    results = parts | {name for name, role in chosen.items() if role in RESULT_ROLES}
    tables = [set(source.names) for source in dataset.sources]
    of_results = {name for names in tables if names & results for name in names}
    rest = [name for name in (*dataset.inputs, *dataset.responses) if name not in chosen]
    stated = _stated(dataset)
    undecided = [name for name in rest if name not in stated and not dataset.history(name)]
    apart = [name for name in undecided if name not in of_results]
    apart = [name for name in apart if dataset.reasons.get(name) != _IN_RESULTS] or apart
    # With few columns to go by, the import may take a table of inputs for one of results.
    inputs = set(apart or set(undecided) - parts) | stated.intersection(dataset.inputs)
    proposals: dict[str, tuple[Role, str]] = {
        name: ("ignored", "not-named-input" if name in inputs else "other-result")
        for name in rest
        if only_these_inputs or name not in inputs
    }
    reopened: dict[str, Role] = {name: "input" for name in undecided if name not in proposals}
    reasons = {name: why for name, why in dataset.reasons.items() if name not in reopened}
    dataset = replace(dataset, roles=dataset.roles | reopened, reasons=reasons)
    return _proposing(with_roles(dataset, chosen), proposals)


class BoundaryMove(NamedTuple):
    """Gives `role` to the columns of a run from one `place` in it to its end, or to its start."""

    run: list[str]
    place: int
    onward: bool
    role: Role

    @property
    def names(self) -> list[str]:
        return self.run[self.place :] if self.onward else self.run[: self.place + 1]


def boundary_moves(dataset: Dataset) -> dict[str, BoundaryMove]:
    """For each column, the move of the nearest boundary past it. With no boundary, the nearer end serves."""
    runs = [list(run) for _, run in groupby(sided(dataset), lambda name: dataset.roles[name] == "input")]
    moves = {}
    for run in runs:
        role: Role = "response" if dataset.roles[run[0]] == "input" else "input"
        is_first, is_last = run is runs[0], run is runs[-1]
        for place, name in enumerate(run):
            onward = 2 * place + 1 >= len(run) if is_first == is_last else is_first
            moves[name] = BoundaryMove(run, place, onward, role)
    return moves


def _stated(dataset: Dataset) -> set[str]:
    return {name for name, reason in dataset.reasons.items() if reason == STATED}


def _as_result(dataset: Dataset, name: str, reason: str) -> tuple[Role, str]:
    """A result that failed in every run stays a response, so that the checks say so."""
    column = dataset.column(name)
    usable = varies(column, dataset.usable(name)) or (reason == "result-name" and only_code(column, dataset))
    return ("response", reason) if usable and column.levels in ((), ("False", "True")) else _IDLE_RESULT


def _proposing(dataset: Dataset, proposals: dict[str, tuple[Role, str]]) -> Dataset:
    if not proposals:
        return dataset
    return replace(
        dataset,
        roles=dataset.roles | {name: role for name, (role, _) in proposals.items()},
        reasons=dataset.reasons | {name: why for name, (_, why) in proposals.items()},
    )


def _evident(dataset: Dataset, name: str, usual_count: float) -> tuple[Role, str] | None:
    column = dataset.column(name)
    if dataset.reasons.get(name) == STATED:
        return None
    known = np.isfinite(column.values)
    if not known.any():
        return "ignored", EMPTY
    if not known.all() and _is_remark(column, usual_count):
        return "ignored", SPARSE
    if is_bookkeeping(name, dataset.roles):
        return "ignored", "bookkeeping"
    if REPLICATE_NAME.fullmatch(name) and dataset.replicate is None and _few_levels(column):
        return "replicate", "replicate"
    if column.levels and len(column.levels) > min(MOST_LEVELS, max(10, known.sum() / 3)):
        return "ignored", "free-text"
    counts = ID_NAME.fullmatch(name) or (_COUNTER.fullmatch(name) and (np.diff(column.values) >= 0).all())
    if counts and (column.values[known] % 1 == 0).all() and not _few_levels(column):
        return "ignored", "row-numbers"
    return None


def _usual_counts(dataset: Dataset) -> dict[str, float]:
    """For each column, the number of rows that the columns of its table fill."""
    counts: dict[str, float] = {}
    for source in reversed(dataset.sources):
        filled = [np.isfinite(dataset.column(name).values).sum() for name in source.names[:20]]
        counts |= dict.fromkeys(source.names, float(np.median(filled or [0])))
    return counts


def _is_remark(column: Column, usual_count: float) -> bool:
    """Text, or a few numbers, in a small share of the rows that its table fills."""
    count = np.isfinite(column.values).sum()
    return bool(4 * count < usual_count and (column.levels or count <= FEWEST_ROWS))


def _few_levels(column: Column) -> bool:
    return len(np.unique(column.values)) <= min(MOST_LEVELS, len(column.values) / 3)


def _by_table(dataset: Dataset, tables: list[frozenset[str]]) -> dict[str, tuple[Role, str]]:
    """The tables that hold results: those named so, or else those with the most dependent columns."""
    found = results_among(dataset)

    def score(names: frozenset[str]) -> float:
        source = next(source for source in dataset.sources if names <= set(source.names))
        title = f"{PurePath(source.path).stem} {source.sheet}"
        hint = bool(_RESULTS_FILE.search(title)) - bool(_INPUTS_FILE.search(title))
        return hint + 2 * sum(name in found or is_plain_y(name) for name in names) / len(names)

    scores = [score(names) for names in tables]
    inputs = min(range(len(tables)), key=lambda index: (scores[index], -len(tables[index])))
    results = [names for index, names in enumerate(tables) if index != inputs and scores[index] > 0.5]
    if not results and not dataset.histories:
        results = [[names for index, names in enumerate(tables) if index != inputs][-1]]
    return {name: _as_result(dataset, name, _IN_RESULTS) for names in results for name in names}
