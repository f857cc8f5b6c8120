"""Ridge regression, through one singular value decomposition."""

from functools import cached_property

import numpy as np

from ..arrays import Data, Floats
from ..core import check_penalties, check_range
from .fit import Fit
from .penalised import PenalisedPath
from .problem import Problem


def ridge_path(X: Data, y: Data, lams: Data = None, standardize: bool = True) -> "RidgePath":
    """Minimise RSS + lam * sum(b ** 2) for each lam, from the largest to the smallest.

    With lams=None, 100 penalties are spaced evenly in degrees of freedom, from near 0 to the
    rank of X. With p >= n, lam = 0 gives the shortest b that fits the data exactly.

    >>> path = ridge_path([[-1], [1]], [-3, 3], lams=[0, 2])
    >>> path.lam.tolist(), path.coef.round(3).tolist(), path.df.round(3).tolist()
    ([2.0, 0.0], [[1.5], [3.0]], [0.5, 1.0])
    """
    problem = Problem.prepare(X, y, standardize=standardize)
    return _solve(problem, _default_lams(problem.svd.d) if lams is None else check_penalties(lams))


def _solve(problem: Problem, lams: Floats) -> "RidgePath":
    U, d, V = problem.svd
    shrinkage = d**2 / (d**2 + lams[:, None])
    beta = (shrinkage * (U.T @ problem.y) / d) @ V.T
    return RidgePath("ridge", problem, beta, df=shrinkage.sum(axis=1), lam=lams)


def _default_lams(d: Floats) -> Floats:
    if len(d) == 0:
        return np.zeros(1)
    # The first steps are closer together, so that the path starts near the empty model.
    dfs = np.linspace(0, len(d), 98)[1:]
    return lams_for_df(d, np.r_[min(dfs[0], 1) * np.array([0.01, 0.2, 0.5]), dfs])


def lams_for_df(d: Floats, dfs: Floats) -> Floats:
    """Invert df(lam) = sum(d^2 / (d^2 + lam)), by bisection on log(lam). df falls as lam grows."""
    low = np.full(len(dfs), 2 * np.log(d.min()) - 40)
    high = np.full(len(dfs), 2 * np.log(d.max()) + 40)
    for _ in range(56):
        middle = (low + high) / 2
        too_flexible = (d**2 / (d**2 + np.exp(middle)[:, None])).sum(axis=1) > dfs
        low, high = np.where(too_flexible, middle, low), np.where(too_flexible, high, middle)
    return np.where(dfs >= len(d), 0.0, np.exp(high))


class RidgePath(PenalisedPath):
    """A Path that also has the singular values `d`, and the error estimates `loo` and `gcv`."""

    @property
    def d(self) -> Floats:
        """The singular values of the centred (and, by default, standardised) inputs."""
        return self.problem.svd.d

    def with_lams(self, lams: Data) -> "RidgePath":
        """Ridge on the same data at other penalties, reusing the SVD."""
        return _solve(self.problem, check_penalties(lams))

    def lam_for_df(self, df: float) -> float:
        """The penalty at which the effective degrees of freedom equal `df`."""
        df = check_range("df", df, 0, len(self.d))
        return float(lams_for_df(self.d, np.array([df]))[0]) if len(self.d) else 0.0

    @cached_property
    def loo(self) -> Floats:
        """The leave-one-out mean squared error at each step, without refitting.

        It is the mean of (residual_i / (1 - H_ii))^2. Each left-out fit has its own intercept,
        but keeps lam and the column scales of the full fit.
        """
        U, d, _ = self.problem.svd
        along = U.T @ self.problem.y
        # Least squares' residuals and 1 - H_ii, to which the penalty adds its share.
        residual = self.problem.y - U @ along
        slack = 1 - 1 / self.problem.n - np.einsum("ij,ij->i", U, U)
        fitted_exactly = slack < 1e-10
        residual[fitted_exactly], slack[fitted_exactly] = 0, 0

        total = np.zeros(len(self))
        removed = 1 / (d**2 + self.lam[:, None]).T  # times lam, the share shrunk away
        for start in range(0, len(U), 512):  # blocks of rows that fit in the cache
            rows = slice(start, start + 512)
            # Where both terms of least squares vanish lam cancels, which covers lam = 0 too.
            lam = np.where(fitted_exactly[rows, None], 1.0, self.lam)
            top = residual[rows, None] + lam * (U[rows] @ (along[:, None] * removed))
            top /= slack[rows, None] + lam * (U[rows] ** 2 @ removed)
            total += np.einsum("ij,ij->j", top, top)
        return total / self.problem.n

    @cached_property
    def gcv(self) -> Floats:
        """Generalised cross-validation: leave-one-out with every H_ii set to (df + 1) / n."""
        n, (U, d, _) = self.problem.n, self.problem.svd
        if len(d) < n - 1:
            return self.rss / n / (1 - (self.df + 1) / n) ** 2
        removed = 1 / (d**2 + self.lam[:, None])  # lam cancels, as in `loo`
        return n * np.sum((removed * (U.T @ self.problem.y)) ** 2, axis=1) / removed.sum(1) ** 2

    def _at_df(self, df: float) -> Fit:
        return self.at(lam=self.lam_for_df(df))

    def _at_size(self, size: int) -> Fit:
        raise ValueError("Ridge keeps every variable, so it has no size. Use .at(df=...).")
