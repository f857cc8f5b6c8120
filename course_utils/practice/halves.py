"""Splitting the rows into halves that share neither a row nor, if there are any, a group."""

import numpy as np

from ..arrays import Indices
from ..core import check_count
from ..core.resampling import Splits, make_splits

TIME_BLOCKS = 10


def random_halves(n: int, pairs: int, seed: int, classes: Indices | None = None) -> list[Indices]:
    """Both halves of each of `pairs` random splits of n rows, stratified if there are classes."""
    if n < 6:
        raise ValueError(f"Selecting on half of the rows needs at least 6 rows, and there are {n}.")
    seeds = np.random.default_rng(seed).integers(2**32, size=check_count("pairs", pairs, 1))
    return [half for s in seeds for half, _ in make_splits(2, n, seed=s, classes=classes)]


def block_halves(blocks: Indices, pairs: int, seed: int) -> list[Indices]:
    """Both halves of up to `pairs` different splits of the blocks, which are numbered from 0.

    A half of a single block could not be split for tuning, and is left out.

    >>> len(block_halves(np.arange(8) % 4, pairs=10, seed=0))  # four blocks split in three ways
    6
    """
    count, rng = blocks.max() + 1, np.random.default_rng(seed)
    draws = (
        rng.permutation(count) < count // 2 for _ in range(50 * check_count("pairs", pairs, 1))
    )
    sides = list(dict.fromkeys(tuple(draw == draw[0]) for draw in draws))[:pairs]
    halves = [np.array(side) == own for side in sides for own in (True, False)]
    return [np.flatnonzero(half[blocks]) for half in halves if half.sum() > 1]


def time_blocks(n: int) -> Indices:
    """Number the rows by stretches of consecutive rows."""
    return np.arange(n) * TIME_BLOCKS // n


def fold_blocks(splits: Splits, n: int) -> Indices:
    """Number the sets of rows that are always held out together, and so hold whole groups."""
    held_out = np.column_stack([np.isin(np.arange(n), test) for _, test in splits])
    return np.unique(held_out, axis=0, return_inverse=True)[1].ravel()
