"""The errors by which `compare_methods` can judge held-out predictions. Less is always better."""

import numpy as np
from scipy.special import xlogy
from sklearn.metrics import roc_auc_score

from ..arrays import Floats, Indices

FOR_NUMBERS = {
    "deviance": "mean Poisson deviance",
    "squared_error": "mean squared error",
    "absolute_error": "mean absolute error",
}
FOR_CLASSES = {
    "deviance": "mean deviance",
    "error_rate": "error rate",
    "balanced_error_rate": "balanced error rate",
    "auc": "1 - AUC",
}
LEAST_CHANCE = 1e-10  # so that one confident miss does not make the deviance infinite


def losses(score: str, y: np.ndarray, mean: Floats, named: Indices | None = None) -> Floats:
    """Each row's error. For classes y holds codes, `mean` probabilities, and `named` the answer.

    >>> losses("deviance", np.array([0, 2]), np.array([1.0, 2.0])).tolist()
    [2.0, 0.0]
    """
    if score.endswith("error_rate"):
        return np.where(named == y, 0.0, 1.0)
    if mean.ndim == 2:
        return -2 * np.log(np.maximum(mean[np.arange(len(y)), y], LEAST_CHANCE))
    if score == "deviance":
        return 2 * (xlogy(y, y / np.maximum(mean, LEAST_CHANCE)) - y + mean)
    return np.abs(y - mean) ** (2 if score == "squared_error" else 1)


def missed_area(y: Indices, chances: Floats) -> float:
    """1 - AUC, averaged over each class against the rest."""
    if len(present := np.unique(y)) < 2:
        raise ValueError(
            "The AUC is undefined in a fold whose held-out rows are all of one class. "
            "Use fewer folds, or score='deviance'."
        )
    return 1 - float(np.mean([roc_auc_score(y == k, chances[:, k]) for k in present]))
