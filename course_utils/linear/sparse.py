"""What the paths with exact zeros share: a grid of penalties, and quick fits to folds."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..core.resampling import Split
from .penalised import PenalisedPath
from .problem import Problem, centre, column_scales
from .reduced import Reduced, reduce_products, reduce_rows, rounding_blur
from .threads import one_thread


def penalty_grid(problem: Problem, lam_max: float, typical: float) -> Floats:
    """100 penalties, even in log(lam), from lam_max to a small share of a `typical` one.

    With more rows than columns the last is 0, which gives least squares.
    """
    if lam_max == 0:
        return np.zeros(1)
    if problem.n <= problem.p + 1:
        return np.geomspace(lam_max, 1e-3 * typical, 100)
    return np.r_[np.geomspace(lam_max, 1e-4 * typical, 99), 0]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SparsePath(PenalisedPath):
    """A penalised path whose solver works on reduced data. Subclasses supply `_solve`."""

    lam: Floats
    data: Reduced

    @one_thread()
    def fold_errors(self, split: Split, standardize: bool) -> Floats:
        """The held-out mean squared error at each step, of the method refitted to a fold."""
        train, test = split
        Z, y = self.problem.Z, self.problem.y
        fold = _by_subtraction(self.problem, split, standardize)
        data, z_mean, scale, y_mean = fold or _from_rows(self.problem, train, standardize)
        beta = self._solve(data, self.lam * len(train) / len(y))
        used = np.flatnonzero(beta.any(axis=0))
        coef = beta.take(used, axis=1) / scale[used]
        misses = coef @ (Z[test] - z_mean).take(used, axis=1).T - (y[test] - y_mean)
        return np.einsum("ij,ij->i", misses, misses) / len(test)

    def _solve(self, data: Reduced, lams: Floats) -> Floats:
        raise NotImplementedError


_Fold = tuple[Reduced, Floats, Floats, float]  # the data, Z's means and scales, and y's mean


def _from_rows(problem: Problem, train: Indices, standardize: bool) -> _Fold:
    Z, z_mean, sd = centre(problem.Z[train])
    y, y_mean, _ = centre(problem.y[train, None])
    scale = column_scales(sd, standardize)
    Z /= scale
    stored_mean = problem.x_mean / problem.scale + z_mean  # decides how much rounding there is
    fold = Problem(Z, y[:, 0], problem.names, stored_mean, sd, scale, y_mean[0])
    return reduce_rows(fold), z_mean, scale, fold.y_mean


def _by_subtraction(problem: Problem, split: Split, standardize: bool) -> _Fold | None:
    """Take the held-out rows' products from those of all rows, if that keeps enough digits."""
    train, test = split
    n = len(train)
    if n <= problem.p or (np.bincount(np.concatenate(split), minlength=problem.n) != 1).any():
        return None
    Z, y = problem.Z[test], problem.y[test]
    z_mean, y_mean = -Z.sum(axis=0) / n, -y.sum() / n  # all rows together sum to zero
    gram = problem.gram - Z.T @ Z - n * np.outer(z_mean, z_mean)
    y_squares = problem.y @ problem.y - y @ y - n * y_mean**2
    if (gram.diagonal() < 0.01 * problem.gram.diagonal()).any():
        return None
    if y_squares < 0.01 * (problem.y @ problem.y):
        return None
    sd = np.sqrt(gram.diagonal() / n)
    scale = column_scales(sd, standardize)
    inner = (problem.inner - y @ Z - n * y_mean * z_mean) / scale
    blur = rounding_blur(n, problem.x_mean / problem.scale, sd) / scale
    data = reduce_products(gram / scale / scale[:, None], inner, y_squares, blur)
    return None if data is None else (data, z_mean, scale, y_mean)
