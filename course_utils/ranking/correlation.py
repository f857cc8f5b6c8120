"""Numbers against numbers: Pearson's, Spearman's and Kendall's correlations."""

import numpy as np
from scipy.stats import kendalltau

from ..arrays import Data, Floats
from .columnwise import Scores, centre, column_dots, midranks, ratio, scale_free, sum_over_ties
from .significance import clean_share, log_p_chi2, log_p_f

_MOST_ROWS_PAIRED = 1000


def pearson(X: Floats, Y: Floats) -> Scores:
    """r = covariance / product of standard deviations, with its two-sided t test."""
    Y, y_squares = centre(Y)

    def correlation(X: Floats, mean: Data, squares: Floats) -> Floats:
        products = column_dots(X, Y) - mean * Y.sum(axis=0)
        return ratio(products, np.sqrt(squares * y_squares))

    r = scale_free(X, correlation)
    size = clean_share(np.abs(r))
    return {"score": np.copysign(size, r), "log_p": log_p_f(size**2, 1, len(X) - 2)}


def spearman(X: Floats, Y: Floats) -> Scores:
    """Pearson's r of the ranks."""
    return pearson(midranks(X), midranks(Y))


def kendall(X: Floats, Y: Floats) -> Scores:
    """Tau-b: concordant minus discordant pairs, as a share of the untied pairs.

    The p-value is from the normal approximation, with Kendall's variance for tied data.
    """
    (x_pairs, x_triples), (y_pairs, y_triples) = _untied(X), _untied(Y)
    n, scale = float(len(X)), np.sqrt(x_pairs * y_pairs) / 2
    if n <= _MOST_ROWS_PAIRED and X.shape[1] > n / 20:
        tau = ratio(_concordance(X, Y), scale)
    else:  # for long columns, or only a few, SciPy's sorting method is faster
        pairs = zip(*np.broadcast_arrays(X.T, Y.T, scale[:, None]), strict=True)
        tau = np.array([kendalltau(x, y).statistic if s[0] else 0.0 for x, y, s in pairs])
    variance = x_pairs * y_pairs / (2 * n * (n - 1))
    variance += x_triples * y_triples / (9 * n * (n - 1) * (n - 2))
    return {"score": tau, "log_p": log_p_chi2(ratio((tau * scale) ** 2, variance), 1)}


def _concordance(X: Floats, Y: Floats) -> Floats:
    """The sum of sign(x_i - x_k) sign(y_i - y_k) over all pairs of rows."""
    A, B = ((2 * midranks(M)).astype(np.int16, order="C") for M in (X, Y))  # small, so fast
    total = np.zeros(X.shape[1])
    for i in range(1, len(A)):
        total += (np.sign(A[i] - A[:i]) * np.sign(B[i] - B[:i])).sum(axis=0, dtype=np.int16)
    return total


def _untied(X: Floats) -> tuple[Floats, Floats]:
    """For each column, the ordered pairs and the ordered triples of rows that are not all equal."""
    n = float(len(X))
    pairs = n * (n - 1) - sum_over_ties(X, lambda t: t * (t - 1))
    return pairs, n * (n - 1) * (n - 2) - sum_over_ties(X, lambda t: t * (t - 1) * (t - 2))
