"""Ranking and wrapper search as scikit-learn selectors."""

from dataclasses import KW_ONLY, dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, MetaEstimatorMixin, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..arrays import Data, Floats, Indices, Mask
from ..core import RULES, as_table, check_choice, check_count, is_frame
from ..core.tables import per_row, select_columns
from ..ranking import rank_features
from ..ranking.criteria import MODELS
from ..wrappers import search_subsets
from ..wrappers.task import may_prepare_inputs
from .estimators import Estimator, labels_of_dummies

MOST_REPEATS = 20  # of a row, on average


class _Selector(SelectorMixin, Estimator):
    """A selector whose `fit` sets `support_`."""

    support_: Mask

    def transform(self, X: Data) -> Data:
        """The chosen columns. A DataFrame is matched by name, and keeps its names and types."""
        check_is_fitted(self)
        if self._by_name and is_frame(X):
            return select_columns(X, list(compress(self._names, self.support_)))
        return super().transform(X)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@dataclass(eq=False, repr=False)
class RankSelector(_Selector):
    """Keep the `size` columns that `rank_features(X, y, criterion, **options)` puts first.

    It takes nominal columns and missing values as they are, so put it before a `Preparation`.
    If X has no more than `size` columns, all stay. Fitted, it has `ranking_` and `selected_`.

    >>> import course_utils as cu
    >>> RankSelector(size=2).fit(*cu.load_iris()).selected_
    ['petal_length', 'petal_width']
    """

    criterion: str = "auto"
    size: int = 10
    _: KW_ONLY
    options: dict[str, Any] | None = None

    def fit(self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None) -> Self:
        """Rank the columns. `groups` are the `row_groups` of the criteria that have folds.

        Rows are repeated in proportion to their weights, so `ranking_` then has no p-values.
        """
        size, given = check_count("size", self.size, 1), [y, sample_weight, groups]
        X, (y, weights, groups), _ = self._read(X, given, ensure_all_finite="allow-nan")
        if weights is not None:
            rows = _repeated_rows(weights)
            groups = rows if groups is None else per_row(groups, X, "groups").to_numpy()[rows]
            X, y = (v.iloc[rows].reset_index(drop=True) for v in (as_table(X), per_row(y, X, "y")))
        options: dict[str, Any] = {"row_groups": groups if self.criterion in MODELS else None}
        self.ranking_ = rank_features(X, y, self.criterion, **options | (self.options or {}))
        if weights is not None:
            self.ranking_ = self.ranking_.drop(columns=["p_value", "q_value", "n"])
        self.support_ = pd.Index(self._names).isin(self.ranking_.index[:size])
        self.selected_ = list(compress(self._names, self.support_))
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


@dataclass(eq=False, repr=False)
class WrapperSelector(MetaEstimatorMixin, _Selector):
    """Keep the columns that `search_subsets(estimator, X, y, strategy, size, ...)` chooses.

    With size=None the error decides, and may keep no column at all; rule="one_se" then takes the
    smallest subset tried that is within one standard error of the best. After a `Preparation`,
    the dummies of one variable stay together. `cv` is scikit-learn's name for `folds`.
    Fitted, it has `selected_` and `by_size_`.

    >>> import course_utils as cu
    >>> from sklearn.linear_model import LinearRegression
    >>> WrapperSelector(LinearRegression(), size=2).fit(*cu.load_prostate()).selected_
    ['lcavol', 'lweight']
    """

    estimator: Any
    strategy: str = "forward"
    size: int | None = None
    _: KW_ONLY
    rule: str = "best"
    folds: Any = 5
    cv: Any = None
    seed: int = 0
    n_jobs: int = 1
    options: dict[str, Any] | None = None

    def fit(self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None) -> Self:
        """Run the search. Rows with one label in `groups` share a fold."""
        check_choice("rule", self.rule, RULES)
        finite = not get_tags(self).input_tags.allow_nan
        given = [y, sample_weight, groups]
        X, (y, weights, groups), variables = self._read(X, given, ensure_all_finite=finite)
        if is_classifier(self.estimator) and not is_frame(X):
            check_classification_targets(y)
        options = {"groups": labels_of_dummies(variables), "row_groups": groups, "weights": weights}
        options |= self.options or {}
        folds = self.folds if self.cv is None else self.cv
        settings = self.strategy, self.size, folds, self.seed, self.n_jobs
        found = search_subsets(self.estimator, X, y, *settings, **options)
        columns = found.selected if self.rule == "best" else found.one_se
        self.by_size_, self.support_ = found.to_frame(), pd.Index(self._names).isin(columns)
        self.selected_ = variables.using(columns)
        return self

    def __sklearn_tags__(self) -> Any:
        tags, model = super().__sklearn_tags__(), self.estimator
        if isinstance(model, BaseEstimator):
            takes_gaps = get_tags(model).input_tags.allow_nan
            tags.input_tags.allow_nan = takes_gaps or may_prepare_inputs(model)
        return tags


def _repeated_rows(weights: Floats) -> Indices:
    """Each row as often as its weight says, or as nearly in proportion as whole numbers allow."""
    most = MOST_REPEATS * len(weights)
    if np.any(weights % 1) or weights.sum() > most:
        weights = np.diff(np.round(np.cumsum(weights) * most / weights.sum()), prepend=0)
    return np.repeat(np.arange(len(weights)), weights.astype(int))
