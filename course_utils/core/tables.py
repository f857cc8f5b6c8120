"""Tables and targets that may hold categories and missing values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Data, Indices
from .columns import check_column, is_nominal, listing, nominal_columns, refuse_lines_cut_at_commas


def as_table(X: Data) -> pd.DataFrame:
    """X as a DataFrame with distinct text names (x0, x1, ... for arrays).

    >>> list(as_table([[1, 2], [3, 4]]).columns)
    ['x0', 'x1']
    """
    table = X.to_frame() if isinstance(X, pd.Series) else X
    if not isinstance(table, pd.DataFrame):
        values = _as_array(X, "X")
        if values.ndim != 2:
            raise ValueError(
                f"X must have a row for each case and a column for each variable, but its shape "
                f"is {values.shape}. For a single variable use X.reshape(-1, 1)."
            )
        table = pd.DataFrame(values, columns=default_names(range(values.shape[1])), copy=False)
    elif table.columns.inferred_type != "string":
        table = table.set_axis([str(name) for name in table.columns], axis=1)
    if len(table) == 0:
        raise ValueError("X has no rows. Check the filter or the file that it came from.")
    if table.shape[1] == 0:
        raise ValueError("X has no columns. If it came from a file, check read_csv(..., sep=...).")
    if table.shape[1] == 1:
        refuse_lines_cut_at_commas(table.iloc[:, 0])
    if isinstance(X, pd.DataFrame):
        _refuse_repeated_names(table.columns)
    unchecked = nominal_columns(table)
    if not unchecked.any():
        return table
    table = table.copy(deep=False)
    for name in table.columns[unchecked]:
        table[name] = check_column(table[name], f"Column {name[:60]!r}")
    return table


def default_names(positions: Sequence[int]) -> list[str]:
    """The names that these columns of an array get."""
    return [f"x{j}" for j in positions]


def as_target(y: Data, X: Data, *, labels: tuple[str, str] = ("X", "y")) -> pd.Series:
    """y as a Series of numbers or categories whose rows match those of X as the user gave it.

    `labels` are what the user calls X and y.
    """
    x_name, y_name = labels
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if isinstance(y, pd.Series):
        target = y
    elif isinstance(y, pd.Categorical):
        target = pd.Series(y)
    else:
        values = _as_array(y, y_name)
        if values.ndim == 0 or values.size != len(values):
            raise ValueError(
                f"{y_name} must be one column of values, but its shape is {values.shape}."
            )
        target = pd.Series(values.ravel())
    if len(target) != len(X):
        raise ValueError(
            f"{x_name} and {y_name} have different lengths: {x_name} has {len(X)} rows and "
            f"{y_name} has {len(target)}. Take both from the same rows of the table."
        )
    if y is target and isinstance(X, pd.DataFrame | pd.Series) and not X.index.equals(y.index):
        raise ValueError(
            f"{x_name} and {y_name} have different pandas indexes, so their rows may not belong "
            f"together. Use {y_name}.loc[{x_name}.index] to match them by label, or "
            f"{y_name}.to_numpy() to match by position."
        )
    return check_column(target, y_name)


def check_classes(
    y: Data, X: Data, *, labels: tuple[str, str] = ("X", "y")
) -> tuple[Indices, pd.Index]:
    """The class of each row as a code 0, 1, ..., and the sorted classes that they stand for."""
    target, name = as_target(y, X, labels=labels), labels[1]
    unusable = target.isna() if is_nominal(target) else ~np.isfinite(target.astype(float))
    if unusable.any():
        raise ValueError(
            f"{name} is missing or infinite in {unusable.sum()} rows. Drop those rows."
        )
    codes, classes = pd.factorize(target, sort=True)
    if len(classes) < 2:
        raise ValueError(f"{name} has only one class, {listing(classes)}. At least two are needed.")
    return codes, classes


def _as_array(values: Data, label: str) -> np.ndarray:
    if hasattr(values, "toarray"):
        raise ValueError(f"{label} is a sparse matrix. Pass {label}.toarray().")
    if np.ma.is_masked(values):
        return values.astype(float).filled(np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {label} have different lengths.") from None
    # NumPy would turn the numbers in a mixed list into text.
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def _refuse_repeated_names(names: pd.Index) -> None:
    if not names.is_unique:
        repeated = listing(names[names.duplicated()].unique())
        raise ValueError(f"X has repeated column names: {repeated}. Give each its own name.")
