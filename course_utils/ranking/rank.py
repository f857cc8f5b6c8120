"""Ranking the inputs one at a time."""

import numpy as np
import pandas as pd

from ..arrays import Data, Floats, Indices
from ..core import check_choice
from ..progress import progress
from .blocks import BLOCK, FEWEST_ROWS, WIDE_BLOCK, Columns, Target
from .criteria import CORRELATIONS, CRITERIA, SUMS_ONLY, choose
from .significance import q_values


def rank_features(
    X: Data,
    y: Data,
    criterion: str = "auto",
    *,
    target: str = "auto",
    bins: int | None = None,
    metric: str | None = None,
    folds: Data = 5,
    seed: int = 0,
) -> pd.DataFrame:
    """Score each column of X on its own against y. Return a table with the best column first.

    criterion                       for                  score                  ordered by
    "auto"                          anything             -log10 p of a `test`   score
    "pearson" "spearman" "kendall"  numbers, numbers     the correlation        its size
    "t_test" "anova" "welch"        numbers, groups      t or F                 p-value
    "kruskal"                       numbers, groups      H                      p-value
    "auc"                           numbers, groups      the larger of A, 1-A   score
    "chi2"                          anything             chi-squared, and `df`  p-value
    "mutual_info"                   anything             nats, and `chance`     score - chance
    "tree" "polynomial"             anything             held-out `metric`      score
    "logistic"                      classes in y         held-out `metric`      score

    The groups may be the classes of y or the levels of a nominal input. Text and categories in X
    are nominal, so mark numeric codes with .astype("category"). In y, booleans and up to 10
    repeated whole numbers are classes too, except that a correlation takes numbers as they are;
    target="classes" or "numbers" overrules this.

    "auto" tests ranks, or counts where both variables are categories, flags or mostly one value.
    It orders by evidence, so a column with many gaps or levels needs a stronger relation, and it
    can miss a rise followed by a fall. Its p-values are approximate, and err on the large side
    for tables of mostly empty cells. The named tests give the textbook p-values, which can be far
    too small when a sparse column meets a rare class.

    "chi2" and "mutual_info" cut numbers into `bins` of equal counts. The three models are
    cross-validated over `folds`, and have a `baseline` but no p-value. Their `metric` is "mse"
    (the default) or "mae" for numbers, and "error_rate" (the default) or "auc" for classes.

    Each column is scored on the `n` rows in which it and y are present and finite. Columns that
    are constant, or have fewer than three such rows, come last. Keeping the columns whose
    `q_value` is at most 0.1 aims at a false discovery rate of 10 %.

    >>> from course_utils import load_iris
    >>> rank_features(*load_iris(), "anova")["score"].round().to_dict()
    {'petal_length': 1180.0, 'petal_width': 960.0, 'sepal_length': 119.0, 'sepal_width': 49.0}
    """
    check_choice("criterion", criterion, CRITERIA)
    inputs = Columns(X)
    outcome = Target.read(y, X, target, prefer_numbers=criterion in CORRELATIONS)
    options = {"bins": bins, "metric": metric, "folds": folds, "seed": seed}
    chosen = choose(criterion, inputs, outcome, options)

    p = inputs.table.shape[1]
    found = {name: np.full(p, blank) for name, blank in chosen.blank.items()}
    n, usable = np.zeros(p, dtype=int), np.zeros(p, dtype=bool)
    with progress(None, "Ranking", total=p) as bar:
        for block in inputs.blocks(outcome.known, WIDE_BLOCK if criterion in SUMS_ONLY else BLOCK):
            n[block.columns] = len(block.rows)
            if len(block.rows) >= FEWEST_ROWS:
                usable[block.columns] = block.varies
                for name, values in chosen.score(block).items():
                    found[name][block.columns] = values
            bar.update(len(block.columns))

    order = _best_first(np.where(usable, chosen.merit(found), np.nan))
    found = {name: values[order] for name, values in found.items()}
    p_value = np.exp(found.pop("log_p", np.full(p, np.nan)))
    table = {"score": found.pop("score"), "p_value": p_value, "q_value": q_values(p_value)}
    features = inputs.names_at(order).rename("feature")
    return pd.DataFrame({**table, "n": n[order], **found}, index=features, copy=False)


def _best_first(merit: Floats) -> Indices:
    """NaN comes last, and equal columns keep their order. That takes a slower sort."""
    order = np.argsort(-merit)
    distinct = np.all(merit[order[:-1]] > merit[order[1:]])
    return order if distinct else np.argsort(-merit, kind="stable")
