"""The scenarios of an assessment are data sets of one study."""

from collections.abc import Sequence
from dataclasses import replace

from sa_desktop.project.study import Study
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.scenarios import families
from sa_desktop.tables.scenarios.levels import split
from sa_desktop.tables.wording import free_name


def family(study: Study, dataset: Dataset) -> tuple[Dataset, ...]:
    """The scenarios of this data set's assessment, in order; the data set alone if it has none."""
    return families.family(study.datasets, dataset)


def added(study: Study, datasets: Sequence[Dataset]) -> Study:
    """With the data sets of one import, last. They join the assessment of the same model, if there is one.

    Their responses take the limits of their namesakes in the same unit.
    """
    earlier, taken = study.datasets, {old.assessment for old in study.datasets}
    relative = families.relative(earlier, datasets[0])
    new = [part for dataset in datasets for part in split(dataset)]
    assessment = new[0].assessment and free_name(new[0].assessment, taken)
    if relative:
        assessment = relative.assessment or free_name(relative.name, taken)
        joined = replace(relative, assessment=assessment, scenario=relative.scenario or relative.name)
        study = replace(study, datasets=tuple(joined if old is relative else old for old in earlier))
    for dataset in new:
        name = free_name(dataset.name, {old.name for old in study.datasets}, "{} {}")
        dataset = replace(dataset, name=name, assessment=assessment, scenario=assessment and name)
        study = _with_limits(replace(study, datasets=(*study.datasets, dataset)), dataset, earlier)
    return replace(study, datasets=families.checked(study.datasets))


def updated(study: Study, dataset: Dataset) -> Study:
    """As `Study.update`; and where a column has been given the role of scenario, its levels take over."""
    study = study.update(dataset)
    for whole in family(study, study.dataset(dataset.name)):
        if len(parts := split(whole)) > 1:
            for part in parts:
                part = replace(part, name=free_name(part.name, {old.name for old in study.datasets}, "{} {}"))
                study = _with_limits(replace(study, datasets=(*study.datasets, part)), part, [whole])
            study = study.remove(whole)
            study = replace(study, datasets=families.checked(study.datasets))
    return study


def _with_limits(study: Study, new: Dataset, earlier: Sequence[Dataset]) -> Study:
    said = {
        name: replace(study.response(old.name, name), dataset=new.name, commentary="", commented_on={})
        for old in sorted(earlier, key=lambda old: old.assessment == new.assessment)
        for name in new.responses
        if name in old.responses and old.column(name).unit == new.column(name).unit
    }
    return replace(study, responses=(*study.responses, *said.values()))
