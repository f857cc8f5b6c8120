"""Regression on a few directions derived from the inputs: PCR and PLS."""

import numpy as np

from ..arrays import Data, Floats
from ..core import check_count
from .path import Path
from .problem import Problem


def pcr_path(X: Data, y: Data, max_size: int | None = None, standardize: bool = False) -> Path:
    """Principal components regression: step k is least squares on the first k components.

    The columns are centred; give standardize=True if their units differ. `df`, and `size` in
    `.at(size=k)`, count components. The path ends at the rank of X, or at `max_size`.

    >>> import course_utils as cu
    >>> round(pcr_path(*cu.load_prostate()).at(size=7).coef["lcavol"].item(), 3)
    0.551
    """
    problem = Problem.prepare(X, y, standardize=standardize)
    U, d, V = problem.svd
    count = _component_count(len(d), max_size)
    return _accumulate("PCR", problem, (V * (problem.y @ U / d)).T[:count])


def pls_path(X: Data, y: Data, max_size: int | None = None, standardize: bool = False) -> Path:
    """Partial least squares: each new direction weights the inputs by covariance with the residual.

    Step k is least squares on the first k directions. The options are those of `pcr_path`. `df`
    counts directions, and so understates the freedom of a fit whose directions have seen y.

    >>> import course_utils as cu
    >>> round(pls_path(*cu.load_prostate()).at(size=2).coef["lcavol"].item(), 3)
    0.419
    """
    problem = Problem.prepare(X, y, standardize=standardize)
    U, d, V = problem.svd
    changes = _pls_changes(d, problem.y @ U, _component_count(len(d), max_size))
    return _accumulate("PLS", problem, changes @ V.T)


def _pls_changes(d: Floats, target: Floats, count: int) -> Floats:
    """PLS in the coordinates of the SVD, where multiplying by Z is multiplying by d."""
    scores, changes = np.zeros((count, len(d))), np.zeros((count, len(d)))
    residual = target.copy()
    for k in range(count):
        if np.linalg.norm(residual) <= 1e-14 * np.linalg.norm(target):
            break  # least squares is reached, and further directions change nothing
        score = (d / d[0]) ** 2 * residual  # Z Z' residual, up to its length
        for _ in range(2):  # the second pass removes the rounding of the first
            score -= scores[:k] @ score @ scores[:k]
        scores[k] = score / np.linalg.norm(score)
        fitted = (scores[k] @ residual) * scores[k]
        changes[k] = fitted / d
        residual -= fitted
    return changes


def _component_count(rank: int, max_size: int | None) -> int:
    return rank if max_size is None else min(rank, check_count("max_size", max_size))


def _accumulate(method: str, problem: Problem, changes: Floats) -> Path:
    beta = np.cumsum(np.vstack([np.zeros(problem.p), changes]), axis=0)
    return Path(method, problem, beta, df=np.arange(len(beta), dtype=float))
