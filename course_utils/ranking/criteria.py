"""Which calculation each criterion stands for, and what it asks of the inputs and the target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..core import Splits, Target, listing
from . import correlation, groups, information, models
from .automatic import automatic
from .blocks import Block, Columns
from .columnwise import Scores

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
CRITERIA = ["auto", *CORRELATIONS, *GROUP_TESTS, *TABLE_TESTS, *MODELS]

MOST_TREES = 500_000  # several minutes
MOST_PAIRED_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Criterion:
    """A criterion with its target and options. Only the models have a `metric` and `splits`."""

    name: str
    y: Target
    bins: int | None
    metric: str | None
    splits: Splits | None

    def score(self, block: Block) -> Scores:
        """The results for each column of the block."""
        name, X, Y = self.name, block.values, self.y.values[block.rows]
        if name in CORRELATIONS:
            return CORRELATIONS[name](X, Y)
        if name in GROUP_TESTS:
            return GROUP_TESTS[name](Y, X) if block.nominal else GROUP_TESTS[name](X, Y)
        if name in TABLE_TESTS:
            A = X if block.nominal else information.discretise(X, self.bins)
            B = information.discretise(Y, self.bins) if self.y.classes is None else Y
            return TABLE_TESTS[name](A, B)
        if self.splits and self.metric:
            return models.held_out_scores(block, self.y, MODELS[name], self.splits, self.metric)
        return automatic(X, Y, block.nominal, self.y.classes is not None)

    def merit(self, found: Scores) -> Floats:
        """What the columns are ordered by. Larger is better."""
        if self.name in CORRELATIONS:
            return np.abs(found["score"])
        if self.name == "mutual_info":
            return found["score"] - found["chance"]
        if "auc" in (self.name, self.metric):
            return found["score"]
        return -found["score" if self.name in MODELS else "log_p"]

    @property
    def blank(self) -> Scores:
        """The results of a column that has too few rows to be scored."""
        if self.name in MODELS:
            return dict.fromkeys(["score", "baseline"], 0.5 if self.metric == "auc" else np.inf)
        own: dict[str, Scores] = {
            "auto": {"test": np.array("none", dtype=object)},
            "auc": {"score": 0.5},
            "chi2": {"df": 0},
            "mutual_info": {"chance": 0.0},
        }
        return {"score": 0.0, "log_p": 0.0, **own.get(self.name, {})}

    def check(self, X: Columns) -> None:
        """Say why the criterion does not fit this table, if it does not."""
        name, classes = self.name, 0 if self.y.classes is None else len(self.y.classes)
        if name in CORRELATIONS:
            _refuse_columns(name, X.names_at(X.nominal), "text or categories")
            if classes > 2:
                raise ValueError(
                    f"{name!r} needs numbers or two classes in y, but y has {classes} classes. "
                    "Use criterion='auto' or 'anova'."
                )
        if name in GROUP_TESTS:
            _check_groups(name, X, self.y)
        if name == "logistic" and not 2 <= classes <= MOST_PAIRED_CLASSES:
            raise ValueError(
                f"'logistic' needs from 2 to {MOST_PAIRED_CLASSES} classes in y. "
                "Use criterion='tree' or 'polynomial'."
            )
        held_out = self.splits.held_out if self.splits else []
        if name == "tree" and (trees := len(X.nominal) * len(held_out)) > MOST_TREES:
            raise ValueError(
                f"This would fit {trees:,} trees, and the limit is {MOST_TREES:,}. "
                "Use criterion='mutual_info' or 'polynomial', or fewer folds."
            )
        seen = (set(self.y.values[test][self.y.known[test]]) for test in held_out)
        if self.metric == "auc" and min(map(len, seen)) < 2:
            raise ValueError(
                "The AUC is undefined in a fold whose held-out rows are all of one class. "
                "Use fewer folds, or metric='error_rate'."
            )


def _check_groups(name: str, X: Columns, y: Target) -> None:
    """One side must be numbers, and the other groups, of which two tests take only so many."""
    either = (
        " It compares numbers between groups. To change how y is read, pass target='classes' or "
        "target='numbers'."
    )
    if y.classes is None:
        _refuse_columns(name, X.names_at(~X.nominal), "numbers, like y,", either)
        counts = X.table[y.known].nunique()
    else:
        _refuse_columns(name, X.names_at(X.nominal), "categories, like y,", either)
        counts = pd.Series({"y": len(y.classes)})
    if counts.max() > (most := {"t_test": 2, "auc": MOST_PAIRED_CLASSES}.get(name, np.inf)):
        raise ValueError(
            f"{name!r} compares at most {most} groups, and {counts.idxmax()} has more. "
            "Use criterion='anova' or 'kruskal'."
        )


def _refuse_columns(name: str, columns: pd.Index, holding: str, more: str = "") -> None:
    if len(columns):
        raise ValueError(
            f"{name!r} cannot score the {holding} in {listing(columns)}. "
            f"Use criterion='auto' or 'mutual_info', or leave those columns out.{more}"
        )
