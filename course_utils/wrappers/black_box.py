"""The scorer that works for any model: fit it on the training rows, try it on the rest."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ..arrays import Floats
from ..core import check_numbers, listing
from .task import Columns, Task


class BlackBoxScorer:
    """The slow way, which defines the right answer. Faster scorers override `shortcut`."""

    batch = 8  # subsets in one piece of work

    def __init__(self, task: Task) -> None:
        self.task, scoring = task, task.scoring
        known = isinstance(scoring, str) and scoring in get_scorer_names()
        if not (scoring is None or known or callable(scoring)):
            raise ValueError(
                "scoring must be one of sklearn.metrics.get_scorer_names(), such as "
                f"'balanced_accuracy' or 'neg_mean_absolute_error', not {scoring!r}."
            )

    def errors(self, subsets: Sequence[Columns], fold: int) -> Floats:
        """The error of each subset of the columns on the held-out rows of one fold."""
        errors = self.shortcut(subsets, fold)
        for i in np.flatnonzero(np.isnan(errors)).tolist():
            errors[i] = self.refit(subsets[i], fold)
        return errors

    def shortcut(self, subsets: Sequence[Columns], fold: int) -> Floats:
        """The errors that are known without fitting the model, and NaN for the others."""
        return np.full(len(subsets), np.nan)

    def refit(self, columns: Columns, fold: int) -> float:
        """One subset's error in one fold, from a fit of the model itself."""
        try:
            error = self._held_out_error(columns, fold)
        except (ValueError, KeyError, IndexError, TypeError) as failure:
            said = str(failure).strip().partition("\n")[0]
            raise ValueError(
                f"The model failed {self._where(columns, fold)}: {said} {self._remedy(columns)}"
            ) from failure
        if not np.isfinite(error):
            raise ValueError(
                f"The error ({self.task.error_name}) is undefined {self._where(columns, fold)}. "
                f"{self._why_undefined(fold)}"
            )
        return error

    def _held_out_error(self, columns: Columns, fold: int) -> float:
        task, (train, test) = self.task, self.task.splits[fold]
        model, X_test = task.fit(columns, train), task.inputs(columns, test)
        if task.scoring is None:
            return task.loss(model.predict(X_test), test)
        try:
            score = get_scorer(task.scoring)(model, X_test, task.y[test], **task.weights_of(test))
        except (AttributeError, TypeError, ValueError, IndexError):
            if columns:
                raise
            # The scoring wants the model itself, so give it an input that says nothing.
            model = clone(task.model).fit(np.zeros((len(train), 1)), task.y[train])
            blank = np.zeros((len(test), 1))
            score = get_scorer(task.scoring)(model, blank, task.y[test], **task.weights_of(test))
        perfect = 0 if callable(task.scoring) or task.scoring.startswith("neg_") else 1
        return perfect - score

    def _where(self, columns: Columns, fold: int) -> str:
        names = self.task.table.columns[list(columns)]
        chosen = f"the columns {listing(names)}" if columns else "no columns"
        return f"in fold {fold + 1} of {len(self.task.splits)}, with {chosen}"

    def _why_undefined(self, fold: int) -> str:
        held_out = self.task.y[self.task.splits[fold][1]]
        if self.task.scoring is None:
            return "The model predicted NaN or infinity. Scale the inputs, or check its options."
        remedy = "Use fewer folds or another scoring."
        if len(held_out) == 1:
            return f"The fold holds out a single row. {remedy}"
        if self.task.classifies and set(held_out) != set(self.task.y):
            return f"Its held-out rows lack a class. {remedy}"
        return remedy

    def _remedy(self, columns: Columns) -> str:
        model = self.task.model[-1] if isinstance(self.task.model, Pipeline) else self.task.model
        if self.task.weights is not None and not has_fit_parameter(model, "sample_weight"):
            return f"{type(model).__name__} takes no weights. Use another model, or repeat rows."
        if any(name.endswith("transformers") for name in self.task.model.get_params()):
            return (
                "A ColumnTransformer sees other columns for each subset, so let it find them "
                "with make_column_selector, not by name or position."
            )
        try:
            check_numbers(self.task.table.iloc[:, list(columns) or slice(None)])
        except ValueError as cause:
            return f"{cause} Or use a pipeline that prepares such columns."
        return "Check that the model can be fitted to the training rows of every fold."
