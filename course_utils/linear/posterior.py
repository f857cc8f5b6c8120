"""Ridge regression as a Bayesian posterior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Data
from ..core import check_count, check_range
from .ridge import ridge_path


@dataclass(frozen=True, eq=False)
class Posterior:
    """The normal posterior of the coefficients, in the units of X."""

    mean: pd.Series
    covariance: pd.DataFrame
    lam: float

    def sample(self, size: int, *, seed: int = 0) -> pd.DataFrame:
        """Draw coefficient vectors, one in each row."""
        sd = np.sqrt(np.diag(self.covariance))
        correlation = self.covariance.to_numpy() / np.outer(sd, sd)
        # Cholesky would fail where the data leave almost no doubt, as with p > n and little noise.
        variances, V = np.linalg.eigh(correlation)
        root = (V * np.sqrt(np.maximum(variances, 0))) @ V.T
        noise = np.random.default_rng(seed).standard_normal((check_count("size", size), len(sd)))
        draws = self.mean.to_numpy() + sd * (noise @ root)
        return pd.DataFrame(draws, columns=self.mean.index)


def ridge_posterior(
    X: Data, y: Data, *, sigma: float, tau: float, standardize: bool = True
) -> Posterior:
    """The posterior when the noise is N(0, sigma^2) and each coefficient is a priori N(0, tau^2).

    Its mean is the ridge fit at lam = sigma^2 / tau^2. The intercept has a flat prior, and by
    default tau refers to the coefficients of standardised columns.

    >>> found = ridge_posterior([[-1], [1]], [-3, 3], sigma=2, tau=1)
    >>> found.lam, found.mean.round(3).tolist(), found.covariance["x0"].round(3).tolist()
    (4.0, [1.0], [0.667])
    """
    sigma, tau = check_range("sigma", sigma, 1e-75, 1e75), check_range("tau", tau, 1e-75, 1e75)
    lam = sigma**2 / tau**2
    path = ridge_path(X, y, lams=lam, standardize=standardize)
    _, d, V = path.problem.svd
    covariance = (V * sigma**2 / (d**2 + lam)) @ V.T
    if len(d) < len(V):  # where the data do not vary, the prior remains
        covariance += tau**2 * (np.eye(len(V)) - V @ V.T)
    covariance /= np.outer(path.problem.scale, path.problem.scale)
    return Posterior(path[0].coef, pd.DataFrame(covariance, path.names, path.names), lam)
