"""Ranking the inputs one at a time."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from ..arrays import Data, Floats, Indices
from ..core import as_target, check_choice, check_count, is_nominal, listing, make_splits
from ..progress import progress
from .blocks import BLOCK, FEWEST_ROWS, Columns, rankable_target
from .criteria import CORRELATIONS, CRITERIA, MODELS, TABLE_TESTS, Criterion
from .models import METRICS

MOST_BINS = 100
SUMS_ONLY = ["pearson", "t_test", "anova"]  # so quick that larger blocks pay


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
    row_groups: Data = None,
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
    It sees a rise, a fall, and one after the other. It orders by evidence, so a column with many
    gaps or levels needs a stronger relation. Its p-values are approximate, and err on the large
    side for tables of mostly empty cells. The named tests give the textbook p-values, which can be
    far too small when a sparse column meets a rare class.

    "chi2" and "mutual_info" cut numbers into `bins` of equal counts. The three models are
    cross-validated over `folds`, which keep rows with one label in `row_groups` together. They
    have a `baseline` but no p-value. Their `metric` is "mse" (the default) or "mae" for numbers,
    and "error_rate" (the default) or "auc" for classes.

    Each column is scored on the `n` rows in which it and y are present and finite. Columns that
    are constant, or have fewer than three such rows, come last. Keeping the columns whose
    `q_value` is at most 0.1 aims at a false discovery rate of 10 %.

    >>> from course_utils import load_iris
    >>> rank_features(*load_iris(), "anova")["score"].round().to_dict()
    {'petal_length': 1180.0, 'petal_width': 960.0, 'sepal_length': 119.0, 'sepal_width': 49.0}
    """
    check_choice("criterion", criterion, CRITERIA)
    for option, value in [("bins", bins), ("metric", metric), ("row_groups", row_groups)]:
        users = list(TABLE_TESTS if option == "bins" else MODELS)
        if value is not None and criterion not in users:
            raise ValueError(f"{option} applies to {listing(users)} only, not {criterion!r}.")
    bins = None if bins is None else check_count("bins", bins, 2, MOST_BINS)
    inputs, splits = Columns(X), None
    if criterion in CORRELATIONS and target == "auto" and not is_nominal(as_target(y, X)):
        target = "numbers"
    outcome = rankable_target(y, X, target, gaps=True)
    if criterion in MODELS:
        kind = "numbers" if outcome.classes is None else "classes"
        metrics = METRICS[kind]
        metric = check_choice(f"With {kind} in y, metric", metric or metrics[0], metrics)
        strata = None if outcome.classes is None else (outcome.values + 1) * outcome.known
        splits = make_splits(folds, X, y, seed=seed, classes=strata, row_groups=row_groups)
    chosen = Criterion(criterion, outcome, bins, metric, splits)
    chosen.check(inputs)

    p = inputs.table.shape[1]
    found = {name: np.full(p, blank) for name, blank in chosen.blank.items()}
    n, usable = np.zeros(p, dtype=int), np.zeros(p, dtype=bool)
    with progress(None, "Ranking", total=p) as bar:
        for block in inputs.blocks(outcome.known, 8 * BLOCK if criterion in SUMS_ONLY else BLOCK):
            n[block.columns] = len(block.rows)
            if len(block.rows) >= FEWEST_ROWS:
                usable[block.columns] = block.varies
                for name, values in chosen.score(block).items():
                    found[name][block.columns] = values
            bar.update(len(block.columns))

    order = _best_first(np.where(usable, chosen.merit(found), np.nan))
    found = {name: values[order] for name, values in found.items()}
    p_value = np.exp(found.pop("log_p", np.full(p, np.nan)))
    q_value = p_value if criterion in MODELS else false_discovery_control(p_value)
    table = {"score": found.pop("score"), "p_value": p_value, "q_value": np.array(q_value)}
    features = inputs.names_at(order).rename("feature")
    return pd.DataFrame({**table, "n": n[order], **found}, index=features, copy=False)


def _best_first(merit: Floats) -> Indices:
    """NaN comes last, and equal columns keep their order. That takes a slower sort."""
    order = np.argsort(-merit)
    distinct = np.all(merit[order[:-1]] > merit[order[1:]])
    return order if distinct else np.argsort(-merit, kind="stable")
