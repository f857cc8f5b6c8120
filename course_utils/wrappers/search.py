"""The wrapper: search for the subset of variables on which a model predicts best."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from ..arrays import Data
from ..core import check_choice, check_count, generator, read_variables
from ..core.numbers import LARGEST
from ..progress import progress
from .black_box import BlackBoxScorer
from .least_squares import MOST_STORED, LeastSquaresScorer
from .neighbours import NeighbourScorer, TieVotingKNN, TieVotingScorer
from .objective import BudgetSpent, Objective, SearchSpace
from .result import Search
from .strategies import MOST_SUBSETS, annealing, backward, exhaustive, floating, forward, genetic
from .task import Task

STEPWISE = {"forward": forward, "backward": backward, "floating": floating}
STOCHASTIC = {"annealing": annealing, "genetic": genetic}
STRATEGIES = ["exhaustive", *STEPWISE, *STOCHASTIC]
DEFAULT_BUDGET = 500  # of the stochastic searches, which have no end of their own
SCALERS = (StandardScaler, MinMaxScaler)  # these treat each column on its own
MOST_DISTANCES = 500_000  # in one fold; with more, scikit-learn's search trees are faster


def search_subsets(
    model: Any,
    X: Data,
    y: Data,
    strategy: str = "forward",
    size: int | None = None,
    folds: Any = 5,
    seed: int = 0,
    n_jobs: int = 1,
    *,
    max_size: int | None = None,
    force: Any = None,
    groups: Any = None,
    budget: int | None = None,
    patience: int = 2,
    scoring: Any = None,
    row_groups: Data = None,
    weights: Data = None,
) -> Search:
    """Search for the columns of X that give `model` the least cross-validated error.

    model     Any scikit-learn regressor, classifier or pipeline. A pipeline gets a DataFrame's
              columns as they are, so it can encode and impute them inside each fold. Let its
              ColumnTransformer find them with make_column_selector, as each subset has others.
              If units differ a millionfold, put a StandardScaler before LinearRegression, which
              otherwise may ignore the small columns.
    strategy  "exhaustive", "forward", "backward", "floating", "annealing" or "genetic".
    size      The number of variables to choose. With None the error decides, up to `max_size`.
              The answer can then be no variables: the mean, or the commonest class.
    folds     A number, "loo", a label for each row, or a splitter. All subsets share the folds.
              Rows with one label in `row_groups` stay in one fold.
    seed      Seeds the folds, the random searches, and a model whose random_state is None.
    n_jobs    joblib's number of workers, or -1 for all. The result does not depend on it.
    force     The variables that every subset holds, which count in `size`. A number is a column's
              position, unless the columns or the groups are labelled by numbers.
    groups    A label for each column, or a dict from columns to labels. Columns with one label
              enter and leave together, and count as one variable.
    budget    The most subsets to try. Annealing and genetic search try 500 unless told.
    patience  A stepwise search ends this many variables past the best subset so far.
    scoring   The error is the mean squared error or the error rate. Name a scikit-learn scorer
              to use 1 - score instead, or -score if it is a "neg_" scorer or a function.
    weights   How often each row counts, in the error and as the model's sample_weight.

    The least error of many is biased low. `nested_cross_validate` gives an honest estimate.

    joblib's backends apply, so a Dask cluster can do the work: the manual shows how. Annealing
    tries one subset at a time, so it can keep only one worker busy for each fold.

    >>> import course_utils as cu
    >>> search_subsets(LinearRegression(), *cu.load_prostate(), size=2).selected
    ['lcavol', 'lweight']
    """
    check_choice("strategy", strategy, STRATEGIES)
    check_count("patience", patience, 1)
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a number of workers, or -1 for all, not {n_jobs!r}.")
    limit = DEFAULT_BUDGET if strategy in STOCHASTIC else float("inf")
    if budget is not None:
        limit = check_count("budget", budget, 1)
    task = Task.prepare(model, X, y, folds, seed, scoring, row_groups).weighted(weights, X)
    space = SearchSpace.of(read_variables(task.table.columns, groups, force), size, max_size)
    if strategy == "backward":
        _refuse_underdetermined_start(task)

    total = None if strategy in STEPWISE else min(limit, space.count(MOST_SUBSETS))
    with progress(None, "Trying subsets", total and int(total)) as bar:
        objective = Objective(_choose_scorer(task), space, limit, n_jobs, bar.update)
        finished = _run(strategy, objective, patience, task.splits.seed)
    objective.report = None

    allowed = [subset for subset in objective.error if len(subset) in space.sizes]
    if not allowed:
        raise ValueError(
            f"The budget of {budget} subsets ran out before the {strategy} search reached "
            f"{space.sizes[-1]} variables. Raise it, or use strategy='annealing'."
        )
    return Search(strategy, objective, objective.best(allowed), out_of_budget=not finished)


def _run(strategy: str, objective: Objective, patience: int, seed: int) -> bool:
    """Run the search, and say if it came to its own end."""
    try:
        if strategy in STEPWISE:
            STEPWISE[strategy](objective, patience)
        elif strategy in STOCHASTIC:
            STOCHASTIC[strategy](objective, generator(seed))
            return len(objective.error) < objective.budget
        else:
            exhaustive(objective)
    except BudgetSpent:
        return False
    return True


def _refuse_underdetermined_start(task: Task) -> None:
    *before, model = _steps_of(task.model)
    rows, p = task.splits.fewest_training_rows, task.table.shape[1]
    only_scaled = all(type(step) in SCALERS for step in before)
    if isinstance(model, LinearRegression) and only_scaled and p >= rows:
        raise ValueError(
            f"A backward search starts with all {p} columns, and least squares cannot determine "
            f"that many from the {rows} training rows of a fold. Use strategy='forward'."
        )


def _choose_scorer(task: Task) -> BlackBoxScorer:
    """A fast scorer if the model is exactly one that we know, and otherwise the black box.

    A subclass may do anything, so types are compared with `is`, not with `isinstance`.
    """
    *scalers, model = _steps_of(task.model)
    if not _is_plain(task, scalers):
        return BlackBoxScorer(task)
    (n, p), folds = task.table.shape, len(task.splits)
    if type(model) is LinearRegression and _has_defaults(model, but={"copy_X", "n_jobs"}):
        fits = folds * min(n, 2 * p) * p <= MOST_STORED
        return LeastSquaresScorer(task, scalers) if fits else BlackBoxScorer(task)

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


def _steps_of(model: Any) -> list[Any]:
    """The steps of a pipeline, or the model alone."""
    return [step for _, step in model.steps] if type(model) is Pipeline else [model]


def _is_plain(task: Task, scalers: list[Any]) -> bool:
    """Whether the usual error is wanted, on finite doubles that are at most rescaled."""
    if task.scoring is not None or task.numbers is None or task.weights is not None:
        return False
    if task.as_frames and any(d.kind == "f" and d.itemsize < 8 for d in set(task.table.dtypes)):
        return False  # the model would compute in single precision
    finite = bool(np.abs(task.numbers).max() < LARGEST)
    return finite and all(type(scaler) in SCALERS for scaler in scalers)


def _has_defaults(model: Any, but: set[str]) -> bool:
    defaults = type(model)().get_params()
    return all(name in but or value == defaults[name] for name, value in model.get_params().items())
