"""The methods that `compare_methods` tries on classes, and their limits.

All end in a logistic regression, so that they differ only in how they choose its inputs. They tune
themselves by the log loss, which unlike the error rate notices a small improvement.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from ..arrays import Data, Floats
from ..core import Split, choose
from ..core.logistic import class_probabilities, fit_logistic
from ..ranking import rank_features
from .estimators import WrapperSelector
from .preparation import Preparation
from .study import Fitted, Method, Shape, Training
from .targets import balancing_weights

FILTER_SIZES = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64]
L1_STRENGTHS = np.geomspace(4, 4000, 7)  # C times the number of rows; below 2 nothing enters
MOST_FOR_NEWTON = 100  # coefficients
FEW_CLASSES = 5
MOST_WRAPPER_WORK = {"forward": 30, "backward": 12}  # variables, with up to 2,000 rows


class QuickLogistic(ClassifierMixin, BaseEstimator):
    """LogisticRegression for standardised inputs, without the checks that slow a small fit."""

    def __init__(self, balanced: bool = False) -> None:
        self.balanced = balanced

    def fit(self, Z: Floats, y: np.ndarray) -> Self:
        """Find the coefficients by Newton's method."""
        self.classes_, codes = np.unique(y, return_inverse=True)
        Y = np.eye(len(self.classes_))[:, codes]
        if self.balanced:
            Y *= len(y) / len(Y) / Y.sum(axis=1, keepdims=True)
        self.coefficients_ = fit_logistic(Z.T[None], Y)
        return self

    def predict_proba(self, Z: Floats) -> Floats:
        """The probability of each class (columns) for each row."""
        return class_probabilities(self.coefficients_, Z.T[None])[0]

    def predict(self, Z: Floats) -> np.ndarray:
        """The likeliest class."""
        return self.classes_[self.predict_proba(Z).argmax(axis=1)]


def _logistic(rows: Training, **options: Any) -> LogisticRegression:
    weights = "balanced" if rows.balanced else None
    return LogisticRegression(class_weight=weights, max_iter=2000, **options)


def _quickest(rows: Training, columns: int) -> Any:
    """The quickest model that gives the fit of `_logistic` on this many columns."""
    if columns == 0:
        return DummyClassifier()
    classes = len(np.unique(rows.y))
    quick = classes <= FEW_CLASSES and columns * (classes - 1) <= MOST_FOR_NEWTON
    return QuickLogistic(rows.balanced) if quick else _logistic(rows)


def _l1_logistic(rows: Training, strength: float) -> OneVsRestClassifier:
    """One class against the rest. Scaling the intercept up keeps liblinear from shrinking it."""
    before_1_8 = LogisticRegression().get_params().get("penalty") == "l2"
    penalty = {"penalty": "l1"} if before_1_8 else {"l1_ratio": 1}
    solver = {"solver": "liblinear", "intercept_scaling": 10, "random_state": rows.folds.seed}
    return OneVsRestClassifier(_logistic(rows, C=strength / len(rows.y), **penalty, **solver))


def _log_likelihood(model: Any, Z: Data, y: np.ndarray, *, balanced: bool) -> float:
    """The mean log probability given to the true class, even if the model has never seen it."""
    if balanced and isinstance(model, DummyClassifier):  # it has not weighted the classes
        return -float(np.log(len(model.classes_)))
    given = np.sum(model.predict_proba(Z) * (y[:, None] == model.classes_), axis=1)
    weights = balancing_weights(y) if balanced else None
    return float(np.average(np.log(np.maximum(given, 1e-6)), weights=weights))


def _loss(rows: Training, model: Any, Z: Floats, split: Split) -> float:
    train, test = split
    model.fit(Z[train], rows.y[train])
    return -_log_likelihood(model, Z[test], rows.y[test], balanced=rows.balanced)


def _tune(rows: Training, losses: Callable[[Split], list[float]]) -> int:
    """Which of the settings, listed from the simplest, the rule chooses."""
    pooled = rows.folds.score(lambda fold: losses(rows.folds[fold]))
    return choose(pooled.mean, pooled.se, rows.rule)


def _scaled(rows: Training) -> Floats:
    return StandardScaler().set_output(transform="default").fit_transform(rows.Z.to_numpy())


def _pipeline(rows: Training, model: Any, variables: list[str] | None = None) -> Pipeline:
    steps = [("prepare", Preparation(variables)), ("scale", StandardScaler()), ("model", model)]
    return Pipeline(steps).fit(rows.X, rows.y)


def _on(rows: Training, variables: list[str]) -> Fitted:
    model = _logistic(rows) if variables else DummyClassifier()
    return Fitted(_pipeline(rows, model, variables or None), variables)


def _filter(criterion: str, rows: Training) -> Fitted:
    """Rank the raw columns anew in each inner fold, and tune how many to keep."""
    Z, owners = _scaled(rows), pd.Index(rows.variables.labels)[rows.variables.owner]
    X = rows.X[owners.unique()]
    sizes = sorted({min(size, X.shape[1]) for size in FILTER_SIZES})

    def ranked(part: Any) -> pd.Index:
        return rank_features(X.iloc[part], rows.y[part], criterion, target="classes").index

    def losses(split: Split) -> list[float]:
        order = ranked(split[0])
        parts = (Z[:, owners.isin(order[:k])] for k in sizes)
        return [_loss(rows, _quickest(rows, part.shape[1]), part, split) for part in parts]

    return _on(rows, ranked(slice(None))[: sizes[_tune(rows, losses)]].tolist())


def _wrapper(strategy: str, rows: Training) -> Fitted:
    Z, codes = _scaled(rows), np.unique(rows.y, return_inverse=True)[1]
    options = {"scoring": partial(_log_likelihood, balanced=rows.balanced), "patience": 1}
    selector = WrapperSelector(_quickest(rows, Z.shape[1]), strategy, rule=rows.rule)
    selector.set_params(folds=rows.folds, options=options | {"groups": rows.variables.owner})
    return _on(rows, rows.variables.using(rows.Z.columns[selector.fit(Z, codes).support_]))


def _l1(rows: Training) -> Fitted:
    Z = _scaled(rows)

    def losses(split: Split) -> list[float]:
        return [_loss(rows, _l1_logistic(rows, strength), Z, split) for strength in L1_STRENGTHS]

    pipeline = _pipeline(rows, _l1_logistic(rows, L1_STRENGTHS[_tune(rows, losses)]))
    used = np.any([one.coef_[0] != 0 for one in pipeline[-1].estimators_], axis=0)
    return Fitted(pipeline, rows.variables.using(rows.Z.columns[used]))


def _beyond_wrapper(strategy: str, shape: Shape) -> str | None:
    """Its time grows with the square of the variables and, in a long table, with the rows."""
    most = int(MOST_WRAPPER_WORK[strategy] / np.sqrt(max(shape.rows / 2000, 1)))
    if shape.variables <= most:
        return None
    return (
        f"it refits the model for every subset, so with {shape.rows} rows the limit here is "
        f"{most} variables, and there are {shape.variables}"
    )


CLASSIFIERS = {
    "no inputs": Method(lambda rows: _on(rows, [])),
    "all inputs": Method(lambda rows: _on(rows, rows.variables.labels)),
    "test filter": Method(partial(_filter, "auto")),
    "information filter": Method(partial(_filter, "mutual_info")),
    "forward wrapper": Method(partial(_wrapper, "forward"), partial(_beyond_wrapper, "forward")),
    "backward wrapper": Method(partial(_wrapper, "backward"), partial(_beyond_wrapper, "backward")),
    "L1 logistic": Method(_l1),
}
