"""Which of the user's variables a path holds when it has reached a given size."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..core import nominal_columns
from ..linear.path import Path
from .dummies import variable_of, with_groups
from .preparation import Preparation


def chosen_by_size(
    path_function: Callable[..., Path],
    X: pd.DataFrame,
    y: Floats,
    size: int,
    options: dict[str, Any],
) -> Mask:
    """Row q - 1 marks the columns of X in use just before the path first has more than q."""
    numeric = not nominal_columns(X).any()
    complete = numeric and not np.isnan(X.to_numpy(dtype=float, na_value=np.nan)).any()
    Z = X if complete else Preparation().fit_transform(X)
    if not complete:
        options = with_groups(path_function, Z.columns, options)
    if "max_size" in signature(path_function).parameters:
        options = {"max_size": size} | options
    path = path_function(Z, y, **options)

    owners = X.columns.get_indexer(Z.columns if complete else Z.columns.map(variable_of))
    steps, columns = np.nonzero(path.beta)
    used = np.zeros((len(path) + 1, X.shape[1]), dtype=bool)  # the first row is the empty model
    used[steps + 1, owners[columns]] = True
    largest = np.maximum.accumulate(used.sum(axis=1))
    if path.method in ("ridge", "PCR", "PLS"):
        raise ValueError(
            f"A {path.method} path uses every variable, so it makes no choice. "
            "Use lasso_path, elastic_net_path, forward_stepwise or best_subset."
        )
    return used[np.searchsorted(largest, np.arange(1, size + 1), side="right") - 1]
