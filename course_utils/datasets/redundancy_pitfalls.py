"""Simulated problems with two classes, on which judging one input at a time goes wrong.

Each function returns X and y. The classes, 0 and 1, take turns down the rows.
"""

import numpy as np
import pandas as pd

from ..arrays import Data, Floats, Indices
from ..core import check_count, check_range, generator
from .regression import simulate_linear

Seed = int | np.random.Generator


def two_gaussians(
    n: int, shift: Data, *, rho: float = 0.0, seed: Seed = 0
) -> tuple[Floats, Indices]:
    """Normal classes with the means -shift / 2 and shift / 2.

    Within a class each input has variance 1, and each pair has correlation rho.

    >>> X, y = two_gaussians(10_000, [2, 0])
    >>> X[y == 1].mean(axis=0).round(1).tolist()[0]
    1.0
    """
    within, y = simulate_linear(n, shift, rho=rho, seed=seed).X, np.arange(n) % 2
    return within + np.outer(y - 0.5, shift), y


def xor(
    n: int, separation: float = 3.0, *, noise: int = 0, seed: Seed = 0
) -> tuple[Floats, Indices]:
    """Four standard normal clusters at the corners of a square whose side is `separation`.

    Class 1 has the two corners whose coordinates differ in sign. The first two columns are these
    coordinates, and `noise` standard normal columns follow.
    """
    half = check_range("separation", separation, 0, 1e100) / 2
    rng, y = generator(seed), np.arange(check_count("n", n, 1)) % 2
    side = rng.choice([-half, half], n)
    X = rng.standard_normal((2 + check_count("noise", noise), n)).T
    X[:, 0] += side
    X[:, 1] += np.where(y == 1, -side, side)
    return X, y


def motors(n: int, *, seed: Seed = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Twenty readings of each motor, and whether it is faulty.

    heat1 ... heat5     five readings of one temperature, which a fault raises
    current             a weaker signal, independent of the others within a class
    sound, background   a weak signal under a loud hum, and the hum without it
    shaft, bearing      two sizes, which in a faulty motor do not match: an XOR
    other1 ... other10  noise
    """
    rng = generator(seed)
    sizes, y = xor(n, 3.0, noise=10, seed=rng)
    heat, _ = two_gaussians(n, [1.5] * 5, rho=0.95, seed=rng)
    current, _ = two_gaussians(n, [1.0], seed=rng)
    sounds, _ = two_gaussians(n, [0.8, 0], rho=0.95, seed=rng)
    names = [f"heat{j}" for j in range(1, 6)] + ["current", "sound", "background"]
    names += ["shaft", "bearing"] + [f"other{j}" for j in range(1, 11)]
    X = pd.DataFrame(np.hstack([heat, current, sounds, sizes]), columns=names)
    return X, pd.Series(y, name="faulty")
