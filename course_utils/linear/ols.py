"""Ordinary least squares, with standard errors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Data
from ..core import listing
from .fit import Fit
from .problem import Problem


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LeastSquares(Fit):
    """A Fit that also has `se` (intercept first), the noise estimate `sigma` and `r_squared`."""

    se: pd.Series
    sigma: float
    r_squared: float
    residual_df: int

    def to_frame(self) -> pd.DataFrame:
        """Each coefficient with its standard error, z = coef / se, and p-value from Student's t."""
        from scipy.special import stdtr

        table = super().to_frame().assign(se=self.se.to_numpy())
        table["z"] = (table["coef"] / table["se"]).where(table["coef"] != 0, 0.0)
        table["p_value"] = 2 * stdtr(self.residual_df, -table["z"].abs())
        return table


def least_squares(X: Data, y: Data) -> LeastSquares:
    """Minimise RSS = sum((y - intercept - X @ coef) ** 2).

    A constant column gets the coefficient 0 and an infinite standard error.

    >>> fit = least_squares([[0], [1], [2], [3]], [1, 3, 5, 8])
    >>> round(fit.intercept, 3), fit.coef.round(3).tolist()
    (0.8, [2.3])
    """
    problem = Problem.prepare(X, y)
    _require_unique_solution(problem)
    U, d, V = problem.svd
    beta = V @ (U.T @ problem.y / d)
    coef, intercept = problem.in_original_units(beta)
    rss, total = float(problem.rss(beta)), float(problem.y @ problem.y)
    residual_df = problem.n - len(d) - 1
    sigma = np.sqrt(rss / residual_df)

    root = V / d / problem.scale[:, None]  # Cov(coef) = sigma^2 root root'
    se = np.where(problem.x_sd > 0, sigma * np.linalg.norm(root, axis=1), np.inf)
    intercept_se = sigma * np.sqrt(1 / problem.n + np.sum((problem.x_mean @ root) ** 2))
    return LeastSquares(
        "least squares",
        pd.Series(coef, index=problem.names, name="coef"),
        float(intercept),
        rss,
        df=len(d),
        se=pd.Series([intercept_se, *se], index=["intercept", *problem.names], name="se"),
        sigma=float(sigma),
        r_squared=1 - rss / total if total > 0 else 0.0,
        residual_df=residual_df,
    )


def _require_unique_solution(problem: Problem) -> None:
    varying = problem.x_sd > 0
    if problem.n < varying.sum() + 2:
        raise ValueError(
            f"Least squares with standard errors needs at least {varying.sum() + 2} rows for "
            f"{varying.sum()} variables, and X has {problem.n}. "
            "Use ridge_path, lasso_path or forward_stepwise."
        )
    if len(problem.svd.d) < varying.sum():
        involved = varying & (np.sum(problem.svd.V**2, axis=1) < 1 - 1e-8)
        raise ValueError(
            f"The columns {listing(np.array(problem.names)[involved])} are collinear, so least "
            "squares has no unique solution. Drop one of them, or use ridge_path."
        )
