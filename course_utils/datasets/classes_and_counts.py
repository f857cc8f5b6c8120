"""The simulated data of the lesson on classes and counts."""

import numpy as np
from scipy.special import expit

from ..arrays import Floats, Indices


def screening(n: int, seed: int = 0) -> tuple[Floats, Indices]:
    """Ten measures of n people, and who is ill: about 3%, and only x0, x1 and x2 bear on it."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, 10))
    return X, rng.binomial(1, expit(X[:, :3] @ [1, -0.7, 0.5] - 4.2))
