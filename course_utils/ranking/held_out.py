"""Scoring each input by the cross-validated error of a model that uses it alone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Data, Floats
from ..core.resampling import Splits
from .blocks import Block, Target
from .columnwise import Scores, midranks
from .groups import area_from_ranks
from .models import level_means

METRICS = {"numbers": ["mse", "mae"], "classes": ["error_rate", "auc"]}  # the default is first


def held_out_scores(
    block: Block, y: Target, model: Callable[..., Floats], splits: Splits, metric: str
) -> Scores:
    """The metric over the held-out rows, and the `baseline` that a model with no input gets."""
    if block.rows.shape[1] > 1:  # each column has its own rows, and so its own folds
        parts = [
            replace(block, values=block.values[:, [j]], rows=block.rows[:, [j]])
            for j in range(block.rows.shape[1])
        ]
        found = [held_out_scores(part, y, model, splits, metric) for part in parts]
        return {name: np.hstack([scores[name] for scores in found]) for name in found[0]}
    X, rows = block.values, block.rows[:, 0]
    Y = y.values[rows, None] if y.classes is None else np.eye(len(y.classes))[y.values[rows]]
    model = level_means if block.nominal else model
    totals, weight = np.zeros(X.shape[1] + 1), 0
    for split in splits:
        train, test = (np.isin(rows, part) for part in split)
        if not train.any() or not test.any():
            continue
        no_input = np.broadcast_to(Y[train].mean(axis=0), (1, *Y[test].shape))
        predicted = np.concatenate([no_input, model(X[train], Y[train], X[test])])
        total, count = _measure(predicted, Y[test], metric)
        totals, weight = totals + total, weight + count
    if weight == 0:
        return {}
    return {"score": totals[1:] / weight, "baseline": totals[0] / weight}


def _measure(predicted: Floats, Y: Floats, metric: str) -> tuple[Data, int]:
    """The sum of the metric over the rows of one fold, and how many terms that sum has."""
    if metric in METRICS["numbers"]:
        misses = np.abs(predicted - Y)
        return np.sum(misses**2 if metric == "mse" else misses, axis=(1, 2)), len(Y)
    predicted = predicted.round(10)  # so that rounding errors break no ties
    if metric == "error_rate":
        return np.sum(predicted.argmax(axis=2) != Y.argmax(axis=1), axis=1), len(Y)
    areas = [  # each class against the rest
        area_from_ranks(midranks(predicted[:, :, k].T), Y[:, [k]], len(Y) - size)
        for k, size in enumerate(Y.sum(axis=0))
        if 0 < size < len(Y)
    ]
    return sum(areas), len(areas)
