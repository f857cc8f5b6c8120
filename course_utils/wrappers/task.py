"""What a wrapper works on: a model, a table, a target, the folds and a measure of error."""

from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.utils import get_tags

from ..arrays import Data, Floats
from ..core import (
    as_table,
    as_target,
    check_classes,
    check_response,
    is_nominal,
    listing,
    nominal_columns,
)
from ..core.resampling import Splits, make_splits, mean_and_se

Columns: TypeAlias = tuple[int, ...]  # positions in X, in increasing order


@dataclass(frozen=True, eq=False)
class Task:
    """A checked problem. `numbers` is the table as doubles, or None if it holds categories."""

    model: Any
    table: pd.DataFrame
    numbers: Floats | None
    as_frames: bool  # whether the model is given DataFrames
    y: np.ndarray
    classifies: bool
    splits: Splits
    scoring: Any

    @classmethod
    def prepare(cls, model: Any, X: Data, y: Data, folds: Any, seed: int, scoring: Any) -> Self:
        """Check the input and draw the folds, which every subset will share."""
        model, table = _seeded_copy(model, seed), as_table(X)
        classifies, classes = is_classifier(model), None
        if classifies:
            classes, target = check_classes(y, X)[0], np.asarray(as_target(y, X))
            if target.dtype.kind == "f" and (target % 1 != 0).any():
                raise ValueError(
                    "y holds fractions, but the model is a classifier. Use a regressor."
                )
        else:
            target = _numeric_target(y, X)
        numbers = None
        if not (nominal := table.columns[nominal_columns(table)].tolist()):
            numbers = table.to_numpy(dtype=float, na_value=np.nan)
        elif not _may_read_categories(model):
            raise ValueError(
                f"X has text or categories in {listing(nominal)}, and {type(model).__name__} needs "
                "numbers. Use a pipeline that encodes them, or pd.get_dummies(X) with `groups`."
            )
        as_frames = numbers is None or (isinstance(X, pd.DataFrame) and _may_read_names(model))
        splits = make_splits(folds, len(table), seed=seed, classes=classes)
        return cls(model, table, numbers, as_frames, target, classifies, splits, scoring)

    def inputs(self, columns: Columns, rows: Any = slice(None)) -> Data:
        """Part of the table, in the form that the model takes."""
        if self.as_frames or self.numbers is None:
            return self.table.iloc[rows, list(columns)]
        return self.numbers[:, list(columns)][rows].copy()

    def fit(self, columns: Columns, rows: Any = slice(None)) -> Any:
        """A new copy of the model, fitted. With no columns: the mean, or the commonest class."""
        constant = DummyClassifier if self.classifies else DummyRegressor
        model = clone(self.model) if columns else constant()
        model.fit(self.inputs(columns, rows), self.y[rows].copy())
        return model

    def loss(self, predicted: np.ndarray, rows: Any) -> float:
        """The error rate, or the mean squared error, of predictions for these rows."""
        predicted, y = np.ravel(predicted), self.y[rows]
        return float(np.mean(predicted != y if self.classifies else (predicted - y) ** 2))

    def mean_and_se(self, errors: Floats) -> tuple[Floats, Floats]:
        """Pool errors that have the folds on their last axis, weighting each fold by its rows."""
        return mean_and_se(errors, np.array([len(test) for _, test in self.splits]))

    @property
    def error_name(self) -> str:
        """What the error measures, for headings and axes."""
        if self.scoring is None:
            return "error rate" if self.classifies else "mean squared error"
        if not isinstance(self.scoring, str):
            return "negative score"
        return self.scoring[4:] if self.scoring.startswith("neg_") else f"1 - {self.scoring}"


def _seeded_copy(model: Any, seed: int) -> Any:
    """An unfitted copy in which every random_state that was None is `seed`."""
    if isinstance(model, type):
        raise ValueError(f"model must be an instance. Write {model.__name__}(), with brackets.")
    if not all(hasattr(model, name) for name in ("fit", "predict", "get_params")):
        raise ValueError(
            "The first argument must be a scikit-learn model that predicts, such as "
            f"LinearRegression(), not a {type(model).__name__}."
        )
    unseeded = {
        name: seed
        for name, value in model.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    }
    return clone(model).set_params(**unseeded)


def _numeric_target(y: Data, X: Data) -> Floats:
    if is_nominal(as_target(y, X)):
        raise ValueError("y holds categories, but the model is a regressor. Use a classifier.")
    return check_response(y, X)


def _may_read_names(model: Any) -> bool:
    """Pipelines and users' own models may. Other models get arrays, which are faster."""
    if not type(model).__module__.startswith("sklearn."):
        return True
    return any("__" in name for name in model.get_params())


def _may_read_categories(model: Any) -> bool:
    """Most models cannot, and would take categories that are coded 1, 2, 3 for numbers."""
    if _may_read_names(model) or "categorical_features" in model.get_params():
        return True
    return get_tags(model).input_tags.categorical
