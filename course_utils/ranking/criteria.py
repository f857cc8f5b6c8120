"""Which calculation each criterion stands for, and what it asks of the inputs and the target."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Data, Floats
from ..core import Splits, Target, check_choice, check_count, listing
from . import correlation, groups, information, models
from .automatic import automatic
from .blocks import Block, Columns
from .columnwise import Scores
from .models import METRICS, held_out_scores

CORRELATIONS = {
    "pearson": correlation.pearson,
    "spearman": correlation.spearman,
    "kendall": correlation.kendall,
}
GROUP_TESTS = {
    "t_test": groups.t_test,
    "anova": groups.anova,
    "welch": groups.welch,
    "kruskal": groups.kruskal,
    "auc": groups.auc,
}
TABLE_TESTS = {"chi2": information.chi2, "mutual_info": information.mutual_info}
MODELS = {"tree": models.tree, "polynomial": models.polynomial, "logistic": models.logistic}
SUMS_ONLY = ["pearson", "t_test", "anova"]
CRITERIA = ["auto", *CORRELATIONS, *GROUP_TESTS, *TABLE_TESTS, *MODELS]

MOST_TREES = 500_000  # several minutes
MOST_PAIRED_CLASSES = 50
MOST_BINS = 100


@dataclass(frozen=True)
class Criterion:
    """`score` scores a block, and `merit` turns the scores into numbers that are larger if better.

    `blank` has a value for each result, which a column with too few rows keeps.
    """

    score: Callable[[Block], Scores]
    merit: Callable[[Scores], Floats] = lambda found: -found["log_p"]
    blank: Scores = field(default_factory=lambda: {"score": 0.0, "log_p": 0.0})


def criterion_for(
    name: str, X: Columns, y: Target, bins: Any, metric: Any, splits: Any
) -> Criterion:
    """The named criterion for this table, or an error that says why it does not fit."""
    if name in CORRELATIONS:
        return _correlation(name, X, y)
    if name in GROUP_TESTS:
        return _group_test(name, X, y)
    if name in TABLE_TESTS:
        return _table_test(name, y, bins)
    if name in MODELS:
        return _model(name, X, y, metric, splits)
    blank = {"score": 0.0, "log_p": 0.0, "test": np.array("none", dtype=object)}
    return Criterion(lambda block: automatic(block, y), blank=blank)


def _correlation(name: str, X: Columns, y: Target) -> Criterion:
    _refuse_columns(name, X.names_at(X.nominal), "text or categories")
    if y.classes is not None and len(y.classes) > 2:
        raise ValueError(
            f"{name!r} needs numbers or two classes in y, but y has {len(y.classes)} classes. "
            "Use criterion='auto' or 'anova'."
        )
    return Criterion(
        lambda block: CORRELATIONS[name](block.values, y.values[block.rows]),
        lambda found: np.abs(found["score"]),
    )


def _group_test(name: str, X: Columns, y: Target) -> Criterion:
    if y.classes is None:
        _refuse_columns(name, X.names_at(~X.nominal), "numbers, like y,", _EITHER)
    else:
        _refuse_columns(name, X.names_at(X.nominal), "categories, like y,", _EITHER)
    most = {"t_test": 2, "auc": MOST_PAIRED_CLASSES}.get(name, np.inf)

    def score(block: Block) -> Scores:
        pair = (block.values, y.values[block.rows])
        numbers, codes = pair[::-1] if block.nominal else pair
        if codes.max() >= most:
            where = X.names[block.columns[codes.max(axis=0).argmax()]] if block.nominal else "y"
            raise ValueError(
                f"{name!r} compares at most {most} groups, and {where} has more. "
                "Use criterion='anova' or 'kruskal'."
            )
        return GROUP_TESTS[name](numbers, codes)

    if name == "auc":
        return Criterion(score, lambda found: found["score"], {"score": 0.5, "log_p": 0.0})
    return Criterion(score)


def _table_test(name: str, y: Target, bins: int | None) -> Criterion:
    bins = None if bins is None else check_count("bins", bins, 2, MOST_BINS)

    def score(block: Block) -> Scores:
        A, B = block.values, y.values[block.rows]
        A = A if block.nominal else information.discretise(A, bins)
        return TABLE_TESTS[name](A, information.discretise(B, bins) if y.classes is None else B)

    if name == "chi2":
        return Criterion(score, blank={"score": 0.0, "log_p": 0.0, "df": 0})
    blank = {"score": 0.0, "log_p": 0.0, "chance": 0.0}
    return Criterion(score, lambda found: found["score"] - found["chance"], blank)


def _model(name: str, X: Columns, y: Target, metric: Any, splits: Splits) -> Criterion:
    kind = "numbers" if y.classes is None else "classes"
    metric = check_choice(f"With {kind} in y, metric", metric or METRICS[kind][0], METRICS[kind])
    if name == "logistic" and (y.classes is None or len(y.classes) > MOST_PAIRED_CLASSES):
        raise ValueError(
            f"'logistic' needs from 2 to {MOST_PAIRED_CLASSES} classes in y. "
            "Use criterion='tree' or 'polynomial'."
        )
    if name == "tree" and len(X.names) * len(splits) > MOST_TREES:
        raise ValueError(
            f"This would fit {len(X.names) * len(splits):,} trees, and the limit is "
            f"{MOST_TREES:,}. Use criterion='mutual_info' or 'polynomial', or fewer folds."
        )

    def score(block: Block) -> Scores:
        return held_out_scores(block, y, MODELS[name], splits, metric)

    if metric != "auc":
        return Criterion(
            score, lambda found: -found["score"], {"score": np.inf, "baseline": np.inf}
        )
    if any(len(set(y.values[test][y.known[test]])) < 2 for _, test in splits):
        raise ValueError(
            "The AUC is undefined in a fold whose held-out rows are all of one class. "
            "Use fewer folds, or metric='error_rate'."
        )
    return Criterion(score, lambda found: found["score"], {"score": 0.5, "baseline": 0.5})


_EITHER = (
    "It compares numbers between groups. To change how y is read, pass target='classes' or "
    "target='numbers'."
)


def _refuse_columns(name: str, columns: Data, holding: str, more: str = "") -> None:
    if len(columns):
        raise ValueError(
            f"{name!r} cannot score the {holding} in {listing(columns)}. "
            f"Use criterion='auto' or 'mutual_info', or leave those columns out. {more}".strip()
        )
