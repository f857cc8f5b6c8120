"""Simulated data of lesson 7."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..core import check_choice, check_count, check_range, generator

SHAPES = ["line", "falling line", "steep curve", "parabola", "wave", "ring", "outlier", "nothing"]


def shape(name: str, noise_sd: float = 0.2, n: int = 200, seed: int = 0) -> tuple[Floats, Floats]:
    """Points x, y of one of the `SHAPES`. Both have variance 1 before noise is added to y.

    "outlier" is "nothing" with one point moved to (20, 20).

    >>> x, y = shape("falling line", noise_sd=0)
    >>> bool(np.allclose(y, -x))
    True
    """
    check_choice("name", name, SHAPES)
    rng, n = generator(seed), check_count("n", n, 3)
    u = 2 * (rng.permutation(n) + rng.random(n)) / n - 1  # evenly spread, so the shape is clear
    unrelated, noise = rng.standard_normal((2, n))
    curves = {
        "line": (u, u),
        "falling line": (u, -u),
        "steep curve": (u, np.exp(6 * u)),
        "parabola": (u, u**2),
        "wave": (u, np.cos(2 * np.pi * u)),
        "ring": (np.cos(np.pi * u), np.sin(np.pi * u)),
    }
    x, y = ((v - v.mean()) / v.std() for v in curves.get(name, (u, unrelated)))
    y += check_range("noise_sd", noise_sd) * noise
    if name == "outlier":
        x[0] = y[0] = 20
    return x, y


def harvest(seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """2,000 inputs for 200 fields. The yield is 5 + rain - 2 warmth^2 + noise of sd 0.3.

    Every input is uniform from -1 to 1, and all but the first two are irrelevant.
    """
    rng = generator(seed)
    names = ["rain", "warmth", *(f"noise{j}" for j in range(1, 1999))]
    X = pd.DataFrame(rng.uniform(-1, 1, (200, len(names))), columns=names)
    y = 5 + X["rain"] - 2 * X["warmth"] ** 2 + rng.normal(0, 0.3, 200)
    return X, y.rename("yield")
