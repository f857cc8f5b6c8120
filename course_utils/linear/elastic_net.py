"""The elastic net, which mixes the penalties of ridge and the lasso."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dtrtri

from ..arrays import Data, Floats
from ..core import check_penalties, check_range
from .conditions import warn_if_inexact
from .fit import Fit
from .knots import find_knots
from .problem import Problem
from .reduced import Reduced, reduce_rows
from .sign_search import SignSearch, ridged_cholesky
from .sparse import SparsePath, penalty_grid
from .threads import one_thread


@one_thread()
def elastic_net_path(
    X: Data, y: Data, l2_ratio: float = 0.5, lams: Data = None, standardize: bool = True
) -> "ElasticNetPath":
    """Minimise RSS + lam * sum(l2_ratio * b^2 + (1 - l2_ratio) * |b|) for each lam.

    l2_ratio = 0 is the lasso and 1 is ridge. With lams=None, 100 penalties fall from the least
    that keeps every coefficient at zero. `df` is that of ridge on the variables in use. Each fit
    solves its optimality conditions as linear equations, so there is no tolerance to choose.

    df jumps when a variable enters. So `.at(df=...)` is a budget: it gives the fit with that df or,
    if the path jumps over it, the last fit before the jump.

    >>> elastic_net_path([[-1], [1]], [-3, 3], lams=[24, 4]).coef.round(3).tolist()
    [[0.0], [1.25]]
    """
    l2_ratio = check_range("l2_ratio", l2_ratio, 0, 1)
    problem = Problem.prepare(X, y, standardize=standardize)
    lams = _default_lams(problem, l2_ratio) if lams is None else check_penalties(lams)
    return _path(problem, reduce_rows(problem), l2_ratio, lams)


def _default_lams(problem: Problem, l2_ratio: float) -> Floats:
    """The lasso part is measured against Z'y and the ridge part against Z'Z. Both must fade."""
    pull = 2 * np.abs(problem.inner).max()
    squares = problem.n * np.mean((problem.x_sd / problem.scale) ** 2)
    if pull == 0:
        return np.zeros(1)
    typical = 1 / max((1 - l2_ratio) / pull, l2_ratio / (10 * squares))
    lam_max = pull / (1 - l2_ratio) if l2_ratio < 1 else 1e3 * squares * problem.p
    return penalty_grid(problem, lam_max, typical)


def _path(problem: Problem, data: Reduced, l2_ratio: float, lams: Floats) -> "ElasticNetPath":
    beta = _coefficients(data, l2_ratio, lams)
    warn_if_inexact(data, beta, lams, l2_ratio)
    steps = zip(beta != 0, lams * l2_ratio, strict=True)
    df = np.array([_ridge_df(data.A[:, used], l2) for used, l2 in steps])
    return ElasticNetPath("elastic net", problem, beta, df, lam=lams, data=data, l2_ratio=l2_ratio)


def _coefficients(data: Reduced, l2_ratio: float, lams: Floats) -> Floats:
    if l2_ratio == 0:
        return find_knots(data, lams[-1]).at(lams)
    return SignSearch(data, l2_ratio).along(lams)


def _ridge_df(A: Floats, l2: float) -> float:
    """The sum of d^2 / (d^2 + l2) over the singular values d of A."""
    if A.size == 0:
        return 0.0
    L = ridged_cholesky(A.T @ A if A.shape[1] <= len(A) else A @ A.T, l2)
    if L is not None:
        return len(L) - l2 * float(np.sum(dtrtri(L, lower=True)[0] ** 2))
    squares = np.linalg.svd(A, compute_uv=False) ** 2
    squares = squares[squares > 1e-26 * squares[0]]
    return float(np.sum(squares / (squares + l2)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ElasticNetPath(SparsePath):
    """A Path that also has its `l2_ratio` and the shrinkage factors `s`."""

    l2_ratio: float

    against = "lam"

    @one_thread()
    def with_lams(self, lams: Data) -> "ElasticNetPath":
        """The elastic net on the same data at other penalties."""
        return _path(self.problem, self.data, self.l2_ratio, check_penalties(lams))

    def _solve(self, data: Reduced, lams: Floats) -> Floats:
        return _coefficients(data, self.l2_ratio, lams)

    def _at_df(self, df: float) -> Fit:
        grid = self.with_lams(np.union1d(_default_lams(self.problem, self.l2_ratio), 0))
        limit = check_range("df", df, 0, round(grid.df[-1])) + 1e-11  # rounding apart
        if grid.df[-1] <= limit:
            return grid[-1]
        while grid.df.min() > limit:  # pure ridge reaches df = 0 only in the limit
            grid = self.with_lams(grid.lam[0] * np.array([1e3, 1]))

        # Bisect between the last penalty within the budget and the next, which is beyond it.
        step = np.flatnonzero(grid.df <= limit)[-1]
        within, beyond = grid.lam[step : step + 2]
        for _ in range(45):
            middle = (within + beyond) / 2
            if self.with_lams([middle]).df[0] <= limit:
                within = middle
            else:
                beyond = middle
        return self.at(lam=within)
