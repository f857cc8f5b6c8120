"""The checked table, folds and settings on which all the methods are compared."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import TimeSeriesSplit

from ..arrays import Floats, Indices
from ..core import check_choice, listing
from ..core.resampling import Split, Splits, make_splits, restrict_folds
from .classifiers import CLASSIFIERS
from .halves import TIME_BLOCKS, block_halves, fold_blocks, random_halves, time_blocks
from .methods import Method, Shape, Training
from .preparation import Preparation
from .regressors import REGRESSORS
from .targets import balancing_weights, has_rare_class

MOST_FOLDS = 20
FEWEST_ROWS = 3  # to train on
MANY_ROWS = 10_000  # from here on, three inner folds tune as well as more


@dataclass(frozen=True, eq=False)
class Study:
    """`codes` numbers the classes of y, and is None for a numeric target."""

    X: pd.DataFrame
    y: np.ndarray
    codes: Indices | None
    folds: Any
    seed: int
    rule: str

    @property
    def balanced(self) -> bool:
        """Whether the classes are given equal total weights."""
        return self.codes is not None and has_rare_class(self.codes)

    @property
    def error_name(self) -> str:
        """What the error measures."""
        if self.codes is None:
            return "mean squared error"
        return "balanced error rate" if self.balanced else "error rate"

    @property
    def weights(self) -> Floats:
        """How much each row counts in the error. Classes are balanced among the held-out rows."""
        weights = np.ones(len(self.y))
        if self.balanced:
            tested = np.concatenate([test for _, test in self.splits])
            weights[tested] = balancing_weights(self.y[tested])
        return weights

    @property
    def methods(self) -> dict[str, Method]:
        """Every method for this kind of target."""
        return REGRESSORS if self.codes is None else CLASSIFIERS

    def losses(self, predicted: np.ndarray, rows: Indices) -> Floats:
        """The loss of each prediction."""
        y = self.y[rows]
        return (predicted - y) ** 2 if self.codes is None else (predicted != y).astype(float)

    @cached_property
    def splits(self) -> Splits:
        """The folds that measure the error."""
        splits = make_splits(self.folds, len(self.y), seed=self.seed, classes=self.codes)
        if len(splits) > MOST_FOLDS:
            raise ValueError(
                f"{len(splits)} folds, each with folds inside it, would be slow; the limit is "
                f"{MOST_FOLDS}. For groups, give folds=list(GroupKFold(5).split(X, y, groups))."
            )
        return splits

    def training(self, rows: Indices) -> Training:
        """These rows, to be split for tuning in the same manner as the whole table."""
        inner, codes = self._inner_folds(rows), None if self.codes is None else self.codes[rows]
        splits = make_splits(inner, len(rows), seed=self.seed, classes=codes)
        _require_enough_rows(splits)
        if codes is not None:
            inner = _with_two_classes(splits, self.y[rows])
        return Training(self.X.iloc[rows], self.y[rows], inner, self.seed, self.rule, self.balanced)

    def halves(self, pairs: int) -> tuple[list[Indices], list[str]]:
        """Pairs of halves that keep together what the folds keep together, and a note on how."""
        n = len(self.y)
        in_stretches = all(np.ptp(test) < len(test) for _, test in self.splits)
        if self._listed and not self._in_time_order:
            blocks, made_of = fold_blocks(self.splits, n), "whole folds, so no group is divided"
            if blocks.max() == 2:
                made_of += ". With three folds it has two, so the halves overlap and agree too well"
        elif in_stretches or self._in_time_order:
            blocks, made_of = time_blocks(n), f"{TIME_BLOCKS // 2} stretches of consecutive rows"
        else:
            return random_halves(n, pairs, self.seed, self.codes), []
        return block_halves(blocks, pairs, self.seed), [f"Each half is made of {made_of}."]

    def feasible(self, wanted: Collection[str] | None) -> tuple[list[str], list[str]]:
        """The wanted methods that can take this table, and a note on each that cannot."""
        names = list(self.methods) if wanted is None else wanted
        names = [names] if isinstance(names, str) else list(dict.fromkeys(names))
        for name in names:
            check_choice("Each method for this target", name, self.methods)
        shape = self._shape()
        obstacles = {name: why for name in names if (why := self.methods[name].obstacle(shape))}
        notes = [f"Left out {name}: {why}." for name, why in obstacles.items()]
        if len(obstacles) == len(names):
            raise ValueError(" ".join([*notes, f"Choose from {listing(self.methods, 20)}."]))
        return [name for name in names if name not in obstacles], notes

    @property
    def _listed(self) -> bool:
        """Whether the folds name rows of this table, and are no recipe for splitting any rows."""
        return np.iterable(self.folds)

    @property
    def _in_time_order(self) -> bool:
        return all(train.max() < test.min() for train, test in self.splits)

    def _inner_folds(self, rows: Indices) -> Any:
        if isinstance(self.folds, Integral):
            return 3 if len(self.y) >= MANY_ROWS else min(int(self.folds), len(rows))
        if self._listed and self._in_time_order:  # the first training rows hold none of the folds
            gap = min(test.min() - train.max() - 1 for train, test in self.splits)
            return TimeSeriesSplit(len(self.splits), gap=int(gap))
        try:
            return restrict_folds(self.folds, rows, len(self.y))
        except ValueError:
            raise ValueError(
                "Inside an outer fold, fewer than two of the given folds remain for tuning. Use "
                "more folds or, for time order, sort the rows and give TimeSeriesSplit(5)."
            ) from None

    def _shape(self) -> Shape:
        smallest = self.training(min((train for train, _ in self.splits), key=len))
        inner = make_splits(smallest.folds, len(smallest.y), seed=self.seed)
        columns = len(Preparation().fit(self.X).get_feature_names_out())
        fewest = min(len(train) for train, _ in inner)
        return Shape(len(self.y), len(smallest.y), fewest, self.X.shape[1], columns)


def _require_enough_rows(splits: Splits) -> None:
    if (fewest := min(len(train) for train, _ in splits)) < FEWEST_ROWS:
        raise ValueError(
            f"An inner fold has only {fewest} training rows, and {FEWEST_ROWS} are needed. "
            "The table is too short for these folds, or its groups are too few or uneven."
        )


def _with_two_classes(splits: Splits, y: np.ndarray) -> list[Split]:
    """The inner folds that can teach something. An early one may not have met a rare class yet."""
    alike = [train for train, _ in splits if np.all(y[train] == y[train[0]])]
    if len(splits) - len(alike) < 2:
        raise ValueError(
            f"A fold's training rows are all of the class {listing(y[alike[0][:1]])}. Are the rows "
            "sorted or grouped by class? For groups, try the folds of StratifiedGroupKFold. In "
            "time order, start testing later, with a smaller test_size in TimeSeriesSplit."
        )
    return [(train, test) for train, test in splits if np.any(y[train] != y[train[0]])]
