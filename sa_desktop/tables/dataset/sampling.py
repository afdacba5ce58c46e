"""From a data set to the sample of one response: which rows and inputs are used, and why not the rest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from sa_desktop.core.arrays import Flags, Ints, effective_size
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.tables.dataset import failures, histories
from sa_desktop.tables.dataset.parts import as_category, as_numbers
from sa_desktop.tables.dataset.realizations import Realizations
from sa_desktop.tables.dataset.reasons import in_words
from sa_desktop.tables.structure.dependent_inputs import drivers_of
from sa_desktop.tables.structure.dependent_rows import clusters_notice, clusters_of
from sa_desktop.tables.vocabulary import WEIGHT_LIKE_NAME
from sa_desktop.tables.wording import counted, listed, quoted, spelled

FEWEST_ROWS = 5
MOST_LEVELS = 100
_SHAPING = {"statistics-rows", "joined-by-position", "stacked", "read-as-history"}  # what a realization is

_history_digests: WeakKeyDictionary[History, bytes] = WeakKeyDictionary()


class Sampler:
    """Holds what the responses of one data set have in common."""

    def __init__(self, dataset: Realizations) -> None:
        self.dataset = dataset

    def selection(self, response: str) -> Sample:
        data = self.dataset
        if response not in data.roles:
            raise Refusal("no-response", f"{data.name} has no column “{response}”.", "Choose a response.")
        column, weight = as_numbers(data.column(response)), data.weight
        inputs = [each for each in self._varying if each.name != response]
        self._refuse_text({response, *data.inputs, *data.named("weight"), *self._parts_of(response)})
        rows = data.rows[~(data.failed(response) | self._incomplete)[data.rows]]
        if weight is not None:
            rows = self._weighted(rows, weight)
        if code := only_code(column, data):
            text = f"“{response}” in {data.name} failed in every run: it holds only the failure code {code}."
            raise Refusal("all-failed", text, "Choose another response, and find out why the model fails.")
        if len(rows) < FEWEST_ROWS:
            raise self._too_few(response, len(rows))
        if not varies(column, rows):
            value = spelled(column.values[rows[0]])
            text = f"“{response}” in {data.name} does not vary: it is {value} in every realization."
            raise Refusal("constant-response", text, "Choose another response.")
        if len(rows) < len(data.rows):
            inputs = [each for each in inputs if varies(each, rows)]
        if not inputs:
            text = f"{data.name} has no input that varies."
            raise Refusal("no-inputs", text, "Give the role of input to a column, or add the file of inputs.")
        used = {each.name for each in inputs}
        groups = {name: tuple(m for m in members if m in used) for name, members in data.groups.items()}
        history, replicate = data.history(response), data.replicate
        return Sample(
            tuple(inputs),
            column,
            rows,
            data.ids,
            weight,
            replicate and as_category(replicate),
            history and histories.common_times(histories.cleaned(history, data.codes), rows),
            {name: members for name, members in groups.items() if members},
            tuple(name for name in data.inputs if name not in used and name != response),
        )

    def described(self, response: str, limit: float | None) -> Sample:
        sample = replace(self.selection(response), limit=limit, clusters=self.clusters)
        return replace(sample, notices=tuple(self._notices(sample)))

    @cached_property
    def clusters(self) -> Clusters | None:
        data = self.dataset
        return clusters_of(self._varying, data.rows[~self._incomplete[data.rows]], data.ids)

    @cached_property
    def _varying(self) -> list[Column]:
        data = self.dataset
        varying = [data.column(name) for name in data.inputs if varies(data.column(name), data.usable(name))]
        for column in varying:
            if len(column.levels) > MOST_LEVELS:
                text = f"“{column.name}” has {len(column.levels):,} categories; the limit is {MOST_LEVELS}."
                raise Refusal("too-many-levels", text, "Ignore it, or take it as a number.")
        return varying

    @cached_property
    def _incomplete(self) -> Flags:
        """The realizations that lack an input or their weight."""
        flags = np.zeros(self.dataset.row_count, bool)
        for name in (*(column.name for column in self._varying), *self.dataset.named("weight")):
            flags |= self.dataset.failed(name)
        return flags

    def _parts_of(self, response: str) -> list[str]:
        recipes = (derived for derived in self.dataset.derived if derived.name == response)
        return [name for derived in recipes for part in derived.of for name in (part, *self._parts_of(part))]

    def _refuse_text(self, names: set[str]) -> None:
        data = self.dataset
        for faults in () if data.codes.get(failures.TEXT) else data.faults:
            if faults.stray and faults.column in names and np.isin(faults.rows, data.rows).any():
                more = f" (and {counted(len(faults.rows) - 1, 'more cell')})" if len(faults.rows) > 1 else ""
                raise Refusal(
                    "text-in-numbers",
                    f"{faults.places[0]} of {faults.table} holds “{faults.texts[0]}”{more}, "
                    f"but “{faults.column}” is a column of numbers.",
                    "Correct it, ignore the column, or take text as a failed run (--failure-code text).",
                )

    def _weighted(self, rows: Ints, weight: Column) -> Ints:
        if weight.levels or (weight.values[rows] < 0).any():
            fault = "text" if weight.levels else "negative values"
            text = f"“{weight.name}” holds {fault}, so it cannot be a weight."
            raise Refusal("bad-weights", text, "Choose another column for the weights, or none.")
        return rows[weight.values[rows] > 0]

    def _too_few(self, response: str, count: int) -> Refusal:
        data = self.dataset
        text = f"{data.name} has {counted(count, 'usable realization')} of “{response}”"
        lacking = {name: int(data.failed(name)[data.rows].sum()) for name in (response, *data.inputs)}
        worst = max(lacking, key=lacking.__getitem__)
        if lacking[worst]:
            text += f" (“{worst}” has no value in {lacking[worst]:,} of {len(data.rows):,})"
        remedy = "Loosen the filters." if data.filters else "Export more realizations."
        if lacking[worst] == len(data.rows) > 0:
            remedy = "Export it with its values. If it holds formulas, open it in Excel and save it."
        return Refusal("too-few-rows", f"{text}; at least {FEWEST_ROWS} are needed.", remedy)

    def _notices(self, sample: Sample) -> Iterator[Notice]:
        data, response = self.dataset, sample.response.name
        yield from (notice for notice in data.notices if not is_routine(notice))
        yield from data.exclusions
        if len(lost := np.setdiff1d(data.rows, sample.rows)):
            text = f"{data.left_out(lost)} {self._causes(sample, lost)}".strip()
            yield Notice("failed-runs", text, level="warning")
            yield from selective_failure(data, replace(sample, inputs=tuple(self._varying)))
        for code in failures.suspected_codes([sample.response], data.rows, data.codes):
            text = f"“{response}” holds {code}, which looks like a failure code. It is used as a value."
            yield Notice("suspected-code", text, "Say in the data checks whether it is one.", "warning")
        if sample.clusters is not None:
            yield clusters_notice(sample.clusters, sample.names, sample.rows)
        if sample.left_out:
            yield Notice("constant-inputs", f"Left out because they are constant: {quoted(sample.left_out)}.")
        if sample.weight is not None:
            size = effective_size(sample.weight.values[sample.rows])
            text = f"Weighted by “{sample.weight.name}”: the effective sample size is {size:,.0f}."
            yield Notice("weighted", text)
        yield from doubtful_weights(data)
        if sample.history is not None:
            yield Notice(
                "history-peak", f"The response is each realization's peak of “{response}” over time."
            )

    def _causes(self, sample: Sample, lost: Ints) -> str:
        data = self.dataset
        columns = [sample.response, *self._varying, *([sample.weight] if sample.weight else [])]
        names, causes = {column.name for column in columns}, []
        cells = [
            f"for “{faults.column}” at {places}"
            for faults in data.faults
            if faults.column in names and (places := faults.described(lost))
        ]
        if cells:
            causes.append(f"No value {'; '.join(cells[:4])}{'; and more' * (len(cells) > 4)}.")
        elif empty := [column.name for column in columns if not np.isfinite(column.values[lost]).all()]:
            causes.append(f"No value for {quoted(empty, 5)}.")
        coded = [
            f"{spelled(column.values[lost][marked[lost]][0])} in “{column.name}”"
            for column in columns
            for marked in failures.codes_in(column, data.codes).values()
            if marked[lost].any()
        ]
        if coded:
            causes.append(f"A failed run is marked by {listed(coded, 5)}.")
        if sample.weight is not None and (sample.weight.values[lost] == 0).any():
            causes.append("A weight of zero leaves a realization out.")
        return " ".join(causes)


def ignored(data: Realizations, proposed_only: bool = False) -> Iterator[tuple[Notice, list[str]]]:
    """The ignored columns, reason by reason; or only those that the user did not set aside."""
    by_reason = defaultdict(list)
    for name in data.named("ignored"):
        reason = data.reasons.get(name, "set-aside")
        if not proposed_only or reason not in ("set-aside", "unused-result"):
            by_reason[in_words(reason)].append(name)
    for reason, names in by_reason.items():
        text = (
            f"{quoted(names)} is left out: it {reason}."
            if len(names) == 1
            else f"{len(names):,} columns are left out, as each {reason}: {quoted(names)}."
        )
        yield Notice("ignored", text), names


def doubtful_weights(data: Realizations) -> Iterator[Notice]:
    """Inputs that may be weights: by another name, in percent, or with some rows screened out."""
    for name in filter(WEIGHT_LIKE_NAME.fullmatch, () if data.weight else data.inputs):
        total = np.nansum(data.column(name).values.clip(-1e30, 1e30))
        if 0 < total < 1.001 or abs(total - 100) < 0.1:
            text = f"“{name}” is used as an input, but may hold weights: it sums to {total:.3g}."
            remedy = "If so, give it that role (--weights)."
            yield Notice("doubtful-weights", text, remedy, "warning")


def is_routine(notice: Notice) -> bool:
    """Whether a notice of the import only says how a file was read, and so is not for a report."""
    return notice.level == "info" and notice.code not in _SHAPING


def import_notices(data: Realizations) -> list[Notice]:
    """All that the import did unasked."""
    return [*data.notices, *(notice for notice, _ in ignored(data, proposed_only=True))]


def selective_failure(data: Realizations, sample: Sample) -> Iterator[Notice]:
    """Says so if the response fails more often for some values of an input than for others."""
    failed = data.failed(sample.response.name)
    if failed[data.rows].any():
        rows = data.rows[~np.logical_or.reduce([data.failed(name) for name in sample.names])[data.rows]]
        if drivers := drivers_of(failed[rows], sample.inputs, rows):
            text = (
                f"Whether a run of “{sample.response.name}” fails depends on {quoted(drivers, 5)}, "
                "so the indices hold among successful runs only."
            )
            yield Notice("among-successful-runs", text, "Find out why the model fails there.", "warning")


def only_code(column: Column, data: Realizations) -> str:
    """The failure code that a column holds in every realization, if it does."""
    values = column.values[data.rows]
    if column.levels or not len(values) or not (values == values[0]).all():
        return ""
    code = spelled(values[0])
    is_code = data.codes.get(code, bool(failures.CODE_LIKE.fullmatch(code)) and values[0] < 0)
    return code if is_code or data.failed(column.name)[data.rows].all() else ""


def varies(column: Column, rows: Ints) -> bool:
    """Whether the values differ by more than rounding in their last digits."""
    for some in (rows[:16], rows):
        values = column.values[some]
        if len(values) and values.max() / 2 - values.min() / 2 > 4e-16 * np.abs(values).max():
            return True
    return False


def fingerprint(sample: Sample) -> list[bytes]:
    """All in a sample that can change a result."""
    groups = sorted((name, sorted(members)) for name, members in sample.groups.items())
    parts = [sample.response.digest, *sorted(column.digest for column in sample.inputs)]
    parts += [column.digest if column else b"-" for column in (sample.weight, sample.replicate)]
    parts += [sample.rows.astype(np.int64).tobytes(), repr((groups, sorted(sample.left_out))).encode()]
    if (clusters := sample.clusters) is not None:
        parts += [repr((clusters.kind, clusters.inner)).encode(), clusters.labels.astype(np.int64).tobytes()]
    if (history := sample.history) is not None:
        if history not in _history_digests:
            _history_digests[history] = Column("", history.times).digest + Column("", history.values).digest
        parts.append(_history_digests[history])
    return parts
