"""The scenarios of one assessment share their settings."""

from collections.abc import Sequence
from dataclasses import replace

from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.following import following
from sa_desktop.tables.scenarios.samples import MISMATCH, mismatches


def family(datasets: Sequence[Dataset], dataset: Dataset) -> tuple[Dataset, ...]:
    """The scenarios of this data set's assessment, in order; the data set alone if it has none."""
    if not dataset.assessment:
        return (dataset,)
    return tuple(other for other in datasets if other.assessment == dataset.assessment)


def sharing(datasets: Sequence[Dataset], dataset: Dataset, name: str) -> list[Dataset]:
    """The other scenarios that have this result in the same unit, and so share its limit."""
    others = (each for each in family(datasets, dataset) if each is not dataset and name in dataset.roles)
    return [
        each for each in others if name in each.roles and each.column(name).unit == dataset.column(name).unit
    ]


def updated(datasets: Sequence[Dataset], new: Dataset) -> tuple[Dataset, ...]:
    """With `new` in the place of its namesake, and what was changed in it changed in its scenarios too."""
    old = next((each for each in datasets if each.name == new.name), new)
    others = family(datasets, new) if old.assessment == new.assessment else ()
    changed = [
        new if each is old else following(each, new, old) if each in others else each for each in datasets
    ]
    same = (old.roles, old.assessment) == (new.roles, new.assessment) and old.sources is new.sources
    return tuple(changed) if same else checked(changed)


def checked(datasets: Sequence[Dataset]) -> tuple[Dataset, ...]:
    """Each scenario with a notice of each way in which it does not match the first of its assessment."""

    def noted(dataset: Dataset) -> Dataset:
        first = family(datasets, dataset)[0]
        found = [] if first is dataset else mismatches(first, dataset)
        if list(map(str, found)) == [str(notice) for notice in dataset.notices if notice.code == MISMATCH]:
            return dataset
        return replace(dataset, notices=(*(n for n in dataset.notices if n.code != MISMATCH), *found))

    return tuple(map(noted, datasets))


def relative(datasets: Sequence[Dataset], new: Dataset) -> Dataset | None:
    """The latest data set of the same model: each has most of the other's inputs, and they share a result.

    A file that is imported again is meant to be treated differently, so it has none.
    """
    if any(_tables(old) == _tables(new) for old in datasets if old.sources):
        return None
    for old in reversed(datasets):
        shared = len(set(old.inputs) & set(new.roles))
        if 2 * shared > max(len(old.inputs), len(new.inputs)) and set(old.responses) & set(new.roles):
            return old
    return None


def _tables(dataset: Dataset) -> set[tuple[str, str]]:
    return {(source.sha256, source.sheet) for source in dataset.sources}
