"""Splitting the rows into halves that share neither a row nor, if there are any, a group."""

import numpy as np

from ..arrays import Indices
from ..core import Splits, check_count, generator, make_splits

TIME_BLOCKS = 10


def halves_like(splits: Splits, pairs: int) -> tuple[list[Indices], list[str]]:
    """Pairs of halves that keep together what the folds keep together, and a note on how."""
    n, pairs, listed = splits.n, check_count("pairs", pairs, 1), splits.recipe is None
    in_stretches = not isinstance(splits.recipe, int) and all(
        np.ptp(t) < len(t) for t in splits.held_out
    )
    if splits.groups is not None:
        blocks, made_of = splits.groups, "whole groups"
    elif listed and not splits.in_time_order:
        held_out = np.column_stack([np.isin(np.arange(n), test) for test in splits.held_out])
        blocks = np.unique(held_out, axis=0, return_inverse=True)[1].ravel()
        made_of = "whole folds, so no group is divided"
    elif in_stretches or splits.in_time_order:
        blocks = np.arange(n) * TIME_BLOCKS // n
        made_of = f"{TIME_BLOCKS // 2} stretches of consecutive rows"
    else:
        return random_halves(n, pairs, splits.seed, splits.classes), []
    if blocks.max() < 2:
        raise ValueError("Halves that keep groups whole need at least three groups.")
    if blocks.max() == 2:
        made_of += ". Of only three it has two, so the halves overlap and agree too well"
    return _block_halves(blocks, pairs, splits.seed), [f"Each half is made of {made_of}."]


def random_halves(n: int, pairs: int, seed: int, classes: Indices | None = None) -> list[Indices]:
    """Both halves of each of `pairs` random splits of n rows, stratified if there are classes."""
    if n < 6:
        raise ValueError(f"Selecting on half of the rows needs at least 6 rows, and there are {n}.")
    seeds = generator(seed).integers(2**32, size=pairs)
    return [half for s in seeds for half, _ in make_splits(2, n, seed=s, classes=classes)]


def _block_halves(blocks: Indices, pairs: int, seed: int) -> list[Indices]:
    """Both halves of up to `pairs` different splits of the blocks, which are numbered from 0.

    A half of a single block could not be split for tuning, and is left out.
    """
    count, rng, sides = blocks.max() + 1, generator(seed), {}
    for _ in range(50 * pairs):
        draw = rng.permutation(count) < count // 2
        sides[(draw == draw[0]).tobytes()] = draw == draw[0]
        if len(sides) == pairs:
            break
    halves = [half for side in sides.values() for half in (side, ~side)]
    return [np.flatnonzero(half[blocks]) for half in halves if half.sum() > 1]
