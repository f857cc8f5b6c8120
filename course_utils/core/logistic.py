"""Logistic regression by Newton's method, for thousands of small fits at a time.

It is scikit-learn's LogisticRegression(C=1): the summed log loss + sum(b^2) / 2, with the intercept
unpenalised. The penalty lets a fit exist even where the inputs separate the classes.
"""

from functools import cache

import numpy as np
from scipy.linalg import helmert

from ..arrays import Floats


def fit_logistic(Z: Floats, Y: Floats) -> Floats:
    """Fit a model to each table of standardised inputs in Z, whose shape is (tables, p, n).

    Y (classes, n) has each row's weight at its class, and 0 elsewhere. The coefficients have the
    shape (tables, classes - 1, 1 + p): a row for each contrast of the classes, its intercept first.

    >>> fit_logistic(np.array([[[-1.0, 1.0]]]), np.eye(2))[0, 0, 1].round(3).item()
    0.675
    """
    A, Q, weights = _with_ones(Z), _contrasts(len(Y)), Y.sum(axis=0)
    B = np.zeros((len(A), len(Y) - 1, A.shape[1]))
    penalty = np.ones(B.shape[1:])
    penalty[:, 0] = 1e-8  # keeps the intercept finite if a class has no rows

    def objective(B: Floats) -> tuple[Floats, Floats]:
        log_P = _log_softmax(Q @ B @ A)
        return (penalty * B**2).sum(axis=(1, 2)) / 2 - (Y * log_P).sum(axis=(1, 2)), np.exp(log_P)

    value, P = objective(B)
    while True:
        gradient = Q.T @ (P * weights - Y) @ A.mT + penalty * B
        hessian = _hessian(A, weights, P, Q) + np.diag(penalty.ravel())
        step = np.linalg.solve(hessian, gradient.reshape(len(A), -1, 1)).reshape(B.shape)
        decrement = (gradient * step).sum(axis=(1, 2))
        if not np.any(decrement > 1e-6 * (value + 1)):  # so near that this step all but arrives
            return B - step
        while np.any(worse := (trial := objective(B - step))[0] > value * (1 + 1e-10)):
            step[worse] /= 2
        B, (value, P) = B - step, trial


def class_probabilities(B: Floats, Z: Floats) -> Floats:
    """Each model's probabilities for new rows, with the shape (tables, n, classes)."""
    return np.exp(_log_softmax(_contrasts(B.shape[1] + 1) @ B @ _with_ones(Z))).mT


def _with_ones(Z: Floats) -> Floats:
    return np.concatenate([np.ones((len(Z), 1, Z.shape[2])), Z], axis=1)


@cache
def _contrasts(classes: int) -> Floats:
    """Only differences between the classes' scores matter. Two classes have one, the log odds."""
    return np.array([[-0.5], [0.5]]) if classes == 2 else helmert(classes).T


def _log_softmax(scores: Floats) -> Floats:
    scores = scores - scores.max(axis=1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))


def _hessian(A: Floats, weights: Floats, P: Floats, Q: Floats) -> Floats:
    """The second derivatives of the log loss: a block for each pair of contrasts."""
    means, (tables, d, _), count = Q.T @ P, A.shape, Q.shape[1]
    blocks = np.empty((tables, count, count, d, d))
    for j in range(count):
        covariances = (Q[:, j] * Q.T) @ P - means[:, j, None] * means
        blocks[:, j] = A[:, None] * (weights * covariances)[:, :, None] @ A.mT[:, None]
    return blocks.swapaxes(2, 3).reshape(tables, count * d, -1)
