"""Numbers against groups: t test, ANOVA, Welch, Kruskal-Wallis and AUC.

The groups are codes 0, 1, .... They may be the target's classes or the levels of an input.
"""

from itertools import combinations

import numpy as np

from ..arrays import Data, Floats, Indices
from .columnwise import Scores, centre, group_sums, midranks, ratio, scale_free
from .significance import clean_share, log_p_chi2, log_p_f


def explained_share(X: Floats, groups: Indices) -> tuple[Floats, Indices]:
    """SS_A / SS_T, and the number of groups that have rows."""

    def share(X: Floats, mean: Data, total: Floats) -> Floats:
        sizes, sums = group_sums(X, groups)
        return ratio(ratio((sums - sizes * mean) ** 2, sizes).sum(axis=0), total)

    sizes = group_sums(np.zeros((len(X), 1)), groups)[0]
    return clean_share(scale_free(X, share)), np.count_nonzero(sizes, axis=0)


def anova(X: Floats, groups: Indices) -> Scores:
    """F = (SS_A / (G - 1)) / (SS_E / (n - G)) for G groups."""
    share, count = explained_share(X, groups)
    df_between, df_within = count - 1, len(X) - count
    F = ratio(share * df_within, (1 - share) * df_between)
    F[(share == 1) & (df_within > 0)] = np.inf
    return {"score": F, "log_p": log_p_f(share, df_between, df_within)}


def t_test(X: Floats, groups: Indices) -> Scores:
    """Student's t for two groups, positive if group 1 has the larger mean. Its square is F."""
    found = anova(X, groups)
    direction = np.sum(centre(X)[0] * (groups == groups.max(axis=0)), axis=0)
    return {**found, "score": np.copysign(np.sqrt(found["score"]), direction)}


def welch(X: Floats, groups: Indices) -> Scores:
    """Welch's F, which weights each group's mean by its own precision.

    A group with one row, or with no spread, has no variance of its own and gets the pooled one.
    """
    D, total = centre(X)
    sizes, sums = group_sums(D, groups)
    means, count = ratio(sums, sizes), np.count_nonzero(sizes, axis=0)
    squares = group_sums((D - np.take_along_axis(means, groups, axis=0)) ** 2, groups)[1]
    squares[squares < 1e-24 * total] = 0  # what rounding left of a constant group
    pooled = ratio(squares.sum(axis=0), len(X) - count)
    weights = ratio(sizes, np.where(squares > 0, ratio(squares, sizes - 1), pooled))
    shares = ratio(weights, weights.sum(axis=0))
    spread = np.sum(weights * (means - np.sum(shares * means, axis=0)) ** 2, axis=0)
    doubt = np.sum((sizes > 0) * (1 - shares) ** 2 / np.maximum(sizes - 1, 1), axis=0)
    df_between, df_within = count - 1, ratio(count**2 - 1, 3 * doubt)
    F = ratio(spread, df_between * (1 + ratio(2 * (count - 2), 3 * df_within)))
    share = ratio(F * df_between, F * df_between + df_within)
    perfect = (pooled == 0) & (total > 0) & (count < len(X))
    F[perfect], share[perfect] = np.inf, 1
    return {"score": F, "log_p": log_p_f(share, df_between, df_within)}


def kruskal(X: Floats, groups: Indices) -> Scores:
    """H = (n - 1) SS_A / SS_T of the ranks. This form includes the correction for ties."""
    return _kruskal_of_ranks(midranks(X), groups)


def auc(X: Floats, groups: Indices) -> Scores:
    """The area A under the ROC curve, or 1 - A if that is larger; averaged over pairs of groups.

    The p-value is that of Kruskal-Wallis, which for two groups is the Mann-Whitney test.
    """
    ranks, total, pairs = midranks(X), np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for a, b in combinations(np.unique(groups), 2):
        area, defined = _area_between(ranks, groups == a, groups == b)
        total, pairs = total + defined * np.abs(area - 0.5), pairs + defined
    return {**_kruskal_of_ranks(ranks, groups), "score": 0.5 + ratio(total, pairs)}


def area_from_ranks(ranks: Floats, positive: Data, n_negative: Data) -> Floats:
    """The chance that a positive row outranks a negative one, a tie counting half."""
    n_positive = positive.sum(axis=0)
    wins = np.einsum("ij,ij->j", ranks, positive * 1.0) - n_positive * (n_positive + 1) / 2
    return ratio(wins, n_positive * n_negative)


def _area_between(ranks: Floats, negative: Data, positive: Data) -> tuple[Floats, Data]:
    """The area for two of the groups, and whether both have rows."""
    either = negative | positive
    if not either.all():  # rank again, with the rows of other groups gone or out of the way
        rows = either.any(axis=1)
        ranks, positive = midranks(np.where(either[rows], ranks[rows], np.inf)), positive[rows]
    defined = negative.any(axis=0) & positive.any(axis=0)
    return area_from_ranks(ranks, positive, negative.sum(axis=0)), defined


def _kruskal_of_ranks(ranks: Floats, groups: Indices) -> Scores:
    share, count = explained_share(ranks, groups)
    H = (len(ranks) - 1) * share
    return {"score": H, "log_p": log_p_chi2(H, count - 1)}
