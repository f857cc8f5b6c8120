"""Categories against categories: binning, contingency tables, chi-squared, mutual information.

Categories are codes 0, 1, ..., and information is in nats.
"""

import numpy as np
from scipy.special import gammaln, xlogy

from ..arrays import Data, Floats, Indices
from ..core.targets import MOST_CODES
from .columnwise import Scores, midranks, ratio, sort_into_runs
from .significance import log_p_chi2

MOST_CELLS = 20_000_000  # in one table; with its working arrays, about a gigabyte


def discretise(X: Floats, bins: int | None = None) -> Indices:
    """Cut each column of finite numbers into bins of about equal counts. Ties stay together.

    A column with at most `bins` distinct values keeps them as its categories. By default there
    are sqrt(n / 5) bins, from 2 to 10, which leaves about five rows for each cell of a table of
    two such columns; and up to 10 distinct values are kept, unless they hardly repeat.

    >>> discretise(np.array([[0.1, 7], [0.4, 7], [9.0, 7], [0.2, 8]]), bins=2).T.tolist()
    [[0, 1, 1, 0], [0, 0, 0, 1]]
    """
    columns, n = X.reshape(len(X), -1), len(X)
    kept = bins
    if bins is None:
        bins = int(np.clip(np.sqrt(n / 5), 2, 10))
        kept = max(bins, min(MOST_CODES, n // 2))
    order, starts = sort_into_runs(columns)
    codes: Indices = np.empty(order.size, dtype=np.intp)
    codes[order] = np.cumsum(starts, axis=1) - 1
    codes = codes.reshape(order.shape).T
    many = starts.sum(axis=1) > kept
    if many.any():
        codes[:, many] = (midranks(columns[:, many]) - 0.5) * bins / n
    return codes.reshape(X.shape)


def cross_tables(A: Indices, B: Indices) -> Indices:
    """The counts of each pair of columns, with shape (columns, categories of A, those of B)."""
    A, B = A.reshape(len(A), -1).astype(np.intp, copy=False), B.reshape(len(B), -1)
    p, height, width = max(A.shape[1], B.shape[1]), int(A.max()) + 1, int(B.max()) + 1
    if height * width > MOST_CELLS:
        raise ValueError(
            f"A table of {height:,} by {width:,} categories is too large: the limit is "
            f"{MOST_CELLS:,} cells. Drop the identifier columns, or merge rare categories."
        )
    cells = (np.arange(p) * height + A) * width + B
    return np.bincount(cells.ravel("K"), minlength=p * height * width).reshape(p, height, width)


def expected_counts(tables: Data) -> Floats:
    """Row total times column total over n: the counts that independence predicts."""
    rows, columns = tables.sum(axis=-1, keepdims=True), tables.sum(axis=-2, keepdims=True)
    return rows / rows.sum(axis=-2, keepdims=True) * columns


def chi2(A: Indices, B: Indices) -> Scores:
    """Pearson's test of independence, without a continuity correction."""
    tables = cross_tables(A, B)
    expected, df = expected_counts(tables), _df(tables)
    statistic = ratio((tables - expected) ** 2, expected).sum(axis=(1, 2))
    return {"score": statistic, "log_p": log_p_chi2(statistic, df), "df": df}


def mutual_info(A: Indices, B: Indices) -> Scores:
    """Mutual information I, what `chance` alone would give it, and the G test.

    In a well-filled table G = 2nI is chi-squared. In a sparse one its mean is far from df, so G is
    first shifted or scaled to have that mean, whichever leaves it smaller. Otherwise noise with
    many levels would look significant.
    If no level of a variable repeats, every shuffle gives the same G, and p is 1.
    """
    tables = cross_tables(A, B)
    terms = xlogy(tables, ratio(tables, expected_counts(tables)))
    score = np.maximum(terms.sum(axis=(1, 2)) / len(A), 0)
    chance, df = chance_information(tables), _df(tables)
    shifted, scaled = 2 * len(A) * (score - chance) + df, ratio(score * df, chance)
    G = np.maximum(np.minimum(shifted, scaled), 0)
    repeats = (tables.sum(axis=2).max(axis=1) > 1) & (tables.sum(axis=1).max(axis=1) > 1)
    return {"score": score, "log_p": log_p_chi2(G * repeats, df), "chance": chance}


def chance_information(tables: Indices) -> Floats:
    """The mean mutual information of each table over all shuffles of one of its two variables."""
    n, shape = tables[0].sum(), (len(tables), -1)
    rows, row_of = np.unique(tables.sum(axis=2), return_inverse=True)
    columns, column_of = np.unique(tables.sum(axis=1), return_inverse=True)
    terms = np.array([_chance_terms(rows, total, n) for total in columns])
    cells = terms[column_of.reshape(shape)[:, None, :], row_of.reshape(shape)[:, :, None]]
    return np.maximum(cells.sum(axis=(1, 2)) / n, 0)


def _chance_terms(a: Indices, b: int, n: int) -> Floats:
    """The mean of O log(O / E) for the count O of a cell with row total a and column total b."""
    mean = a / n * b
    variance = mean * (1 - a / n) * (n - b) / (n - 1)
    # O is hypergeometric. Sum over its values, unless it is large and Taylor's series suffices.
    a_, count = a[:, None], np.arange(1, min(b, a.max(), 200) + 1)
    log_chance = _log_choose(a_, count) + _log_choose(n - a_, b - count) - _log_choose(n, b)
    exact = np.sum(np.exp(log_chance) * xlogy(count, count), axis=1) - xlogy(mean, mean)
    return np.where(mean > 100, ratio(variance, 2 * mean), exact)


def _log_choose(n: Data, k: Data) -> Floats:
    """Minus infinity where k is negative or above n."""
    return gammaln(n + 1) - gammaln(np.maximum(k + 1, 0)) - gammaln(np.maximum(n - k + 1, 0))


def _df(tables: Data) -> Indices:
    """Empty rows and columns add no degrees of freedom."""
    return (tables.any(axis=2).sum(axis=1) - 1) * (tables.any(axis=1).sum(axis=1) - 1)
