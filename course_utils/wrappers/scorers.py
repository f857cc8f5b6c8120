"""Choosing the fastest scorer that gives the model's own result."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from ..core.numbers import LARGEST
from .black_box import BlackBoxScorer
from .least_squares import MOST_STORED, LeastSquaresScorer
from .neighbours import NeighbourScorer, TieVotingScorer
from .task import Task
from .tie_voting import TieVotingKNN

MOST_DISTANCES = 500_000  # in one fold; with more, scikit-learn's search trees are faster


def choose_scorer(task: Task) -> BlackBoxScorer:
    """A fast scorer if the model is exactly one that we know, and otherwise the black box.

    A subclass may do anything, so types are compared with `is`, not with `isinstance`.
    """
    *scalers, model = steps_of(task.model)
    if not _is_plain(task, scalers):
        return BlackBoxScorer(task)
    (n, p), folds = task.table.shape, len(task.splits)
    if type(model) is LinearRegression and _has_defaults(model, but={"copy_X", "n_jobs"}):
        if folds * min(n, 2 * p) * p <= MOST_STORED:
            return LeastSquaresScorer(task, scalers)
        return BlackBoxScorer(task)

    k = getattr(model, "n_neighbors", None)
    enough_rows = isinstance(k, Integral) and 0 < int(k) <= task.splits.fewest_training_rows
    if not enough_rows or isinstance(k, bool) or folds * n * p > MOST_STORED:
        return BlackBoxScorer(task)
    if type(model) is TieVotingKNN and not scalers:
        return TieVotingScorer(task, [], model.n_neighbors)
    if (
        type(model) in (KNeighborsClassifier, KNeighborsRegressor)
        and _has_defaults(model, but={"n_neighbors", "algorithm", "leaf_size", "n_jobs"})
        and all(len(train) * len(test) <= MOST_DISTANCES for train, test in task.splits)
    ):
        return NeighbourScorer(task, scalers, model.n_neighbors)
    return BlackBoxScorer(task)


def steps_of(model: Any) -> list[Any]:
    """The steps of a pipeline, or the model alone."""
    return [step for _, step in model.steps] if type(model) is Pipeline else [model]


def _is_plain(task: Task, scalers: list[Any]) -> bool:
    """Whether the usual error is wanted, on finite doubles that are at most rescaled."""
    if task.scoring is not None or task.numbers is None:
        return False
    if task.as_frames and any(d.kind == "f" and d.itemsize < 8 for d in set(task.table.dtypes)):
        return False  # the model would compute in single precision
    finite = bool(np.abs(task.numbers).max() < LARGEST)
    return finite and all(type(scaler) in (StandardScaler, MinMaxScaler) for scaler in scalers)


def _has_defaults(model: Any, but: set[str]) -> bool:
    defaults = type(model)().get_params()
    return all(name in but or value == defaults[name] for name, value in model.get_params().items())
