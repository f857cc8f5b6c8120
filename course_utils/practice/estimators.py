"""The course's functions as scikit-learn estimators, for Pipeline, GridSearchCV and pickle."""

from collections.abc import Callable
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, MetaEstimatorMixin, RegressorMixin, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import Data, Floats, Mask
from ..core import as_table, as_target, check_choice, check_count, listing
from ..linear.lasso import lasso_path
from ..linear.path import Path
from ..linear.tuning import cross_validate
from ..ranking.rank import rank_features
from ..wrappers.result import Search
from ..wrappers.search import search_subsets
from .dummies import variables_of, with_groups

RULES = ["best", "one_se"]


class PathRegressor(RegressorMixin, BaseEstimator):
    """Fit `path_function(X, y, **options)`, and keep the step that cross-validation chooses.

    `rule` is "best" for the least error or "one_se" for the one-standard-error rule. `folds` and
    `seed` are those of `cross_validate`; folds=None takes the path's last step without tuning.
    After a `Preparation`, the dummies of one variable enter a subset together.

    Fitted, it has `fit_` (a Fit), `coef_`, `intercept_` and `selected_`, and holds no data rows.

    >>> import course_utils as cu
    >>> PathRegressor(cu.best_subset, rule="one_se").fit(*cu.load_prostate()).selected_[0]
    'lcavol'
    """

    def __init__(
        self,
        path_function: Callable[..., Path] = lasso_path,
        *,
        rule: str = "best",
        folds: Any = 10,
        seed: int = 0,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.path_function = path_function
        self.rule = rule
        self.folds = folds
        self.seed = seed
        self.options = options

    def fit(self, X: Data, y: Data) -> Self:
        """Compute the path and choose a step."""
        check_choice("rule", self.rule, RULES)
        check_path_function(self.path_function)
        table, y = _training_rows(self, X, y, y_numeric=True)
        options = with_groups(self.path_function, table.columns, self.options)
        if self.folds is None:
            self.fit_ = self.path_function(table, y, **options)[-1]
        else:
            cv = cross_validate(self.path_function, table, y, self.folds, self.seed, **options)
            self.fit_ = getattr(cv, self.rule)
        self.coef_, self.intercept_ = self.fit_.coef.to_numpy(), self.fit_.intercept
        self.selected_ = variables_of(self.fit_.selected)
        return self

    def predict(self, X: Data) -> Floats:
        """A prediction for each row. The columns of a DataFrame are matched by name."""
        check_is_fitted(self)
        by_name = isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_")
        if by_name:
            return self.fit_.predict(X)
        return self.fit_.predict(validate_data(self, _in_training_order(self, X), reset=False))


class _Selector(SelectorMixin, BaseEstimator):
    """A selector whose `fit` sets `support_`."""

    support_: Mask

    def transform(self, X: Data) -> Data:
        """The chosen columns. A DataFrame is matched by name, and keeps its names and types."""
        check_is_fitted(self)
        if not (isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_")):
            return super().transform(_in_training_order(self, X))
        chosen = self.get_feature_names_out().tolist()
        if absent := [name for name in chosen if name not in X]:
            raise ValueError(f"X lacks the chosen columns {listing(absent)}. Add them.")
        return X[chosen]

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class RankSelector(_Selector):
    """Keep the `size` columns that `rank_features(X, y, criterion, **options)` puts first.

    It takes nominal columns and missing values as they are, so put it before a `Preparation`.
    If X has no more than `size` columns, all stay. Fitted, it has `ranking_` and `selected_`.

    >>> import course_utils as cu
    >>> RankSelector(size=2).fit(*cu.load_iris()).selected_
    ['petal_length', 'petal_width']
    """

    def __init__(
        self, criterion: str = "auto", size: int = 10, *, options: dict[str, Any] | None = None
    ) -> None:
        self.criterion = criterion
        self.size = size
        self.options = options

    def fit(self, X: Data, y: Data) -> Self:
        """Rank the columns."""
        size = check_count("size", self.size, 1)
        table, y = _training_rows(self, X, y, ensure_all_finite="allow-nan")
        self.ranking_ = rank_features(table, y, self.criterion, **(self.options or {}))
        self.support_ = table.columns.isin(self.ranking_.index[:size])
        self.selected_ = table.columns[self.support_].tolist()
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class WrapperSelector(MetaEstimatorMixin, _Selector):
    """Keep the columns that `search_subsets(estimator, X, y, strategy, size, ...)` chooses.

    With size=None the error decides, and may keep no column at all; rule="one_se" then takes the
    smallest subset tried that is within one standard error of the best. After a `Preparation`,
    the dummies of one variable stay together. Fitted, it has `selected_` and `by_size_`.

    >>> import course_utils as cu
    >>> from sklearn.linear_model import LinearRegression
    >>> WrapperSelector(LinearRegression(), size=2).fit(*cu.load_prostate()).selected_
    ['lcavol', 'lweight']
    """

    def __init__(
        self,
        estimator: Any,
        strategy: str = "forward",
        size: int | None = None,
        *,
        rule: str = "best",
        folds: Any = 5,
        seed: int = 0,
        n_jobs: int = 1,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.estimator = estimator
        self.strategy = strategy
        self.size = size
        self.rule = rule
        self.folds = folds
        self.seed = seed
        self.n_jobs = n_jobs
        self.options = options

    def fit(self, X: Data, y: Data) -> Self:
        """Run the search."""
        check_choice("rule", self.rule, RULES)
        table, y = _training_rows(self, X, y)
        if is_classifier(self.estimator) and not isinstance(X, pd.DataFrame):
            check_classification_targets(y)
        options = with_groups(search_subsets, table.columns, self.options)
        settings = self.strategy, self.size, self.folds, self.seed, self.n_jobs
        found = search_subsets(self.estimator, table, y, *settings, **options)
        columns = chosen_columns(found, self.rule if self.size is None else "best")
        self.by_size_, self.support_ = found.to_frame(), table.columns.isin(columns)
        self.selected_ = variables_of(columns)
        return self


def chosen_columns(found: Search, rule: str) -> list[str]:
    """The best subset, or the smallest one tried that is within one standard error of it."""
    if rule == "best":
        return found.selected
    tried = found.history
    close = tried[tried["error"] <= found.error + found.se]
    return list(close.sort_values(["size", "error"])["subset"].iloc[0])


def check_path_function(function: Any) -> None:
    """Refuse a name, or a path that has been computed, in place of the function."""
    if not callable(function):
        raise ValueError(
            "The method must be a path function itself, such as cu.lasso_path with no quotes "
            f"and no brackets, not a {type(function).__name__}."
        )


def _in_training_order(estimator: Any, X: Data) -> Data:
    """scikit-learn ignores column labels that are numbers, and would read them in any order."""
    labels = estimator._labels
    if labels is None or not isinstance(X, pd.DataFrame) or X.columns.equals(labels):
        return X
    return X[labels] if labels.isin(X.columns).all() else X


def _training_rows(estimator: Any, X: Data, y: Data, **checks: Any) -> tuple[pd.DataFrame, Data]:
    """Note the columns on the estimator. Arrays get scikit-learn's checks, and tables ours."""
    estimator._labels = X.columns if isinstance(X, pd.DataFrame) else None
    if not isinstance(X, pd.DataFrame):
        X, y = validate_data(estimator, X, y, ensure_min_samples=2, **checks)
        return as_table(X), y
    validate_data(estimator, X, y, skip_check_array=True)
    return as_table(X), as_target(y, X).to_numpy()
