"""Arithmetic on all the columns of a matrix at once, shared by the criteria.

Throughout this package a variable is a column. Where two matrices are paired, either may have a
single column, which is then paired with every column of the other.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..arrays import Data, Floats, Indices

Scores: TypeAlias = dict[str, Data]  # "score", "log_p", ...: one number for each column


def ratio(top: Data, bottom: Data) -> Floats:
    """top / bottom, and 0 where bottom is 0."""
    out = np.zeros(np.broadcast(top, bottom).shape)
    return np.divide(top, bottom, out=out, where=np.not_equal(bottom, 0))


def column_dots(A: Floats, B: Floats) -> Floats:
    """The sum of products of each pair of columns."""
    return B[:, 0] @ A if B.shape[1] == 1 else np.einsum("ij,ij->j", A, B)


def column_means(X: Floats) -> Floats:
    """The mean of each column, as a matrix product, which is the fastest way to get it."""
    return np.full(len(X), 1 / len(X)) @ X


def centre(X: Floats) -> tuple[Floats, Floats]:
    """The deviations from each column's mean, and their sums of squares.

    Columns that are huge, tiny or nearly constant are rescaled, which changes no criterion.
    """
    X = X.astype(float, copy=False)
    mean = column_means(X)
    with np.errstate(over="ignore"):
        D = X - mean
        squares = column_dots(D, D)
        delicate = (squares > 1e100) | (squares < 1e-100 + 1e-6 * len(X) * mean**2)
    if delicate.any():
        part: Floats = X[:, delicate] - X[0, delicate]  # makes a constant exactly 0
        part = ratio(part, np.abs(part).max(axis=0))
        D[:, delicate] = part - column_means(part)
        squares = column_dots(D, D)
    return D, squares


def scale_free(X: Floats, statistic: Callable[[Floats, Data, Floats], Floats]) -> Floats:
    """statistic(X, means, sums of squares about them), whose size must be at most 1.

    Skipping the subtraction of the means saves a copy of X. It costs up to four digits, which
    matter only if a column is far from zero or the statistic is near 1.
    """
    X = X.astype(float, copy=False)
    with np.errstate(over="ignore", invalid="ignore"):
        mean, raw = column_means(X), column_dots(X, X)
        squares = raw - len(X) * mean**2
    if np.all((squares > 1e-4 * raw + 1e-100) & (raw < 1e100)):
        found = statistic(X, mean, squares)
        if np.abs(found).max() < 0.99:
            return found
    deviations, exact_squares = centre(X)
    return statistic(deviations, 0.0, exact_squares)


def group_sums(X: Floats, groups: Indices) -> tuple[Floats, Floats]:
    """The number of rows and the sum of X in each group 0, 1, ...; both have a row per group."""
    count = groups.max() + 1
    if groups.shape[1] == 1 and count <= min(X.shape[1], 100):
        member = np.equal(groups.T, np.arange(count)[:, None]).astype(float)
        totals = member @ X if count > 4 else (member[:, None] @ X)[:, 0]  # quicker one by one
        return member.sum(axis=1, keepdims=True), totals
    X, groups = np.broadcast_arrays(X, groups)
    p = X.shape[1]
    cells = (groups * p + np.arange(p)).ravel()
    sizes = np.bincount(cells, minlength=count * p).astype(float)
    sums: Data = np.bincount(cells, X.ravel(), count * p)
    return sizes.reshape(count, p), sums.reshape(count, p)


def midranks(X: Floats) -> Floats:
    """The ranks 1, ..., n in each column. Tied values share the mean of their ranks.

    >>> midranks(np.array([[7.0], [3.0], [7.0], [9.0]])).ravel().tolist()
    [2.5, 1.0, 2.5, 4.0]
    """
    order, starts = sort_into_runs(X)
    ranks = np.empty(order.size)
    if starts.all():
        ranks[order] = np.arange(1.0, len(X) + 1)
    else:
        first = np.flatnonzero(starts)
        lengths = np.diff(first, append=starts.size)
        ranks[order.ravel()] = np.repeat(first % len(X) + (lengths + 1) / 2, lengths)
    return ranks.reshape(order.shape).T


def sum_over_ties(X: Floats, term: Callable[[Floats], Floats]) -> Floats:
    """For each column, the sum of term(t) over its distinct values, each of which t rows have."""
    first = np.flatnonzero(sort_into_runs(X)[1])
    return np.bincount(first // len(X), term(np.diff(first, append=X.size) * 1.0)).astype(float)


def sort_into_runs(X: Floats) -> tuple[Indices, Data]:
    """For each column, as a row: the positions in X.T.ravel() that sort it, and a mask that is
    True where the sorted values begin a new run of equal values."""
    rows = np.ascontiguousarray(X.T, dtype=float)
    order = np.argsort(rows, axis=1)
    order += np.arange(0, rows.size, len(X))[:, None]
    ordered = rows.take(order)
    starts = np.ones(rows.shape, dtype=bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=starts[:, 1:])
    return order, starts
