"""The scenarios of an assessment are data sets of one study."""

from sa_desktop.project.study import Study
from sa_desktop.tables.dataset import Dataset


def family(study: Study, dataset: Dataset) -> tuple[Dataset, ...]:
    """The scenarios of this data set's assessment, in order; the data set alone if it has none."""
    if not dataset.assessment:
        return (dataset,)
    return tuple(other for other in study.datasets if other.assessment == dataset.assessment)
