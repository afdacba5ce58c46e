"""What can change from one project format to the next, and how it is applied."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sa_desktop.project.keys import Recipe
from sa_desktop.project.study import Run, Study

Fields = dict[str, Any]


@dataclass(frozen=True)
class Migration:
    """From one format to the next."""

    tags: Mapping[str, str] = field(default_factory=dict)  # old to new
    records: Mapping[str, Callable[[Fields], Fields]] = field(default_factory=dict)  # by new tag
    settings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by method: old name to new
    key: Callable[[Recipe], str] | None = None  # how the old format hashed a recipe, if that has changed
    outdated: Callable[[Study, Run], bool] = lambda study, run: False  # by a change that spares most results

    def record(self, tag: str, fields: Fields) -> tuple[str, Fields]:
        """One record in the next format. The records among its fields are already today's."""
        tag = self.tags.get(tag, tag)
        if tag in ("analysis", "result") and (names := self.settings.get(fields["method"])):
            fields = fields | {"settings": {names.get(old, old): v for old, v in fields["settings"].items()}}
        return tag, self.records.get(tag, dict)(fields)


def rekeyed(study: Study, migrations: list[Migration]) -> Study:
    """With today's key for each run that answers its job, so that results and commentary stay current.

    A run is recognized by hashing its recipe as its own format did, for each version of its method.
    """
    keys = {}
    for run in study.runs:
        if any(migration.outdated(study, run) for migration in migrations):
            continue
        today, former = study.recipe(run.job), dict[str, str]()
        for migration in migrations:
            former |= {
                new: former.pop(old, old) for old, new in migration.settings.get(today.method, {}).items()
            }
        hashed = next((migration.key for migration in migrations if migration.key), None)
        for version in range(1, today.version + 1):
            recipe = replace(today, version=version, settings=(run.result or today).settings)
            as_stored = replace(recipe, settings={former.get(k, k): v for k, v in recipe.settings.items()})
            keys[hashed(as_stored) if hashed else recipe.key(former)] = recipe.key()
    return replace(
        study,
        runs=tuple(replace(run, key=keys.get(run.key, run.key)) for run in study.runs),
        responses=tuple(
            replace(each, commented_on={name: keys.get(key, key) for name, key in each.commented_on.items()})
            for each in study.responses
        ),
    )
