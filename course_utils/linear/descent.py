"""The lasso by coordinate descent, with every update kept so that it can be replayed."""

import numpy as np

from ..arrays import Data
from ..core import check_count, check_penalties, check_range
from .conditions import TOLERANCE, violation
from .orthonormal import soft_threshold
from .path import Path
from .problem import Problem

MOST_UPDATES = 100_000
MOST_COEFFICIENTS = 20_000_000  # updates times columns: 160 MB


class DescentPath(Path):
    """A Path whose step 0 is the start, and whose every later step updates one coefficient."""

    against = "step"


def coordinate_descent(
    X: Data, y: Data, lam: float, *, sweeps: int | None = None, standardize: bool = True
) -> DescentPath:
    """Minimise RSS + lam * sum(|b|) over one coefficient at a time, starting from zero.

    A sweep updates every coefficient once. Unless their number is given, sweeps go on until the
    optimality conditions hold to 1e-8 of lam_max. `lasso_path` is the one to use for real work.

    >>> coordinate_descent([[-1], [1]], [-3, 3], lam=4).coef.tolist()
    [[0.0], [2.0]]
    """
    problem = Problem.prepare(X, y, standardize=standardize)
    lam = float(check_penalties(check_range("lam", lam))[0])
    most = min(MOST_UPDATES, MOST_COEFFICIENTS // problem.p) // problem.p
    count = most if sweeps is None else check_count("sweeps", sweeps, 0, most)
    Z, residual, b = problem.Z, problem.y.copy(), np.zeros(problem.p)
    squares, tolerance = np.sum(Z**2, axis=0), TOLERANCE * np.abs(problem.inner).max()

    history = [b.copy()]
    for _ in range(count):
        for j, z in enumerate(Z.T):
            if squares[j] > 0:
                residual += z * b[j]  # what the other variables leave unexplained
                b[j] = soft_threshold(z @ residual, lam / 2) / squares[j]
                residual -= z * b[j]
            history.append(b.copy())
        if sweeps is None and violation(residual @ Z, b, lam / 2) <= tolerance:
            break
    else:
        if sweeps is None:
            raise ValueError(
                f"Coordinate descent has not converged in {most} sweeps, the most that it can "
                "record. Use lasso_path for the solution, or give sweeps to see the first few."
            )
    df = np.count_nonzero(history, axis=1).astype(float)
    return DescentPath("coordinate descent", problem, np.array(history), df)
