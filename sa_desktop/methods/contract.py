"""What every method declares."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sa_desktop.answers.trials import Trial
from sa_desktop.blocks.document import Block, Section
from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.views.display import Display


@dataclass(frozen=True)
class Method:
    """A method's module holds one of these, named METHOD."""

    title: str
    summary: str  # one line on what it is for
    settings: type[Any]  # a frozen dataclass whose fields are declared with `setting`
    run: Callable[[Sample, Any, int, Progress], Findings]  # sample, settings, seed, progress
    sections: Callable[[Result, Display], tuple[Section, ...]]  # a result, for screen and paper
    definition: Callable[[Result], tuple[Block, ...]]  # the method as it was run, with its equations
    known_answers: Callable[[], Iterable[Trial]]  # for every kind of number that it gives
    references: tuple[str, ...] = ()
    statistics: Mapping[str, Statistic] = field(default_factory=dict)  # beyond those in `views.glossary`
    traits: Traits = field(default_factory=Traits)
    json: Callable[[Result], dict[str, Any]] = lambda result: {}  # what it finds beside its ranking
    takes_weights: bool = False
    version: int = 1  # raised when the numbers change, which puts stored results out of date
