"""Logistic regressions on many subsets of the columns at once, for filters and wrappers."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Indices, Mask
from .equations import Equations
from .glm import GLM
from .newton import newton
from .penalties import ElasticNet

MILD_RIDGE = 1.0  # scikit-learn's C=1. It keeps a fit finite where the inputs separate the classes
AT_ONCE = 32  # subsets; each pays for the products with all the others' columns


def subset_probabilities(X: Floats, y: Indices, classes: int, subsets: Mask, new: Floats) -> Floats:
    """Fit ridge_path(lams=MILD_RIDGE) to each subset of the columns, and predict the `new` rows.

    y holds codes, and `subsets` a row of marks for each fit. The result is subsets x new rows x
    classes. To the solver each subset is a fold that has all the rows but only some columns.

    >>> x = np.array([[-1.0], [1.0]])
    >>> subset_probabilities(x, np.arange(2), 2, np.array([[False], [True]]), x)[:, 1, 1].round(2)
    array([0.5 , 0.66])
    """
    seen, chances = np.unique(y), np.zeros((len(subsets), len(new), classes))
    if len(seen) == 1 or not subsets.any():
        return chances + np.bincount(y, minlength=classes) / len(y)
    whole = GLM.prepare(X, y, "binomial" if len(seen) == 2 else "multinomial", None, None)
    A_new = np.vstack([np.ones(len(new)), ((new - whole.problem.x_mean) / whole.problem.scale).T])
    marks = np.column_stack([np.ones(len(subsets), bool), subsets & (whole.problem.x_sd > 0)])
    for start in range(0, len(subsets), AT_ONCE):
        allowed = marks[start : start + AT_ONCE]
        lines, count = np.flatnonzero(allowed.any(axis=0)), len(allowed)
        b = np.tile(whole.start()[..., lines], (count, 1, 1))
        model = replace(whole.on(lines), weights=np.ones((count, len(y))))
        ridge = np.tile(1.0 * (lines > 0), (count, 1, 1))
        penalty = ElasticNet(0 * ridge, ridge, np.broadcast_to(allowed[:, None, lines], b.shape))
        b = newton(Equations(model, penalty), MILD_RIDGE, b, 1e-7 * len(y))
        mean = model.family.mean(b @ A_new[lines]).mT
        chances[start : start + count, :, seen] = np.dstack([1 - mean, mean])[..., -len(seen) :]
    return chances
