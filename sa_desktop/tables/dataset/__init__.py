"""Imported realizations, with the role of each column. `edits` makes changed copies."""

import hashlib
from dataclasses import fields, replace
from functools import cached_property

from sa_desktop.core.clusters import Clusters
from sa_desktop.core.notices import Refusal
from sa_desktop.core.records import record
from sa_desktop.core.sample import Sample
from sa_desktop.tables.dataset import sampling
from sa_desktop.tables.dataset.parts import Role, Source
from sa_desktop.tables.dataset.realizations import Realizations

__all__ = ["Dataset", "Role", "Source"]


@record("dataset")
class Dataset(Realizations):
    """Realizations that give the sample of each response."""

    @property
    def clusters(self) -> Clusters | None:
        return self._sampler.clusters

    def sample(self, response: str, limit: float | None = None) -> Sample:
        """The usable realizations of one response, or a Refusal that says why there are none."""
        return self._sampler.described(response, limit)

    def selection(self, response: str) -> Sample:
        """The sample without its notices, which take longer."""
        return self._sampler.selection(response)

    def digest(self, response: str) -> str:
        """A hash of all that the response's sample depends on; quick after the first call."""
        if response not in self._digests:
            try:
                parts = sampling.fingerprint(replace(self.selection(response), clusters=self.clusters))
            except Refusal as refusal:
                parts = [str(refusal).encode()]
            self._digests[response] = hashlib.sha256(b"".join(parts)).hexdigest()
        return self._digests[response]

    def __getstate__(self) -> dict[str, object]:
        """The fields alone: caches need not travel to a worker, and another thread may be adding one."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def _sampler(self) -> sampling.Sampler:
        return sampling.Sampler(self)

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {}
