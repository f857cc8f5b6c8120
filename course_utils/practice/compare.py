"""ESL's Table 3.3 for any table: every method, tuned and tested by nested cross-validation."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from sklearn.pipeline import Pipeline

from ..arrays import Data, Indices
from ..core import PrintsAsTable, as_table, as_target, check_choice, listing, make_splits
from ..core.pooling import RULES, FoldErrors, at_most, choose
from ..progress import progress
from .classifiers import CLASSIFIERS
from .identifiers import without_identifiers
from .regressors import REGRESSORS
from .screening import leaks
from .stability import Stability, check_threshold, halves_like
from .study import Fitted, Method, Study
from .targets import check_target

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_FOLDS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(PrintsAsTable):
    """Each method's held-out errors in the `outer` folds, and the method `fitted` to all rows."""

    study: Study
    outer: FoldErrors
    fitted: dict[str, Fitted]
    notes: list[str]

    @property
    def errors(self) -> pd.DataFrame:
        """The held-out error of each method (columns) in each outer fold (rows)."""
        return pd.DataFrame(self.outer.errors, columns=list(self.fitted))

    @property
    def error(self) -> pd.Series:
        """Each method's error on rows that had no part in preparing, choosing or fitting."""
        return pd.Series(self.outer.mean, list(self.fitted))

    @property
    def se(self) -> pd.Series:
        """The standard error of `error`, from the spread of the folds."""
        return pd.Series(self.outer.se, list(self.fitted))

    @property
    def kept(self) -> pd.DataFrame:
        """Whether each method, fitted to all rows, uses each of the user's variables."""
        names = self.study.X.columns
        return pd.DataFrame({m: names.isin(fit.selected) for m, fit in self.fitted.items()}, names)

    @property
    def best(self) -> str:
        """The method with the least error; of those that differ only by rounding, the first."""
        return list(self.fitted)[choose(self.error, self.se, "best")]

    @property
    def simplest(self) -> str:
        """Of the methods within one standard error of the best, that with the fewest variables."""
        names = self.kept.sum().sort_values(kind="stable").index
        return names[choose(self.error[names], self.se[names], "one_se")]

    def pipeline(self, method: str) -> Pipeline:
        """The method fitted to all rows, as a scikit-learn pipeline that predicts from raw rows.

        It may hold choices that were made on these rows, and their folds. So take its error from
        `error`, not from cross-validating it again, and for other rows run a new comparison.
        """
        return self.fitted[check_choice("method", method, self.fitted)].pipeline

    def stability(self, method: str, pairs: int = 10, threshold: float = 0.75) -> Stability:
        """Rerun the whole method on both halves of `pairs` random splits, and count its choices.

        A half is made of whole `row_groups` or, if the folds were listed, of whole folds; few
        of them allow fewer pairs. In time order it is made of stretches of consecutive rows.
        """
        study, threshold = self.study, check_threshold(threshold)
        chosen = _methods_for(study)[check_choice("method", method, self.fitted)]
        halves, notes = halves_like(study.splits, pairs)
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

    def _doubts(self) -> list[str]:
        """Some method wins even on pure noise. A paired t-test of the folds is a rough guard."""
        if "no inputs" not in self.fitted or len(self.fitted) == 1:
            return []
        baseline = self.errors[["no inputs"]].to_numpy()
        gain = replace(self.outer, errors=baseline - self.outer.errors)
        margin = stdtrit(len(baseline) - 1, 0.975) * gain.se
        if not at_most(self.error["no inputs"], (self.outer.mean + margin).min()):
            return []
        return ["No method clearly beats 'no inputs', so the variables kept may be mere noise."]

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
    row_groups: Data = None,
) -> Comparison:
    """Estimate each method's error on new rows, and fit it to all rows.

    For numbers in y, the methods are those of the first lecture. For classes they are two
    filters, two wrappers and the L1 penalty, all with logistic regression. "no inputs" is the
    error to beat. X may hold text, categories and gaps: see `Preparation`, which is fitted anew
    to the training rows of each outer fold, before inner folds of those rows tune the method.

    folds    A number, a splitter such as TimeSeriesSplit(5), a fold label for each row, or
             list(GroupKFold(5).split(X, y, groups)). The inner folds are of the same kind.
             Rows with one label in `row_groups`, such as a patient's visits, stay in one fold.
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
    table, response = as_table(X).copy(), as_target(y, X, target)
    outcome, about_target = check_target(response, target)
    table, about_columns = without_identifiers(table, keep)
    splits = make_splits(folds, X, y, seed=seed, classes=outcome.codes, row_groups=row_groups)
    if len(splits) > MOST_FOLDS:
        raise ValueError(
            f"{len(splits)} folds, each with folds inside it, would be slow; the limit is "
            f"{MOST_FOLDS}. For groups, give their labels as row_groups, with folds=5."
        )
    study = Study(table, outcome, splits, rule)
    feasible, about_methods = _feasible(study, methods)

    def fit_each(rows: Indices) -> dict[str, Fitted]:
        training, fitted = study.training(rows), {}
        for name, method in feasible.items():
            fitted[name] = method.fit(training)
            bar.update()
        return fitted

    def held_out_errors(fold: int) -> list[float]:
        train, test = splits[fold]
        return [study.error(fit, test) for fit in fit_each(train).values()]

    with progress(None, "Comparing methods", (len(splits) + 1) * len(feasible)) as bar:
        outer = splits.score(held_out_errors)
        fitted = fit_each(np.arange(len(table)))
    outer = replace(outer, weights=np.array([study.weights[t].sum() for t in splits.held_out]))
    notes = about_target + about_columns + leaks(table, response) + about_methods
    notes += dict.fromkeys(note for fit in fitted.values() for note in fit.notes)
    comparison = Comparison(study, outer, fitted, notes)
    notes += comparison._doubts()
    return comparison


def _methods_for(study: Study) -> dict[str, Method]:
    return REGRESSORS if study.target.classes is None else CLASSIFIERS


def _feasible(study: Study, wanted: Collection[str] | None) -> tuple[dict[str, Method], list[str]]:
    """The wanted methods that can take this table, and a note on each that cannot."""
    methods = _methods_for(study)
    names = methods if wanted is None else [wanted] if isinstance(wanted, str) else wanted
    chosen = {n: methods[check_choice("Each method for this target", n, methods)] for n in names}
    shape = study.shape
    obstacles = {name: why for name, method in chosen.items() if (why := method.obstacle(shape))}
    notes = [f"Left out {name}: {why}." for name, why in obstacles.items()]
    if len(obstacles) == len(chosen):
        raise ValueError(" ".join([*notes, f"Choose from {listing(methods, 20)}."]))
    return {name: method for name, method in chosen.items() if name not in obstacles}, notes


def _brief(names: list[str], total: int, most: int = 5) -> str:
    if len(names) in (0, total):
        return "(all)" if names else "(none)"
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
