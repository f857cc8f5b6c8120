"""Data for each family, and the objective and its optimality conditions written out afresh."""

import numpy as np
from scipy.special import expit, softmax, xlogy

FAMILIES = ["gaussian", "binomial", "multinomial", "poisson"]


def draw(family, eta, rng):
    """Outcomes whose linear predictor is eta. The three classes have -eta, 0 and eta."""
    if family == "multinomial":
        return np.argmax(np.outer(eta, [-1, 0, 1]) + rng.gumbel(size=(len(eta), 3)), axis=1)
    if family == "binomial":
        return 1 * (rng.random(len(eta)) < expit(eta))
    return rng.poisson(np.exp(eta / 2)) if family == "poisson" else eta + rng.normal(size=len(eta))


def sample(family, n=80, p=6, seed=0):
    """X in unequal units with correlation 0.5, y, whole-number weights and an offset."""
    rng = np.random.default_rng(seed)
    Z = (rng.standard_normal((n, p)) + rng.standard_normal((n, 1))) / np.sqrt(2)
    y = draw(family, Z[:, :3] @ [1.5, -1, 0.5], rng)
    offset = 0.3 * rng.standard_normal((n, 3) if family == "multinomial" else n)
    return Z * (1 + np.arange(p) % 4) + np.arange(p), y, rng.integers(1, 4, n), offset


def as_columns(family, y):
    return 1.0 * (y[:, None] == np.unique(y)) if family == "multinomial" else 1.0 * y[:, None]


def mean_of(family, eta):
    means = {"binomial": expit, "poisson": np.exp, "multinomial": lambda e: softmax(e, axis=1)}
    return means.get(family, np.positive)(eta)


def deviances(family, Y, mean):
    """The deviance of each row."""
    if family == "gaussian":
        return ((Y - mean) ** 2).sum(axis=1)
    if family == "poisson":
        return 2 * (xlogy(Y, Y / mean) - Y + mean).sum(axis=1)
    other = xlogy(1 - Y, 1 - mean) if family == "binomial" else 0
    return -2 * (xlogy(Y, mean) + other).sum(axis=1)


def violation(path, X, y, l2_ratio=0.0, weights=None, offset=None, factors=1.0, standardize=True):
    """The worst miss of the optimality conditions at any step, as a share of lam_max."""
    X, Y = np.asarray(X, dtype=float), as_columns(path.family, np.asarray(y))
    w = np.ones(len(X)) if weights is None else weights
    centred = X - np.average(X, axis=0, weights=w)
    sd = np.sqrt(np.average(centred**2, axis=0, weights=w))
    scale = np.where(sd > 1e-12, sd, 1) if standardize else np.ones(len(sd))
    Z, misses = centred / scale, []
    for lam, coef, intercept in zip(path.lam, path.coef, path.intercept, strict=True):
        coef = np.atleast_2d(coef)
        eta = intercept + X @ coef.T + (0 if offset is None else offset.reshape(len(X), -1))
        residuals, b = w * (Y - mean_of(path.family, eta)).T, coef * scale
        pull = 2 * residuals @ Z - 2 * lam * l2_ratio * factors * b
        bound = lam * (1 - l2_ratio) * factors
        miss = np.where(b != 0, np.abs(pull - bound * np.sign(b)), np.abs(pull) - bound)
        misses.append(max(miss.max(), 2 * np.abs(residuals.sum(axis=1)).max()))
    return max(misses) / (2 * np.abs(w * (Y - np.average(Y, axis=0, weights=w)).T @ Z).max() + 1e-6)
