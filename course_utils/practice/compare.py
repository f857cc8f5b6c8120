"""ESL's Table 3.3 for any table: every method, tuned and tested by nested cross-validation."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import Pipeline

from ..arrays import Data, Floats
from ..core import as_table, as_target, check_choice, check_classes, check_count
from ..core.resampling import mean_and_se
from ..progress import progress
from .estimators import RULES
from .identifiers import without_identifiers
from .methods import Fitted
from .notes import PrintsWithNotes
from .screening import leaks
from .stability import Stability, check_threshold
from .study import Study
from .targets import check_target

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(PrintsWithNotes):
    """`errors` has the held-out error of each method (columns) in each outer fold (rows)."""

    study: Study
    errors: pd.DataFrame
    fold_weights: Floats
    fitted: dict[str, Fitted]
    notes: list[str]

    @property
    def error(self) -> pd.Series:
        """Each method's error on rows that had no part in preparing, choosing or fitting."""
        return self._pooled(self.errors)[0]

    @property
    def se(self) -> pd.Series:
        """The standard error of `error`, from the spread of the folds."""
        return self._pooled(self.errors)[1]

    @property
    def kept(self) -> pd.DataFrame:
        """Whether each method, fitted to all rows, uses each of the user's variables."""
        names = self.study.X.columns
        return pd.DataFrame({m: names.isin(fit.selected) for m, fit in self.fitted.items()}, names)

    @property
    def best(self) -> str:
        """The method with the least error; of those that differ only by rounding, the first."""
        return self._within(0).index[0]

    @property
    def simplest(self) -> str:
        """Of the methods within one standard error of the best, that with the fewest variables."""
        return self.kept.sum()[self._within(self.se[self.best]).index].idxmin()

    def pipeline(self, method: str) -> Pipeline:
        """The method fitted to all rows, as a scikit-learn pipeline that predicts from raw rows.

        It may hold choices that were made on these rows, and their folds. So take its error from
        `error`, not from cross-validating it again, and for other rows run a new comparison.
        """
        return self.fitted[check_choice("method", method, self.fitted)].pipeline

    def stability(self, method: str, pairs: int = 10, threshold: float = 0.75) -> Stability:
        """Rerun the whole method on both halves of `pairs` random splits, and count its choices.

        If the folds were listed, a half is made of whole folds, so that groups stay whole; few
        folds allow fewer pairs. In time order it is made of stretches of consecutive rows.
        """
        study, threshold = self.study, check_threshold(threshold)
        chosen = study.methods[check_choice("method", method, self.fitted)]
        halves, notes = study.halves(pairs)
        try:
            fits = [chosen.fit(study.training(rows)) for rows in progress(halves, "Halves")]
        except ValueError as error:
            raise ValueError(f"On half of the rows, {method} failed: {error}") from error
        used = np.array([study.X.columns.isin(fit.selected) for fit in fits])
        shares = pd.DataFrame({"tuned": used.mean(axis=0)}, index=study.X.columns)
        return Stability(method, shares, threshold, len(halves), notes)

    def to_frame(self) -> pd.DataFrame:
        """A row for each method: its error, and the variables that it keeps on all rows."""
        kept = self.kept
        names = [_brief(kept.index[used].tolist(), len(kept)) for _, used in kept.items()]
        return pd.DataFrame({"error": self.error, "se": self.se, "size": kept.sum(), "kept": names})

    def plot(self, **options: Any) -> "Axes":
        """Draw each method's error with its standard error. Options: ax, title."""
        from ..plots.practice import plot_comparison

        return plot_comparison(self, **options)

    def _pooled(self, errors: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """Holding a row out again, as RepeatedKFold does, brings no new data and earns nothing."""
        mean, se = mean_and_se(errors.to_numpy().T, self.fold_weights)
        tested = np.concatenate([test for _, test in self.study.splits])
        repeats = len(tested) / len(np.unique(tested))
        return pd.Series(mean, errors.columns), pd.Series(se * np.sqrt(repeats), errors.columns)

    def _doubts(self) -> list[str]:
        """Some method wins even on pure noise. A paired t-test of the folds is a rough guard."""
        if "no inputs" not in self.fitted or len(self.fitted) == 1:
            return []
        _, se = self._pooled(self.errors.sub(self.errors["no inputs"], axis=0))
        gain = self.error["no inputs"] - self.error
        if np.any(gain > stdtrit(len(self.errors) - 1, 0.975) * se + 1e-9 * self.error):
            return []
        return ["No method clearly beats 'no inputs', so the variables kept may be mere noise."]

    def _within(self, slack: float) -> pd.Series:
        error = self.error
        return error[error <= (error.min() + slack) * (1 + 1e-9)]

    def _heading(self) -> str:
        return f"Nested cross-validation in {len(self.errors)} folds: {self.study.error_name}"


def compare_methods(
    X: Data,
    y: Data,
    folds: Any = 5,
    seed: int = 0,
    *,
    methods: Collection[str] | None = None,
    rule: str = "best",
    target: str = "auto",
    keep: Collection[str] = (),
) -> Comparison:
    """Estimate each method's error on new rows, and fit it to all rows.

    For numbers in y, the methods are those of the first lecture. For classes they are two
    filters, two wrappers and the L1 penalty, all with logistic regression. "no inputs" is the
    error to beat. X may hold text, categories and gaps: see `Preparation`, which is fitted anew
    to the training rows of each outer fold, before inner folds of those rows tune the method.

    folds    A number, a splitter such as TimeSeriesSplit(5), a fold label for each row, or
             list(GroupKFold(5).split(X, y, groups)). The inner folds are of the same kind.
    methods  Names from the result's table, to run only those.
    rule     "best" tunes for the least error; "one_se" uses the one-standard-error rule.
    target   "classes" or "numbers" overrules the rule of `rank_features` for reading y.
    keep     Columns that are real inputs although they look like identifiers.

    Identifiers, and methods that cannot take a table of this size, are left out and named in
    `notes`. With a rare class, the error is the mean of the classes' own error rates.

    >>> import course_utils as cu
    >>> compare_methods(*cu.load_diabetes(), methods=["no inputs", "lasso"]).best
    'lasso'
    """
    check_choice("rule", rule, RULES)
    check_count("seed", seed, 0, 2**32 - 1)
    table, response = as_table(X).copy(), as_target(y, X)
    classifies, about_target = check_target(response, target)
    table, about_columns = without_identifiers(table, keep)
    codes = check_classes(response, response)[0] if classifies else None
    folds = folds.split() if isinstance(folds, PredefinedSplit) else folds
    folds = list(folds) if isinstance(folds, Iterator) else folds
    study = Study(table, _as_array(response, classifies), codes, folds, seed, rule)
    splits = study.splits
    names, about_methods = study.feasible(methods)

    errors, weights = pd.DataFrame(0.0, range(len(splits)), names), study.weights
    with progress(None, "Comparing methods", (len(splits) + 1) * len(names)) as bar:
        for fold, (train, test) in enumerate(splits):
            for name, fit in _fit_each(study, names, train, bar).items():
                losses = study.losses(fit.pipeline.predict(table.iloc[test]), test)
                errors.loc[fold, name] = np.average(losses, weights=weights[test])
        fitted = _fit_each(study, names, np.arange(len(table)), bar)
    fold_weights = np.array([weights[test].sum() for _, test in splits])
    notes = about_target + about_columns + leaks(table, response) + about_methods
    notes += dict.fromkeys(note for fit in fitted.values() for note in fit.notes)
    comparison = Comparison(study, errors, fold_weights, fitted, notes)
    notes += comparison._doubts()
    return comparison


def _fit_each(study: Study, names: list[str], rows: Data, bar: Any) -> dict[str, Fitted]:
    training, fitted = study.training(rows), {}
    for name in names:
        fitted[name] = study.methods[name].fit(training)
        bar.update()
    return fitted


def _as_array(y: pd.Series, classifies: bool) -> np.ndarray:
    """scikit-learn takes text, booleans and whole numbers for classes, but not fractions."""
    if not classifies:
        return y.to_numpy(dtype=float)
    labels = np.array(y.tolist())
    whole = labels.dtype.kind in "biu" or (labels.dtype.kind == "f" and not np.any(labels % 1))
    return labels if whole else labels.astype(str)


def _brief(names: list[str], total: int, most: int = 5) -> str:
    if len(names) in (0, total):
        return "(all)" if names else "(none)"
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
