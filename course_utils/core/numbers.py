"""Tables that must hold finite numbers only, as every fit needs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from .columns import is_nominal, listing, nominal_columns
from .tables import as_table, as_target, default_names

LARGEST = 1e150  # beyond this, sums of squares overflow


def check_numbers(X: Data, *, label: str = "X") -> tuple[Floats, list[str]]:
    """X as a matrix of finite doubles, and its column names. The matrix may be X itself.

    `label` is what the user calls this argument.
    """
    if is_plain(X, ndim=2):
        values, names = X.astype(float, copy=False), default_names(range(X.shape[1]))
    else:
        table = as_table(X)
        if nominal := table.columns[nominal_columns(table)].tolist():
            remedy = " Encode them with pd.get_dummies(X, drop_first=True), or drop them."
            raise ValueError(
                f"{label} has text or categories in {listing(nominal)}, and this method needs "
                f"numbers.{remedy if label == 'X' else ''}"
            )
        values, names = table.to_numpy(dtype=float, na_value=np.nan), table.columns.tolist()
    _require_finite(values, names, label)
    return values, names


def check_regression(X: Data, y: Data) -> tuple[Floats, Floats, list[str]]:
    """X and y as finite doubles with matching rows, and the names of the columns of X."""
    values, names = check_numbers(X)
    return values, check_response(y, X), names


def check_response(y: Data, X: Data) -> Floats:
    """y as finite doubles, one for each row of X, whatever X holds."""
    if is_plain(y, ndim=1) and len(y) == len(X):
        response = y.astype(float, copy=False)
    else:
        target = as_target(y, X)
        if is_nominal(target):
            raise ValueError(
                f"y holds categories ({listing(target.dropna().unique(), 3)}), and regression "
                "needs numbers. For classes, use rank_features or search_subsets."
            )
        response = target.to_numpy(dtype=float, na_value=np.nan)
    _require_finite(response[:, None], ["y"], "y")
    if len(response) < 2:
        raise ValueError("X has only one row. A fit needs at least two.")
    return response


def check_new_rows(X: Data, names: Sequence[str]) -> Floats:
    """New rows for a model fitted to the columns `names`. A DataFrame is aligned by name."""
    if isinstance(X, pd.DataFrame):
        X = X.set_axis([str(name) for name in X.columns], axis=1)
        missing = [name for name in names if name not in X.columns]
        if missing:
            raise ValueError(
                f"X lacks the columns {listing(missing)} that the model was fitted to. "
                "Add them, or pass X.to_numpy() to match the columns by position."
            )
        X = X[list(names)]
    values, _ = check_numbers(X)
    if values.shape[1] != len(names):
        raise ValueError(
            f"X has {values.shape[1]} columns, but the model was fitted to {len(names)}."
        )
    return values


def is_plain(values: Data, ndim: int) -> bool:
    """Whether this is an ordinary array of numbers, which has no need of pandas."""
    if type(values) is not np.ndarray:
        return False
    return values.ndim == ndim and values.size > 0 and values.dtype.kind in "biuf"


def _require_finite(values: Floats, names: Sequence[str], label: str) -> None:
    if values.min() > -LARGEST and values.max() < LARGEST:  # False if any value is NaN
        return
    bad = ~np.isfinite(values)
    fault, remedy = "missing or infinite values (NaN or inf)", "Drop those rows or fill them in."
    if not bad.any():
        bad = np.abs(values) >= LARGEST
        fault, remedy = f"values beyond {LARGEST:g}", "Use larger units."
    columns = listing(np.array(names)[bad.any(axis=0)])
    where = f", in the columns {columns}" if label == "X" else ""
    raise ValueError(
        f"{label} has {fault} in {bad.any(axis=1).sum()} of {len(values)} rows{where}. {remedy}"
    )
