"""Simulated regression problems, with the truth that made them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Data, Floats
from ..core import check_choice, check_count, check_range, generator


@dataclass(frozen=True, eq=False)
class Simulation:
    """Data from y = X @ coef + noise, where the rows of X are normal with mean 0."""

    X: Floats
    y: Floats
    coef: Floats
    noise_sd: float
    rho: float
    structure: str

    @property
    def covariance(self) -> Floats:
        """The true covariance matrix of the inputs."""
        positions = np.arange(len(self.coef))
        distance = np.abs(positions[:, None] - positions)
        return self.rho ** (distance if self.structure == "chain" else np.minimum(distance, 1))

    def test_error(self, coef: Data, intercept: Data = 0.0) -> Floats:
        """The exact mean squared error on new rows, of one model or of each row of `coef`."""
        if np.shape(coef)[-1:] != self.coef.shape:
            raise ValueError(f"coef needs a number for each of the {len(self.coef)} inputs.")
        miss = np.asarray(coef) - self.coef
        from_slopes = np.sum(miss @ self.covariance * miss, axis=-1)
        return self.noise_sd**2 + np.square(intercept) + from_slopes


def simulate_linear(
    n: int,
    coef: Data,
    *,
    rho: float = 0.0,
    noise_sd: float = 1.0,
    structure: str = "equal",
    seed: int | np.random.Generator = 0,
) -> Simulation:
    """Draw n rows of a linear model whose inputs have variance 1.

    Every pair of inputs has correlation rho; with structure="chain", inputs i and j have
    correlation rho ** |i - j|.

    >>> truth = simulate_linear(50, [2, 1], rho=0.9, noise_sd=0.5)
    >>> truth.X.shape, float(truth.test_error([2, 1]))
    ((50, 2), 0.25)
    """
    coef = np.array(coef, dtype=float)
    if coef.ndim != 1 or coef.size == 0 or not np.isfinite(coef).all():
        raise ValueError("coef must be a list of finite numbers, one for each input.")
    p = len(coef)
    check_choice("structure", structure, ["equal", "chain"])
    rho = check_range("rho", rho, -1 / max(p - 1, 1) if structure == "equal" else -1, 1)
    noise_sd = check_range("noise_sd", noise_sd, 0, 1e100)
    rng = generator(seed)
    X = rng.standard_normal((check_count("n", n, 1), p))
    if structure == "equal":
        common = X.mean(axis=1, keepdims=True)
        X = np.sqrt(1 - rho) * (X - common) + np.sqrt(max(1 + (p - 1) * rho, 0)) * common
    else:
        for j in range(1, p):
            X[:, j] = rho * X[:, j - 1] + np.sqrt(1 - rho**2) * X[:, j]
    y = X @ coef + noise_sd * rng.standard_normal(n)
    return Simulation(X, y, coef, noise_sd, rho, structure)


def simulate_esl(n: int = 300, p: int = 31, *, seed: int = 0) -> Simulation:
    """One run of the simulation in ESL's Figure 3.6.

    All inputs have correlation 0.85. Ten coefficients, at random positions, are normal with
    variance 0.4 and the rest are 0. The noise has variance 6.25.
    """
    rng = generator(seed)
    coef = np.zeros(check_count("p", p, 10))
    coef[rng.choice(p, 10, replace=False)] = rng.normal(0, np.sqrt(0.4), 10)
    return simulate_linear(n, coef, rho=0.85, noise_sd=2.5, seed=rng)
