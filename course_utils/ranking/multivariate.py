"""Filters that judge each input in the company of the others: mRMR and ReliefF."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ..arrays import Data, Floats, Indices, Mask
from ..core import Target, as_table, check_count, check_numbers, generator, listing, nominal_columns
from ..core.columns import as_numbers
from ..progress import progress
from .blocks import BLOCK, MOST_CLASSES, pieces, rankable_target
from .columnwise import ratio
from .information import discretise, mutual_info

MOST_MRMR_WORK = 3e10  # cells counted; a few minutes
MOST_RELIEFF_WORK = 3e11  # differences taken; a few minutes
TIE = 1e-9  # scores and distances closer than this differ only by rounding


def mrmr(
    X: Data, y: Data, size: int | None = None, *, bins: int | None = None, target: str = "auto"
) -> pd.DataFrame:
    """Choose `size` columns (by default up to 10) for minimum redundancy and maximum relevance.

    Each step adds the column x with the largest score = relevance - redundancy, which is

        I(x; y) - the mean of I(x; s) over the columns s already chosen.

    The table lists them in that order. I is mutual information in nats, less what chance alone
    would give, so that many categories are no advantage. `bins` and `target` are as in
    `rank_features`. Constant columns come last. Columns that help only as a pair are not found.

    >>> a, b = np.tile([0, 0, 1, 1], 25), np.tile([0, 1, 0, 1], 25)
    >>> mrmr(pd.DataFrame({"a": a, "copy": a, "b": b}), 2 * a + b, size=2).index.tolist()
    ['a', 'b']
    """
    values, names, nominal, outcome = _read(X, y, target)
    n, p = values.shape
    size = min(p, 10) if size is None else check_count("size", size, 1, p)
    bins = None if bins is None else check_count("bins", bins, 2, MOST_CLASSES)
    if size * p * (n + 1000) > MOST_MRMR_WORK:
        raise ValueError(
            f"Choosing {size:,} of {p:,} columns would take too long. For this table the limit is "
            f"size={int(MOST_MRMR_WORK / p / (n + 1000)):,}. Or screen it with rank_features first."
        )
    codes = _categories(values, names, nominal, bins)
    classes = discretise(outcome.values, bins) if outcome.classes is None else outcome.values

    relevance, total = _beyond_chance(codes, classes), np.zeros(p)
    barred = np.where(np.ptp(values, axis=0) > 0, 0, 1e6)
    chosen: dict[int, tuple[float, float, float]] = {}
    for k in progress(range(size), "mRMR"):
        redundancy = total / max(k, 1)
        score = relevance - redundancy
        j = int(np.argmax(score - barred >= np.max(score - barred) - TIE))  # the first of the best
        chosen[j], barred[j] = (score[j], relevance[j], redundancy[j]), np.inf
        if k + 1 < size:
            total += _beyond_chance(codes, codes[:, j])
    columns = ["score", "relevance", "redundancy"]
    return pd.DataFrame(list(chosen.values()), names[list(chosen)], columns)


def relieff(
    X: Data, y: Data, *, neighbours: int = 10, rows: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """Score each column by how it tells a row from its neighbours in other classes. Best first.

    A row's hits are its nearest `neighbours` in its own class, and its misses those in each other
    class, weighted by that class's size. A column's score, from -1 to 1, is the mean over rows of

        its mean difference from the misses - its mean difference from the hits.

    A difference is |a - b| over the column's range, or 0 or 1 for categories, and the distance of
    two rows is the sum of their differences. Rows tied for the last place share it. The time
    grows as n^2 p; `rows` takes the mean over that many random rows only. Constant columns come
    last. Copies of a column get equal scores, so none of them is weeded out.

    >>> X = [[0, 0, 5], [0, 1, 5], [1, 0, 5], [1, 1, 5]] * 2
    >>> relieff(X, [0, 1, 1, 0] * 2, neighbours=1)["score"].to_dict()
    {'x0': 0.5, 'x1': 0.5, 'x2': 0.0}
    """
    values, names, nominal, outcome = _read(X, y, "auto")
    classes, (n, p) = _repeated_classes(outcome), values.shape
    neighbours = check_count("neighbours", neighbours, 1)
    rows = n if rows is None else check_count("rows", rows, 1, n)
    if rows * n * (p + 30) > MOST_RELIEFF_WORK:
        raise ValueError(
            f"Finding the neighbours of {rows:,} rows would take too long. For this table the "
            f"limit is rows={int(MOST_RELIEFF_WORK / n / (p + 30)):,}; rows=1000 is often enough."
        )
    span = np.ptp(values, axis=0)
    # Numbers run from 0 to 1, and codes are at least 1 apart, so min(|a - b|, 1) serves for both.
    U = np.where(nominal, values, ratio(values - values.min(axis=0), span))
    score, visited = np.zeros(p), generator(seed).permutation(n)[:rows]
    sizes, numbers, codes = np.bincount(classes), U[:, ~nominal].copy(order="C"), U[:, nominal]
    with progress(None, "ReliefF", total=rows * len(sizes)) as bar:
        for c, size in enumerate(sizes):
            members = np.flatnonzero(classes == c)
            their_numbers, their_codes = numbers[members], codes[members]
            factor = np.where(classes == c, -1, size / (n - sizes[classes]))  # hits count against
            for some in pieces(visited, 4 * BLOCK // max(size, size * p // 100)):
                distance = cdist(numbers[some], their_numbers, "cityblock")
                if nominal.any():
                    distance += cdist(codes[some], their_codes, "hamming") * nominal.sum()
                own = np.intersect1d(some, members, assume_unique=True, return_indices=True)[1:]
                distance[own] = np.inf  # a row is not its own neighbour
                i, j, share = _nearest(distance, min(neighbours, size))
                for k in pieces(np.arange(len(i)), BLOCK // p):
                    row, other = some[i[k]], members[j[k]]
                    differences = np.minimum(np.abs(U[row] - U[other]), 1)
                    score += (factor[row] * share[k]) @ differences / rows
                bar.update(len(some))
    order = np.lexsort([-np.round(score / TIE), span == 0])
    return pd.DataFrame({"score": score[order]}, names[order])


def _read(X: Data, y: Data, target: str) -> tuple[Floats, pd.Index, Mask, Target]:
    """X as numbers, with codes in the nominal columns; its names; which are nominal; and y."""
    table, outcome = as_table(X), rankable_target(y, X, target, gaps=False)
    nominal = nominal_columns(table)
    table = table.copy(deep=False)
    for name in table.columns[nominal]:
        table[name] = as_numbers(table[name])
    return check_numbers(table)[0], table.columns.rename("feature"), nominal, outcome


def _categories(values: Floats, names: pd.Index, nominal: Mask, bins: int | None) -> Indices:
    codes = np.empty(values.shape, dtype=np.int16, order="F")
    if (too_many := nominal & (values.max(axis=0) >= MOST_CLASSES)).any():
        raise ValueError(
            f"There are over {MOST_CLASSES} categories in {listing(names[too_many])}. "
            "Drop identifiers, and merge rare categories."
        )
    codes[:, nominal] = values[:, nominal]
    for columns in pieces(np.flatnonzero(~nominal), BLOCK // len(values)):
        codes[:, columns] = discretise(values[:, columns], bins)
    return codes


def _beyond_chance(codes: Indices, other: Indices) -> Floats:
    """The mutual information of each column with `other`, less its mean over all shuffles."""
    found, levels = np.empty(codes.shape[1]), codes.max(axis=0).astype(int) + 1
    for count in np.unique(levels):  # so that one large table does not make all of them large
        cost = max(len(codes), count * (int(other.max()) + 1))
        for columns in pieces(np.flatnonzero(levels == count), BLOCK // cost):
            information = mutual_info(codes[:, columns], other)
            found[columns] = information["score"] - information["chance"]
    return found


def _repeated_classes(outcome: Target) -> Indices:
    if outcome.classes is None:
        raise ValueError(
            "ReliefF needs classes in y. Cut numbers into classes with pd.qcut(y, 3), mark codes "
            "with y.astype('category'), or use mrmr."
        )
    if (alone := np.bincount(outcome.values) < 2).any():
        raise ValueError(
            f"There is only one row in the classes {listing(outcome.classes[alone])}, and ReliefF "
            "needs a neighbour of the same class. Drop those rows, or merge classes."
        )
    return outcome.values


def _nearest(distance: Floats, k: int) -> tuple[Indices, Indices, Floats]:
    """The k nearest j of each row i, with equal shares of 1. Those tied for last split the rest."""
    last = np.partition(distance, k - 1, axis=1)[:, k - 1]
    reach = np.minimum(last + TIE, np.finfo(float).max)
    i, j = np.divmod(np.flatnonzero(distance <= reach[:, None]), distance.shape[1])
    inside = distance[i, j] < last[i] - TIE
    left = ratio(k - np.bincount(i, inside), np.bincount(i, ~inside))
    places = np.where(inside, 1, left[i])
    return i, j, places / np.bincount(i, places)[i]
