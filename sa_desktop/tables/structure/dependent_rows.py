"""Realizations that are not independent of each other, found from the inputs alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.core.sample import Sample
from sa_desktop.designs.recognition import recognize
from sa_desktop.tables.structure import chains, shared_values
from sa_desktop.tables.wording import quoted


def clusters_of(inputs: Sequence[Column], rows: Ints, ids: tuple[str, ...] = ()) -> Clusters | None:
    """The structure among `rows`, in which every input is finite. Each other row is a set of its own."""
    if not inputs or len(rows) < 2 * shared_values.FEWEST_SETS:
        return None
    x = np.array([column.values[rows] for column in inputs])
    blocks = shared_values.blocks(x)
    found = chains.in_order(x) or chains.shuffled(x, blocks) or blocks
    if found is None or recognize(Sample(tuple(inputs), inputs[0], rows, ids)):
        return None

    def of_all_rows(labels: Ints) -> Ints:
        every = np.arange(len(inputs[0].values)) + len(rows)
        every[rows] = labels
        return np.unique(every, return_inverse=True)[1]

    inner = tuple(column.name for column, held in zip(inputs, found.held, strict=True) if not held)
    clusters = Clusters(found.kind, of_all_rows(found.labels), inner)
    if found.crossing is None:
        return clusters
    crossed = tuple(column.name for column in compress(inputs, found.crossing.held))
    return replace(clusters, crossing=of_all_rows(found.crossing.labels), crossed=crossed)


def clusters_notice(clusters: Clusters, names: Sequence[str], rows: Ints) -> Notice:
    sets, inner = len(np.unique(clusters.labels[rows])), set(clusters.inner)
    outer = quoted([name for name in names if name not in inner], 4)
    found = {
        "repeats": f"they are repeated runs of {sets:,} independent sets of input values",
        "nested": f"they form {sets:,} independent sets, within which values of {outer} are repeated",
        "chain": f"the values of {outer} follow a Markov chain, "
        f"which is divided into {sets:,} nearly independent stretches",
    }[clusters.kind]
    if clusters.crossing is not None:
        others = len(np.unique(clusters.crossing[rows]))
        found = (
            f"they combine {sets:,} runs of one loop with {others:,} of another, and repeat values of {outer}"
        )
    text = f"The {len(rows):,} realizations are not independent: {found}."
    return Notice("dependent-rows", f"{text} Held-out R² and the intervals allow for this.")
