"""Choosing a step of any path by K-fold cross-validation."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import PathMethod, PrintsAsTable, Splits, check_regression, is_frame, make_splits
from ..core.pooling import FoldErrors, choose, perfect_fit_error
from .path import Fit, Path

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CrossValidation(FoldErrors, PrintsAsTable):
    """`errors` has the mean squared error of each step of `path` (columns) in each fold (rows).

    `mean` is the error over all held-out rows at each step, and `se` its standard error.
    """

    path: Path

    @property
    def best_step(self) -> int:
        """The step with the least error; of steps that differ only by rounding, the simplest."""
        return self._choose("best")

    @property
    def one_se_step(self) -> int:
        """The simplest step whose error is within one standard error of the least."""
        return self._choose("one_se")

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

    def _choose(self, rule: str) -> int:
        return choose(self.mean, self.se, rule, zero=perfect_fit_error(self.path.problem.y))

    def _heading(self) -> str:
        return f"{self.path.method}: {len(self.errors)}-fold cross-validation"


def cross_validate(
    path_function: Callable[..., Path],
    X: Data,
    y: Data,
    folds: Any = 10,
    seed: int = 0,
    *,
    row_groups: Data = None,
    **options: Any,
) -> CrossValidation:
    """Estimate the error of every step of `path_function(X, y, **options)`.

    Centring, scaling and selection are redone inside each fold. RSS grows with the number of
    rows, so a fold's penalty is lam times its share of the rows. `folds` is a number, "loo", a
    label for each row, or a scikit-learn splitter. Rows with one label in `row_groups`, such as a
    patient's visits, stay in one fold.

    >>> import course_utils as cu
    >>> cv = cross_validate(cu.ridge_path, *cu.load_prostate())
    >>> cv.one_se.df < cv.best.df
    True
    """
    method = PathMethod.of(path_function, options)
    values, response, names = check_regression(X, y)
    splits = make_splits(folds, X, y, seed=seed, row_groups=row_groups)
    path = method(X, y).for_tuning()
    if method.refits:
        predictions = path.held_out_predictions(splits)  # type: ignore[attr-defined]
    else:
        table = pd.DataFrame(values, columns=names, copy=False) if is_frame(X) else values
        predictions = _refit(method, path, table, response, splits)

    def mean_squared_errors(fold: int) -> Floats:
        misses = next(predictions) - response[splits.held_out[fold], None]
        return np.einsum("ij,ij->j", misses, misses) / len(misses)

    with closing(predictions):
        pooled = splits.score(mean_squared_errors, "Cross-validating")
    return CrossValidation(**vars(pooled), path=path)


def _refit(method: PathMethod, path: Path, X: Data, y: Floats, splits: Splits) -> Iterator[Floats]:
    """Run the method on each fold's training rows, and predict the rest at the steps of `path`."""
    for train, test in splits:
        X_train, y_train = X.take(train, axis=0), y[train]
        try:
            if path.lam is None:
                fold = method(X_train, y_train)
            elif "lams" in method.takes:
                fold = method(X_train, y_train, lams=path.lam * len(train) / len(y))
            else:
                fold = method(X_train, y_train).with_penalties_of(path)
        except ValueError as error:
            raise ValueError(f"In a fold with {len(train)} training rows: {error}") from error
        # A fold's path can end early, at the rank of its rows. It then stays at its last model.
        steps = np.minimum(np.arange(len(path)), len(fold) - 1)
        yield fold.predict(X.take(test, axis=0))[:, steps]
