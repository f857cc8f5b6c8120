"""What `compare_methods` works on, what it asks of a method, and what it hands to one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from ..arrays import Floats, Indices
from ..core import Splits, Target, Variables, listing
from .preparation import Preparation, source_variables
from .targets import balancing_weights, has_rare_class

FEWEST_ROWS = 3  # to train on
MANY_ROWS = 10_000  # from here on, three inner folds tune as well as more


@dataclass(frozen=True, eq=False)
class Training:
    """The raw rows that a method may see, and how it is to tune itself on them."""

    X: pd.DataFrame
    y: np.ndarray
    folds: Splits
    rule: str
    balanced: bool

    @cached_property
    def preparation(self) -> Preparation:
        """Fitted to these rows alone."""
        return Preparation().fit(self.X)

    @cached_property
    def Z(self) -> pd.DataFrame:
        """The prepared rows."""
        return self.preparation.transform(self.X)

    @cached_property
    def variables(self) -> Variables:
        """The column of X behind each column of Z."""
        return source_variables(self.Z, self.Z.columns)


class Fitted(NamedTuple):
    """A pipeline that predicts from raw rows, and the user's variables that it depends on."""

    pipeline: Pipeline
    selected: list[str]
    notes: tuple[str, ...] = ()


class Shape(NamedTuple):
    """The size of the table, and the fewest training rows of an outer and of an inner fold."""

    rows: int
    outer_rows: int
    inner_rows: int
    variables: int
    columns: int  # after the nominal variables have become dummies


class Method(NamedTuple):
    """`obstacle` says why the method cannot take a table of some shape, if it cannot."""

    fit: Callable[[Training], Fitted]
    obstacle: Callable[[Shape], str | None] = lambda shape: None


@dataclass(frozen=True, eq=False)
class Study:
    """The checked table, outer folds and tuning rule on which all the methods are compared."""

    X: pd.DataFrame
    target: Target
    splits: Splits
    rule: str

    @cached_property
    def y(self) -> np.ndarray:
        """The target as the methods get it."""
        return self.target.for_models

    @cached_property
    def balanced(self) -> bool:
        """Whether the classes are given equal total weights."""
        return self.target.classes is not None and has_rare_class(self.target.values)

    @property
    def error_name(self) -> str:
        """What the error measures."""
        if self.target.classes is None:
            return "mean squared error"
        return "balanced error rate" if self.balanced else "error rate"

    @cached_property
    def weights(self) -> Floats:
        """How much each row counts in the error. Classes are balanced among the held-out rows."""
        weights = np.ones(len(self.y))
        if self.balanced:
            tested = np.hstack(self.splits.held_out)
            weights[tested] = balancing_weights(self.y[tested])
        return weights

    @property
    def shape(self) -> Shape:
        """What decides whether a method is feasible."""
        smallest = self.training(min((train for train, _ in self.splits), key=len))
        columns = len(Preparation().fit(self.X).get_feature_names_out())
        fewest = smallest.folds.fewest_training_rows
        return Shape(len(self.y), len(smallest.y), fewest, self.X.shape[1], columns)

    def error(self, fit: Fitted, rows: Indices) -> float:
        """The error of a fitted method on these rows."""
        predicted, y = fit.pipeline.predict(self.X.iloc[rows]), self.y[rows]
        losses = (predicted - y) ** 2 if self.target.classes is None else predicted != y
        return float(np.average(losses, weights=self.weights[rows]))

    def training(self, rows: Indices) -> Training:
        """These rows, to be split for tuning in the same manner as the whole table."""
        few_will_do = isinstance(self.splits.recipe, int) and len(self.y) >= MANY_ROWS
        inner = (replace(self.splits, recipe=3) if few_will_do else self.splits).inner(rows)
        if inner.fewest_training_rows < FEWEST_ROWS:
            raise ValueError(
                f"An inner fold has only {inner.fewest_training_rows} training rows, and "
                f"{FEWEST_ROWS} are needed. The table is too short for these folds, or its groups "
                "are too few or uneven."
            )
        if self.target.classes is not None:
            inner = _with_two_classes(inner, self.y[rows])
        return Training(self.X.iloc[rows], self.y[rows], inner, self.rule, self.balanced)


def _with_two_classes(splits: Splits, y: np.ndarray) -> Splits:
    """The inner folds that can teach something. An early one may not have met a rare class yet."""
    usable = splits.where(lambda train, _: np.any(y[train] != y[train[0]]))
    if len(usable) < 2:
        alone = next(y[train[:1]] for train, _ in splits if np.all(y[train] == y[train[0]]))
        raise ValueError(
            f"A fold's training rows are all of the class {listing(alone)}. Are the rows "
            "sorted or grouped by class? For groups, give row_groups and a number of folds. In "
            "time order, start testing later, with a smaller test_size in TimeSeriesSplit."
        )
    return usable
