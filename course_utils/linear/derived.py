"""Regression on a few directions derived from the inputs: PCR and PLS."""

from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Data, Floats
from ..core import check_count, path_function
from .path import Fit, Path
from .problem import Problem
from .svd import leading_directions


@path_function(takes=["max_size"])
def pcr_path(X: Data, y: Data, max_size: int | None = None, standardize: bool = False) -> Path:
    """Principal components regression: step k is least squares on the first k components.

    The columns are centred; give standardize=True if their units differ. `df`, and `size` in
    `.at(size=k)`, count components. The path ends at the rank of X, or at `max_size`.

    >>> import course_utils as cu
    >>> round(pcr_path(*cu.load_prostate()).at(size=7).coef["lcavol"].item(), 3)
    0.551
    """
    problem = Problem.prepare(X, y, standardize=standardize)
    count = _most_components(problem, max_size)
    if count < min(problem.n, problem.p) / 15:
        d, V = leading_directions(problem.Z, problem.offset, count + 1)
        slopes = problem.inner @ V / d**2
    else:
        U, d, V = problem.svd
        slopes = problem.y @ U / d
    # The components Z V are uncorrelated, so each has its own slope, whatever the others do.
    return _accumulate("PCR", problem, (V * slopes).T[:count])


@path_function(takes=["max_size"])
def pls_path(X: Data, y: Data, max_size: int | None = None, standardize: bool = False) -> Path:
    """Partial least squares: each new direction weights the inputs by covariance with the residual.

    Step k is least squares on the first k directions. The options are those of `pcr_path`. `df`
    counts directions, and so understates the freedom of a fit whose directions have seen y.

    >>> import course_utils as cu
    >>> round(pls_path(*cu.load_prostate()).at(size=2).coef["lcavol"].item(), 3)
    0.419
    """
    problem = Problem.prepare(X, y, standardize=standardize)
    count = _most_components(problem, max_size)
    if count < min(problem.n, problem.p) / 15:
        changes = _pls_steps(problem.Z, problem.y, count, problem.rounding_error)
        if changes[-1:].any():
            return _accumulate("PLS", problem, changes)
    # For many steps, or near the rank, work along the principal axes, where Z is diagonal.
    U, d, V = problem.svd
    changes = _pls_steps(_Diagonal(d), problem.y @ U, min(count, len(d)), np.zeros(len(d)))
    return _accumulate("PLS", problem, changes @ V.T)


def _pls_steps(Z: Any, y: Floats, count: int, rounding_error: Floats) -> Floats:
    """What each of `count` directions adds to the coefficients."""
    directions, scores = np.zeros((count, len(rounding_error))), np.zeros((count, len(y)))
    residual, slopes = y.copy(), np.zeros(count)
    for k in range(count):
        # 1. Weight each input by its covariance with the residual.
        w = residual @ Z
        w /= np.abs(w).max() or 1
        score = Z @ w

        # 2. Make the new feature uncorrelated with the earlier ones.
        for _ in range(2):  # the second pass removes the rounding of the first
            overlap = scores[:k] @ score
            score, w = score - overlap @ scores[:k], w - overlap @ directions[:k]
        length = np.linalg.norm(score)
        fitted_all = np.linalg.norm(residual) <= 1e-14 * np.linalg.norm(y)
        if fitted_all or length <= 1e3 * np.abs(w) @ rounding_error:
            break  # nothing but rounding is left

        # 3. Regress the residual on it.
        scores[k], directions[k] = score / length, w / length
        slopes[k] = scores[k] @ residual
        residual -= slopes[k] * scores[k]
    return slopes[:, None] * directions


class _Diagonal:
    """diag(d), for products with a vector on either side."""

    __array_ufunc__ = None  # so that an array on the left leaves the product to us

    def __init__(self, d: Floats) -> None:
        self.d = d

    def __matmul__(self, vector: Floats) -> Floats:
        return self.d * vector

    __rmatmul__ = __matmul__


def _most_components(problem: Problem, max_size: int | None) -> int:
    return problem.p if max_size is None else check_count("max_size", max_size)


def _accumulate(method: str, problem: Problem, changes: Floats) -> Path:
    beta = np.cumsum(np.vstack([np.zeros(problem.p), changes]), axis=0)
    return ComponentPath(method, problem, beta)


class ComponentPath(Path):
    """A Path whose step k uses k components, each made of all the variables."""

    selects = False

    @cached_property
    def df(self) -> Floats:
        """The number of components at each step."""
        return np.arange(len(self), dtype=float)

    def _at_size(self, size: int) -> Fit:
        return self._last_step_where(self.df, size, "size")
