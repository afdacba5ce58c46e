"""A finding about the data, with the ways of settling it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.parts import Role
from sa_desktop.tables.dataset.sampling import is_routine

IMPORT = "Import"
MOST = 8  # findings of one kind; a further one stands for the rest


@dataclass(frozen=True)
class Fix:
    text: str
    apply: Callable[[Dataset], Dataset]


@dataclass(frozen=True)
class Check:
    topic: str
    notice: Notice
    fixes: tuple[Fix, ...] = ()

    @property
    def is_routine(self) -> bool:
        return self.topic == IMPORT and is_routine(self.notice)


def role_fix(text: str, names: list[str], role: Role) -> Fix:
    return Fix(text, partial(edits.with_roles, roles=dict.fromkeys(names, role)))


def code_fix(code: str, fails: bool, text: str) -> Fix:
    return Fix(text, partial(edits.with_code, code=code, fails=fails))
