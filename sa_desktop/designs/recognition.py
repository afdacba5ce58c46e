"""Whether realizations are a design, from their values alone.

All designs but FAST are known by which cells repeat, and FAST by ranks, so rounding does no harm.
"""

import re
from collections.abc import Callable, Iterator

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, percentile_ranks
from sa_desktop.core.sample import Sample
from sa_desktop.designs.layouts import Blocks, Curves, Design, Factors, Moves

SPARE = 20  # inputs of the plan that the analysis may lack


def recognize(sample: Sample) -> Design | None:
    """Looks at every row, failed or not, in the order of the ids and then in that of the file."""
    if len(sample.inputs) < 2:
        return None
    x = np.array([column.values for column in sample.inputs]).T
    known = np.isfinite(x).all(axis=1)
    categorical = np.array([bool(column.levels) for column in sample.inputs])
    for order in _orders(sample.ids, len(x)):
        order = np.where((order >= 0) & known[order], order, -1)
        if design := _repeating(x, order) or _fast(x, order, categorical):
            return design
    return _star(x, np.flatnonzero(known))


def _orders(ids: tuple[str, ...], rows: int) -> Iterator[Ints]:
    """The row at each place of the plan, or -1 where a run is missing."""
    found = [re.search(r"(\d{1,15})(?:\.0*)?\D*$", name) for name in ids]
    numbers = np.array([int(match[1]) for match in found if match], np.int64)
    if len(np.unique(numbers)) == rows:
        for first in dict.fromkeys((min(numbers.min(), 1), 0, numbers.min())):
            if numbers.max() - first < 2 * rows:
                order = np.full(numbers.max() - first + 1, -1)
                order[numbers - first] = np.arange(rows)
                yield order
                if order.min() >= 0:
                    break
        else:
            yield np.argsort(numbers)
        if (np.diff(numbers) == 1).all():
            return
    yield np.arange(rows)


def _repeating(x: Floats, order: Ints) -> Design | None:
    present, inputs = order[order >= 0], x.shape[1]
    early = x[present[: max(50, 20_000 // inputs)]]
    if len(present) < 4 or (early[1:] == early[:-1]).mean() < 0.1:
        return None
    trials: list[tuple[Callable[[Floats, Ints, int], Design | None], int]] = [
        (_sobol, inputs + 2),
        (_sobol, 2 * inputs + 2),
        (_morris, inputs + 1),
        (_radial, inputs + 1),
        # The plan may have had groups, or more inputs.
        *((_sobol, length) for length in range(4, 2 * (inputs + SPARE) + 3)),
        *((_morris, length) for length in range(inputs + SPARE + 1, 2, -1)),
        *((_radial, length) for length in range(inputs + 2, inputs + SPARE + 2)),
        (_pairs, 2),
    ]
    for test, length in trials:
        planned = -(-len(order) // length)
        blocks = order[: len(order) // length * length].reshape(-1, length)
        whole = blocks[blocks.min(axis=1) >= 0]
        if len(whole) >= max(2, planned / 10) and (design := test(x, whole, planned)):
            return design
    return _with_rows_deleted(x, present)


def _with_rows_deleted(x: Floats, rows: Ints) -> Design | None:
    """Finds the whole blocks among rows from which failed runs were taken without a trace."""
    inputs = x.shape[1]
    starts = np.flatnonzero((x[rows[1:]] != x[rows[:-1]]).sum(axis=1) == 1)
    for test, fits, length in (
        (_sobol, _is_block, 2 * inputs + 2),
        (_sobol, _is_block, inputs + 2),
        (_morris, _is_path, inputs + 1),
    ):
        whole, free = [], 0
        for start in starts[starts <= len(rows) - length]:
            if start >= free and fits(x, rows[start : start + length]):
                whole.append(rows[start : start + length])
                free = start + length
        planned = -(-len(rows) // length)
        if len(whole) >= max(4, 0.6 * planned) and (design := test(x, np.array(whole), planned)):
            return design
    return None


def _is_block(x: Floats, rows: Ints) -> bool:
    a, b = x[rows[0]], x[rows[-1]]
    return (a != b).mean() > 0.5 and all(((x[row] == a) | (x[row] == b)).all() for row in rows[1:-1])


def _is_path(x: Floats, rows: Ints) -> bool:
    changed = x[rows[1:]] != x[rows[:-1]]
    return bool((changed.sum(axis=0) == 1).all() and (changed.sum(axis=1) == 1).all())


def _sobol(x: Floats, rows: Ints, planned: int) -> Blocks | None:
    a, b = x[rows[:, 0]], x[rows[:, -1]]
    from_b = []
    for place in rows.T[1:-1]:
        mixed = x[place]
        from_b.append(~(mixed == a).all(axis=0))
        if not (mixed == b).all(axis=0)[from_b[-1]].all():
            return None
    masks, half = np.array(from_b), len(from_b) // 2
    pairs = len(masks) == 2 * half >= 4 and bool((masks[:half] != masks[half:]).all())
    masks = masks[:half] if pairs else masks
    moving = np.flatnonzero(masks.any(axis=1))
    if (masks.sum(axis=0) != 1).any() or len(moving) < 2 or (np.ptp(a, axis=0) == 0).mean() > 0.3:
        return None
    places = np.r_[0, moving + 1, (moving + half + 1)[: pairs * len(moving)], -1]
    return Blocks(_factors(masks[moving]), rows[:, places], pairs, planned)


def _morris(x: Floats, rows: Ints, planned: int) -> Moves | None:
    if ((x[rows[0, 1:6]] != x[rows[0, :-1][:5]]).sum(axis=0) > 1).any():
        return None
    by_input = x.T.take(rows, axis=1)
    changed = by_input[..., 1:] != by_input[..., :-1]
    moves = changed.any(axis=2)
    if np.count_nonzero(changed) > moves.sum():
        return None
    timing, together = np.unique(np.where(moves, changed.argmax(axis=2), -1), axis=0, return_inverse=True)
    in_turn = np.sort(timing, axis=0)
    shared = (in_turn[1:] == in_turn[:-1]) & (in_turn[1:] >= 0)
    if len(timing) < 2 or shared.any() or (timing >= 0).mean() < 0.6 or not (timing >= 0).any(axis=1).all():
        return None
    if len(timing) < x.shape[1] and len(rows) < 4:  # too few paths to tell a group from a coincidence
        return None
    factor, block = np.indices(timing.shape).reshape(2, -1)
    step = timing.ravel()  # a discrete input may stay as it is, which is a step from a row to itself
    start, end = rows[block, np.maximum(step, 0)], rows[block, step + 1]
    return Moves(
        "morris",
        _factors(together.ravel() == np.arange(len(timing))[:, None]),
        start,
        end,
        factor,
        block,
        planned,
    )


def _radial(x: Floats, rows: Ints, planned: int) -> Moves | None:
    base, inputs = x[rows[:, 0]], x.shape[1]
    places = np.zeros(inputs, int)
    for place in range(1, rows.shape[1]):
        moved = np.flatnonzero((x[rows[:, place]] != base).any(axis=0))
        if len(moved) > 1 or places[moved].any():
            return None
        places[moved] = place
    if not places.all() or not np.ptp(base, axis=0).any():
        return None
    block, factor = np.indices((len(rows), inputs)).reshape(2, -1)
    return Moves(
        "derivative", _singly(inputs), rows[block, 0], rows[block, places[factor]], factor, block, planned
    )


def _pairs(x: Floats, rows: Ints, planned: int) -> Moves | None:
    changed = x[rows[:, 0]] != x[rows[:, 1]]
    if (changed.sum(axis=1) != 1).any() or not changed.any(axis=0).all():
        return None
    return Moves(
        "pairs",
        _singly(x.shape[1]),
        rows[:, 0],
        rows[:, 1],
        changed.argmax(axis=1),
        np.arange(len(rows)),
        planned,
    )


def _star(x: Floats, rows: Ints) -> Moves | None:
    """A base point, and rows that each differ from it in one input, in any order."""
    if len(rows) < 3 or (x[rows[:50]] != x[rows[0]]).sum(axis=1).max() > 2:
        return None
    x = x[rows]
    base = np.array(
        [(found := np.unique(column, return_counts=True))[0][found[1].argmax()] for column in x.T]
    )
    changed = x != base
    changes = changed.sum(axis=1)
    if (
        changes.max() > 1
        or changes.min() > 0
        or len(np.unique(x[changes == 1], axis=0)) < 0.75 * changes.sum()
    ):
        return None
    ends = np.flatnonzero(changes)
    start = np.full(len(ends), rows[changes.argmin()])
    return Moves(
        "oat",
        _singly(x.shape[1]),
        start,
        rows[ends],
        changed[ends].argmax(axis=1),
        np.arange(len(ends)),
        len(ends),
    )


def _fast(x: Floats, order: Ints, categorical: Flags) -> Curves | None:
    inputs = x.shape[1]
    for count in range(inputs, inputs + SPARE + 1):
        length, over = divmod(len(order), count)
        if over or length < 37 or order.min() < 0:
            continue
        curves, harmonics = {}, set()
        for idle, rows in enumerate(order.reshape(count, length)):
            if (found := _driver(x[rows], categorical)) is not None:
                curves[found[0]] = rows
                harmonics.add(found[1])
            if idle + 1 - len(curves) > count - inputs:
                break
        if len(curves) == inputs and len(harmonics - {0}) == 1:
            return Curves(_singly(inputs), np.array([curves[j] for j in range(inputs)]), max(harmonics))
    return None


def _driver(x: Floats, categorical: Flags) -> tuple[int, int] | None:
    """The one input that swings fast along a search curve, and the harmonics that there is room for."""
    length = len(x)
    order = np.argsort(x, axis=0)
    steps = np.diff(np.take_along_axis(x, order, 0), axis=0) > 0
    smooth = ~categorical & (steps.sum(axis=0) > 6)
    ranks = np.empty(x.shape)
    np.put_along_axis(ranks, order, np.arange(length)[:, None], 0)
    for j in np.flatnonzero(~smooth):
        ranks[:, j] = percentile_ranks(x[:, j])
    power = np.abs(np.fft.rfft(ranks, axis=0)[1:]) ** 2
    power /= np.maximum(power.sum(axis=0), 1e-300)
    peaks = power.argmax(axis=0) + 1
    if (
        power.max(axis=0) < np.where(smooth, 0.75, 0 if smooth.any() else 20 / length) * steps.any(axis=0)
    ).any():
        return None
    driver = int(np.argmax(np.where(steps.any(axis=0), peaks, 0)))
    frequency = int(peaks[driver])
    harmonics = (length - 1) // (2 * frequency)
    if not smooth[driver] and (harmonics < 4 or (length - 1) // (2 * harmonics) != frequency):
        return driver, 0  # levels in no order can peak at a harmonic
    slow = np.delete(np.where(smooth, peaks, 0), driver).max()
    fits = (
        harmonics >= 2
        and (length - 1) // (2 * harmonics) == frequency
        and slow <= frequency // (2 * harmonics)
    )
    return (driver, harmonics) if fits else None


def _factors(masks: Flags) -> Factors:
    return tuple(tuple(np.flatnonzero(mask).tolist()) for mask in masks)


def _singly(inputs: int) -> Factors:
    return tuple((j,) for j in range(inputs))
