"""Splitting rows into folds, for every kind of cross-validation in the package."""

from collections.abc import Sized
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from . import check_count

Split: TypeAlias = tuple[Indices, Indices]  # the training rows and the held-out rows


def make_splits(
    folds: Any, n: int, *, seed: int = 0, classes: Indices | None = None
) -> list[Split]:
    """The training and held-out rows of each fold.

    `folds` is a number of folds (shuffled by `seed`, and stratified if `classes` is given),
    "loo" for leave-one-out, a fold label for each row, a scikit-learn splitter, or a list of
    (training rows, held-out rows).

    >>> [held_out.tolist() for _, held_out in make_splits(["a", "b", "a", "b"], 4)]
    [[0, 2], [1, 3]]
    """
    if isinstance(folds, str):
        if folds != "loo":
            raise ValueError(f"folds must be a number, 'loo', labels or a splitter, not {folds!r}.")
        return _splits_from_labels(np.arange(n), n)
    if hasattr(folds, "split"):
        return _checked(_ask_splitter(folds, n, classes), n)
    if not np.iterable(folds):
        return _splits_from_labels(_deal(check_count("folds", folds, 2), n, seed, classes), n)
    items = list(folds)
    if items and np.iterable(items[0]) and not isinstance(items[0], str):
        return _checked(items, n)
    return _splits_from_labels(items, n)


def restrict_folds(folds: Any, train: Indices, n: int) -> Any:
    """Folds that were given for all n rows, as folds of the rows `train`."""
    if hasattr(folds, "split") or not np.iterable(folds):  # text has a `split` too
        return folds
    position = np.full(n, -1)
    position[train] = np.arange(len(train))
    pairs = [[position[r][position[r] >= 0] for r in split] for split in make_splits(folds, n)]
    pairs = [pair for pair in pairs if all(map(len, pair))]
    if len(pairs) < 2:
        raise ValueError(
            "Inside an outer fold, fewer than two of the given folds remain. "
            "Use more folds, or give inner_folds as a number or a splitter."
        )
    return pairs


def mean_and_se(errors: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Pool errors that have the folds on their last axis. A fold's weight is usually its rows.

    The standard error is the folds' standard deviation over sqrt(K).
    """
    mean = np.sum(errors * weights, axis=-1) / weights.sum()
    spread = np.sum((errors - mean[..., None]) ** 2 * weights, axis=-1) / weights.sum()
    return mean, np.sqrt(spread / (len(weights) - 1))


def _deal(count: int, n: int, seed: int, classes: Indices | None) -> Indices:
    """Deal shuffled rows to the folds like cards, one class after another."""
    if count > n:
        raise ValueError(f"{count} folds need at least {count} rows, but there are {n}.")
    order = np.random.default_rng(seed).permutation(n)
    if classes is not None:
        order = order[np.argsort(classes[order], kind="stable")]
    labels = np.empty(n, dtype=int)
    labels[order] = np.arange(n) % count
    return labels


def _ask_splitter(splitter: Any, n: int, classes: Indices | None) -> list[Any]:
    if isinstance(splitter, type):
        raise ValueError(f"folds needs a splitter with its options, as in {splitter.__name__}(5).")
    try:
        return list(splitter.split(np.zeros((n, 1)), classes))
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{type(splitter).__name__} could not split the rows: {error} If it needs groups or "
            "classes, pass list(splitter.split(X, y, groups)) as folds, or the group labels."
        ) from error


def _splits_from_labels(labels: Any, n: int) -> list[Split]:
    if len(labels) != n:
        raise ValueError(f"folds has {len(labels)} labels, but X has {n} rows.")
    codes, distinct = pd.factorize(pd.Series(labels), sort=True)
    if (codes < 0).any():
        raise ValueError(f"The fold label is missing in {(codes < 0).sum()} rows.")
    if len(distinct) < 2:
        raise ValueError("Cross-validation needs at least two different fold labels.")
    return [(np.flatnonzero(codes != k), np.flatnonzero(codes == k)) for k in range(len(distinct))]


def _checked(pairs: list[Any], n: int) -> list[Split]:
    if len(pairs) < 2 or any(not isinstance(pair, Sized) or len(pair) != 2 for pair in pairs):
        raise ValueError("folds must give at least two pairs of (training rows, held-out rows).")
    splits = [(_positions(train, n), _positions(test, n)) for train, test in pairs]
    for train, test in splits:
        if len(train) == 0 or len(test) == 0 or np.isin(test, train).any():
            raise ValueError("Each fold needs training rows and held-out rows, none in both.")
    return splits


def _positions(rows: Any, n: int) -> Indices:
    if np.ndim(rows) == 1:
        with suppress(IndexError):
            return np.arange(n)[np.asarray(rows)]
    raise ValueError(f"Each fold must list row positions from 0 to {n - 1}.")
