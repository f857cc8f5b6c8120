"""Solutions of the homework's functions on both sides of the line between right and wrong."""

from functools import partial
from itertools import product

import numpy as np
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.stats import rankdata


def family(function, **options):
    """The function with each combination of the options."""
    return [
        partial(function, **dict(zip(options, values, strict=True)))
        for values in product(*options.values())
    ]


def rounded(*case, exact, digits):
    return np.vectorize(lambda x: float(f"{x:.{digits}g}"))(exact(*case))


def to_decimals(*case, exact, decimals):
    return np.round(exact(*case), decimals)


def in_single_precision(*case, exact):
    return exact(*(np.float32(x) if np.asarray(x).dtype == float else x for x in case))


def imprecise(exact):
    return [
        *family(rounded, exact=[exact], digits=[3, 4, 5, 6, 7]),
        *family(to_decimals, exact=[exact], decimals=[2, 3, 4, 5, 6]),
        partial(in_single_precision, exact=exact),
    ]


def simulate(rho, n, rng, variance=0.5, shrink=1, shift=0):
    X = rng.multivariate_normal([shift, 0], [[1, shrink * rho], [shrink * rho, 1]], size=n)
    return X, X @ [2, 1] + rng.normal(0, variance**0.5, n)


def ridge(X, y, lam, less=0, jitter=0):
    Z, lam = X - X.mean(axis=0), lam * (1 - less / len(y)) + jitter
    return np.linalg.solve(Z.T @ Z + lam * np.eye(X.shape[1]), Z.T @ y)


def ridge_by_minimize(X, y, lam, method, centre):
    if centre:
        Z, y = X - X.mean(axis=0), y - y.mean()
        start = np.zeros(X.shape[1])
        return minimize(lambda b: np.sum((y - Z @ b) ** 2) + lam * b @ b, start, method=method).x

    def criterion(b):
        return np.sum((y - b[0] - X @ b[1:]) ** 2) + lam * b[1:] @ b[1:]

    return minimize(criterion, np.zeros(X.shape[1] + 1), method=method).x[1:]


def ridge_by_descent(X, y, lam, steps):
    Z, b = X - X.mean(axis=0), np.zeros(X.shape[1])
    A = Z.T @ Z + lam * np.eye(len(b))
    for _ in range(steps):
        b += (Z.T @ y - A @ b) / np.trace(A)
    return b


def df_of(X):
    d2 = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2
    return lambda lam: np.sum(d2 / (d2 + lam))


def df(X, lam, jitter=0):
    return df_of(X)(lam + jitter)


def by_halving(X, target, high, steps=200, close=0, low=0, log=False):
    df = df_of(X)
    for _ in range(steps):
        middle = (low * high) ** 0.5 if log else (low + high) / 2
        if abs(df(middle) - target) < close:
            break
        low, high = (middle, high) if df(middle) > target else (low, middle)
    return middle


def by_brentq(X, target, xtol=1e-12):
    df = df_of(X)
    return brentq(lambda lam: df(lam) - target, 0, 1e9, xtol=xtol)


def by_least_miss(X, target):
    df = df_of(X)
    return minimize_scalar(lambda lam: (df(lam) - target) ** 2, bounds=(0, 1e6)).x


def by_newton(X, target, steps):
    d2, lam = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2, 0
    for _ in range(steps):
        lam += (np.sum(d2 / (d2 + lam)) - target) / np.sum(d2 / (d2 + lam) ** 2)
    return lam


def partial_correlation(x, y, Z, jitter=0):
    A, both = np.c_[np.ones(len(y)), Z], np.c_[x, y]
    left = both - A @ np.linalg.solve(A.T @ A + jitter * np.eye(A.shape[1]), A.T @ both)
    return np.corrcoef(left.T)[0, 1]


def honest_error(X, y, folds, k, score="pearson", jitter=0):
    errors = []
    for fold in np.unique(folds):
        train = folds != fold
        inputs, target, spread = X[train], y[train], X[train].std(axis=0)
        if score == "spearman":
            inputs, target, spread = rankdata(inputs, axis=0), rankdata(target), 1
        centre = (X if score == "shared means" else inputs).mean(axis=0)
        products = (target - (y if score == "shared means" else target).mean()) @ (inputs - centre)
        strength = np.abs(products) / (X.std(axis=0) if score == "shared scales" else spread)
        strength = strength.round(1) if score == "rounded" else strength
        A = np.c_[np.ones(len(y)), X[:, np.argsort(-strength)[:k]]]
        b = np.linalg.solve(A[train].T @ A[train] + jitter * np.eye(k + 1), A[train].T @ y[train])
        errors.append(np.mean((y - A @ b)[~train] ** 2))
    return np.mean(errors)


JITTERS = [1e-10, 1e-8, 1e-7, 1e-6, 1e-5, 1e-3]
METHODS = ["BFGS", "L-BFGS-B", "CG", "SLSQP", "Powell", "Nelder-Mead"]

BORDERLINE = {
    "homework ridge/simulate": [
        *family(simulate, variance=[0.2, 0.25, 0.3, 0.4, 0.43, 0.45, 0.55, 0.58, 0.6, 0.7]),
        *family(simulate, shrink=[0.9, 0.97, 0.98, 0.99]),
        *family(simulate, shift=[0.05, 0.1, 0.15]),
    ],
    "homework ridge/ridge": [
        *family(ridge_by_minimize, method=METHODS, centre=[True, False]),
        *family(ridge_by_descent, steps=[10, 20, 30, 50, 80, 150]),
        *family(ridge, less=[1]),
        *family(ridge, jitter=[1e-3, 0.01, 0.1]),
        *imprecise(ridge),
    ],
    "homework ridge/df": [*family(df, jitter=JITTERS), *imprecise(df)],
    "homework ridge/lam_for_df": [
        *family(by_halving, high=[1e6, 1e9, 1e12], steps=[25, 30, 35, 38, 40, 45, 50]),
        *family(by_halving, high=[1e3, 1e4, 2e4, 3e4, 5e4, 1e5], steps=[50]),
        *family(by_halving, high=[1e9], close=[1e-4, 1e-5, 1e-6, 1e-7, 1e-8]),
        *family(by_halving, high=[1e9], low=[1e-9, 1, 10], steps=[15, 17, 19, 21], log=[True]),
        *family(by_brentq, xtol=[1, 0.1, 1e-3]),
        *family(by_newton, steps=[5, 8, 10, 12, 20]),
        by_least_miss,
        *imprecise(by_brentq),
    ],
    "homework selection/partial_correlation": [
        *family(partial_correlation, jitter=JITTERS),
        *imprecise(partial_correlation),
    ],
    "homework selection/honest_error": [
        *family(honest_error, score=["spearman", "shared means", "shared scales", "rounded"]),
        *family(honest_error, jitter=JITTERS),
        *imprecise(honest_error),
    ],
}
