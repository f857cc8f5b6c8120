"""The honest error of a search: repeat all of it inside each fold of an outer cross-validation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core.resampling import restrict_folds
from ..linear.fit import PrintsAsTable, number
from ..progress import progress
from .black_box import BlackBoxScorer
from .search import search_subsets
from .task import Task


@dataclass(frozen=True, eq=False, repr=False)
class NestedCrossValidation(PrintsAsTable):
    """For each outer fold: the columns chosen, the search's own error, and the held-out error."""

    task: Task
    selections: list[list[str]]
    inner_errors: Floats
    errors: Floats

    @property
    def error(self) -> float:
        """The error on rows that had no part in the search or the fit."""
        return float(self.task.mean_and_se(self.errors)[0])

    @property
    def se(self) -> float:
        """The standard error of `error`, from the spread of the folds."""
        return float(self.task.mean_and_se(self.errors)[1])

    @property
    def frequency(self) -> pd.Series:
        """The share of the outer folds in which each column was chosen."""
        names = self.task.table.columns
        return pd.Series(np.mean([names.isin(s) for s in self.selections], axis=0), index=names)

    def to_frame(self) -> pd.DataFrame:
        """A row for each outer fold."""
        chosen = [", ".join(names) or "(none)" for names in self.selections]
        table = {"inner_error": self.inner_errors, "outer_error": self.errors, "subset": chosen}
        return pd.DataFrame(table, index=pd.RangeIndex(1, len(chosen) + 1, name="fold"))

    def _heading(self) -> str:
        estimate = f"{self.task.error_name} {number(self.error)}, se {number(self.se)}"
        return f"Nested cross-validation: {estimate}"


def nested_cross_validate(
    model: Any,
    X: Data,
    y: Data,
    strategy: str = "forward",
    size: int | None = None,
    folds: Any = 5,
    seed: int = 0,
    n_jobs: int = 1,
    *,
    inner_folds: Any = None,
    **options: Any,
) -> NestedCrossValidation:
    """Estimate the error of "run `search_subsets`, then fit the model to what it chose".

    `folds` splits the rows for the outer loop. Each search sees only its fold's training rows,
    and splits them by `inner_folds`, which is `folds` unless given: grouped or time-ordered rows
    stay so in both loops. The other options are those of `search_subsets`.

    >>> import course_utils as cu
    >>> nested = nested_cross_validate(cu.TieVotingKNN(), *cu.load_iris())
    >>> len(nested.selections), nested.error < 0.1
    (5, True)
    """
    task = Task.prepare(model, X, y, folds, seed, options.get("scoring"))
    scorer, names = BlackBoxScorer(task), task.table.columns
    inner_folds = folds if inner_folds is None else inner_folds
    rows = task.table if isinstance(X, pd.DataFrame) or task.numbers is None else task.numbers
    selections, inner_errors, errors = [], [], []
    for fold, (train, _) in enumerate(progress(task.splits, "Outer folds")):
        inner = restrict_folds(inner_folds, train, len(task.y))
        X_train, y_train = rows.take(train, axis=0), task.y[train]
        found = search_subsets(
            model, X_train, y_train, strategy, size, inner, seed, n_jobs, **options
        )
        selections.append(found.selected)
        inner_errors.append(found.error)
        errors.append(scorer.refit(tuple(names.get_indexer(found.selected)), fold))
    return NestedCrossValidation(task, selections, np.array(inner_errors), np.array(errors))
