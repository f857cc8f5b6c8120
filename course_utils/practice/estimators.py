"""The course's functions as scikit-learn estimators, for Pipeline, GridSearchCV and pickle."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from itertools import compress
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, MetaEstimatorMixin, RegressorMixin, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import Data, Floats, Mask
from ..core import RULES, PathMethod, Variables, as_table, check_choice, check_count, is_frame
from ..core.tables import select_columns
from ..linear import Path, cross_validate, lasso_path
from ..ranking import rank_features
from ..wrappers import search_subsets
from ..wrappers.task import may_prepare_inputs
from .preparation import source_variables


class _Estimator(BaseEstimator):
    """Data frames get our checks and are matched by name. Arrays get scikit-learn's checks."""

    def _read(self, X: Data, y: Data, **checks: Any) -> tuple[Data, Data, Variables]:
        """Note the training columns. Return X, y, and the variables behind any dummies."""
        self._by_name = is_frame(X)
        if self._by_name:
            validate_data(self, X, y, skip_check_array=True)
        else:
            X, values = validate_data(self, X, y, ensure_min_samples=2, **checks)
            y = pd.Series(values, y.index) if isinstance(y, pd.Series) else values
        self._names = as_table(X).columns.tolist()
        return X, y, source_variables(X, self._names)


@dataclass(eq=False, repr=False)
class PathRegressor(RegressorMixin, _Estimator):
    """Fit `path_function(X, y, **options)`, and keep the step that cross-validation chooses.

    `rule` is "best" for the least error or "one_se" for the one-standard-error rule. `folds` and
    `seed` are those of `cross_validate`; folds=None takes the path's last step without tuning.
    After a `Preparation`, the dummies of one variable enter a subset together.

    Fitted, it has `fit_` (a Fit), `coef_`, `intercept_` and `selected_`, and holds no data rows.

    >>> import course_utils as cu
    >>> PathRegressor(cu.best_subset, rule="one_se").fit(*cu.load_prostate()).selected_[0]
    'lcavol'
    """

    path_function: Callable[..., Path] = lasso_path
    _: KW_ONLY
    rule: str = "best"
    folds: Any = 10
    seed: int = 0
    options: dict[str, Any] | None = None

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        """Compute the path and choose a step. Rows with one label in `groups` share a fold."""
        check_choice("rule", self.rule, RULES)
        method = PathMethod.of(self.path_function, self.options)
        X, y, variables = self._read(X, y, y_numeric=True)
        method = method.given(groups=_labels_of_dummies(variables))
        if self.folds is None:
            self.fit_ = method(X, y)[-1]
        else:
            options = {"row_groups": groups} | method.options
            cv = cross_validate(method.function, X, y, self.folds, self.seed, **options)
            self.fit_ = getattr(cv, self.rule)
        self.coef_, self.intercept_ = self.fit_.coef.to_numpy(), self.fit_.intercept
        self.selected_ = variables.using(self.fit_.selected)
        return self

    def predict(self, X: Data) -> Floats:
        """A prediction for each row. The columns of a data frame are matched by name."""
        check_is_fitted(self)
        by_name = self._by_name and is_frame(X)
        return self.fit_.predict(X if by_name else validate_data(self, X, reset=False))


class _Selector(SelectorMixin, _Estimator):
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

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        """Rank the columns. `groups` are the `row_groups` of the criteria that have folds."""
        size = check_count("size", self.size, 1)
        X, y, _ = self._read(X, y, ensure_all_finite="allow-nan")
        options = {"row_groups": groups} | (self.options or {})
        self.ranking_ = rank_features(X, y, self.criterion, **options)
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
    the dummies of one variable stay together. Fitted, it has `selected_` and `by_size_`.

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
    seed: int = 0
    n_jobs: int = 1
    options: dict[str, Any] | None = None

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        """Run the search. Rows with one label in `groups` share a fold."""
        check_choice("rule", self.rule, RULES)
        finite = not get_tags(self).input_tags.allow_nan
        X, y, variables = self._read(X, y, ensure_all_finite=finite)
        if is_classifier(self.estimator) and not is_frame(X):
            check_classification_targets(y)
        options = {"groups": _labels_of_dummies(variables), "row_groups": groups}
        options |= self.options or {}
        settings = self.strategy, self.size, self.folds, self.seed, self.n_jobs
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


def _labels_of_dummies(variables: Variables) -> list[str] | None:
    """The option `groups` that keeps dummies together, if there are any."""
    labels = [variables.labels[v] for v in variables.owner]
    return None if labels == variables.names else labels
