"""Choosing a step of any path by K-fold cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import check_regression
from ..core.resampling import Split, make_splits, mean_and_se
from ..progress import progress
from .elastic_net import elastic_net_path
from .fit import PrintsAsTable
from .lasso import lasso_path, relaxed_lasso_path
from .path import Fit, Path
from .penalised import PenalisedPath

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_REFIT_THEMSELVES = (lasso_path, elastic_net_path, relaxed_lasso_path)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(PrintsAsTable):
    """The mean squared error of each step of `path` (columns) in each fold (rows)."""

    path: Path
    errors: Floats
    fold_sizes: Floats

    @property
    def mean(self) -> Floats:
        """The mean squared error over all held-out rows, at each step."""
        return mean_and_se(self.errors.T, self.fold_sizes)[0]

    @property
    def se(self) -> Floats:
        """The standard error of `mean`: the folds' standard deviation over sqrt(K)."""
        return mean_and_se(self.errors.T, self.fold_sizes)[1]

    @property
    def best_step(self) -> int:
        """The step with the least error; of steps that differ only by rounding, the simplest."""
        return self._first_step_below(self.mean.min())

    @property
    def one_se_step(self) -> int:
        """The simplest step whose error is within one standard error of the least."""
        return self._first_step_below(self.mean.min() + self.se[self.best_step])

    @property
    def best(self) -> Fit:
        """The fit to all rows at `best_step`."""
        return self.path[self.best_step]

    @property
    def one_se(self) -> Fit:
        """The fit to all rows at `one_se_step`."""
        return self.path[self.one_se_step]

    def to_frame(self) -> pd.DataFrame:
        """The two choices side by side."""
        steps = [self.best_step, self.one_se_step]
        table = {"lam": self.path.lam, "df": self.path.df, "cv_error": self.mean, "se": self.se}
        chosen = {name: values[steps] for name, values in table.items() if values is not None}
        return pd.DataFrame(chosen, index=["best", "one_se"])

    def plot(self, against: str | None = None, **options: Any) -> "Axes":
        """Draw the error with its standard error, and mark both choices. Options: ax, title."""
        from ..plots.paths import plot_cross_validation

        return plot_cross_validation(self, against, **options)

    def _first_step_below(self, limit: float) -> int:
        rounding = 1e-12 * limit + 1e-24 * np.mean(self.path.problem.y**2)
        return int(np.argmax(self.mean <= limit + rounding))

    def _heading(self) -> str:
        return f"{self.path.method}: {len(self.errors)}-fold cross-validation"


def cross_validate(
    path_function: Callable[..., Path],
    X: Data,
    y: Data,
    folds: Any = 10,
    seed: int = 0,
    **options: Any,
) -> CrossValidation:
    """Estimate the error of every step of `path_function(X, y, **options)`.

    Centring, scaling and selection are redone inside each fold. RSS grows with the number of
    rows, so a fold's penalty is lam times its share of the rows. `folds` is a number, "loo", a
    label for each row, or a scikit-learn splitter.

    >>> import course_utils as cu
    >>> cv = cross_validate(cu.ridge_path, *cu.load_prostate())
    >>> cv.one_se.df < cv.best.df
    True
    """
    values, response, names = check_regression(X, y)
    splits = make_splits(folds, len(values), seed=seed)
    path = path_function(X, y, **options)
    if options.get("lams") is None:
        path = path.for_tuning()
    table = pd.DataFrame(values, columns=names, copy=False) if hasattr(X, "columns") else values

    # Only for these very functions: one that wraps them may do more, which each fold must redo.
    if isinstance(path, PenalisedPath) and path_function in _REFIT_THEMSELVES:
        held_out = zip(splits, path.held_out_predictions(splits), strict=True)
        errors = [np.mean((response[s[1], None] - fit) ** 2, axis=0) for s, fit in held_out]
    else:
        refit = partial(_fold_errors, path_function, options, path, table, response)
        errors = [refit(split) for split in progress(splits, "Cross-validating")]
    return CrossValidation(path, np.array(errors), np.array([len(test) for _, test in splits]))


def _fold_errors(
    path_function: Callable[..., Path],
    options: dict[str, Any],
    path: Path,
    X: Data,
    y: Floats,
    split: Split,
) -> Floats:
    train, test = split
    X_train, X_test = X.take(train, axis=0), X.take(test, axis=0)
    try:
        if path.lam is None:
            fold = path_function(X_train, y[train], **options)
        else:
            lams = path.lam * len(train) / len(y)
            if "lams" in signature(path_function).parameters:
                fold = path_function(X_train, y[train], **{**options, "lams": lams})
            else:
                fold = path_function(X_train, y[train], **options).with_penalties_of(path)
    except ValueError as error:
        raise ValueError(f"In a fold with {len(train)} training rows: {error}") from error
    errors = np.mean((y[test, None] - fold.predict(X_test)) ** 2, axis=0)
    # A fold's path can end early, at the rank of its rows. It then stays at its last model.
    return errors[np.minimum(np.arange(len(path)), len(fold) - 1)]
