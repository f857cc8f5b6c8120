"""Cp, AIC and BIC: the training error plus a charge for each coefficient."""

import numpy as np
import pandas as pd

from ..core import check_range
from .path import Path
from .problem import Problem


def information_criteria(path: Path, *, sigma: float | None = None) -> pd.DataFrame:
    """A row for each step of the path. With d = df + 1 coefficients, and less being better:

        cp  = (RSS + 2 d sigma^2) / n, an estimate of the mean squared error on new responses
        aic = n log(RSS / n) + 2 d
        bic = n log(RSS / n) + log(n) d

    The noise level sigma is estimated by least squares on all columns. If you give it instead, as
    you must when that fit is exact, RSS / sigma^2 replaces n log(RSS / n). None of the three
    charges for the search that chose the variables.

    >>> import course_utils as cu
    >>> int(information_criteria(cu.best_subset(*cu.load_prostate()))["bic"].idxmin())
    2
    """
    if not isinstance(path, Path):
        raise ValueError("information_criteria needs a path, such as cu.best_subset(X, y).")
    n, rss, d = path.problem.n, path.rss, path.df + 1
    if sigma is None:
        variance, misfit = _noise_variance(path.problem), n * np.log(rss / n)
    else:
        variance = check_range("sigma", sigma, 1e-150, 1e150) ** 2
        misfit = rss / variance
    table = {
        "df": path.df,
        "rss": rss,
        "cp": (rss + 2 * d * variance) / n,
        "aic": misfit + 2 * d,
        "bic": misfit + np.log(n) * d,
    }
    return pd.DataFrame(table).rename_axis("step")


def _noise_variance(problem: Problem) -> float:
    U, y = problem.svd.U, problem.y
    rss, residual_df = np.sum((y - U @ (U.T @ y)) ** 2), problem.n - 1 - U.shape[1]
    if residual_df < 1 or rss <= 1e-24 * (y @ y):
        raise ValueError(
            "Least squares on all columns fits y exactly, so the noise level cannot be estimated. "
            "Give sigma=..., or choose the step with cross_validate."
        )
    return float(rss / residual_df)
