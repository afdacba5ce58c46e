"""A sample with other inputs than it had."""

from collections.abc import Iterable
from dataclasses import replace

from sa_desktop.core.columns import Column
from sa_desktop.core.sample import Sample


def with_inputs(sample: Sample, inputs: Iterable[Column]) -> Sample:
    """The user's groups keep those of their members that remain."""
    sample = replace(sample, inputs=tuple(inputs))
    names = set(sample.names)
    groups = {name: tuple(m for m in members if m in names) for name, members in sample.groups.items()}
    return replace(sample, groups={name: members for name, members in groups.items() if members})
