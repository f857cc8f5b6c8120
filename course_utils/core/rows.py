"""Numbers that belong to rows: weights and offsets."""

from numbers import Real

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from .numbers import check_numbers, require_finite
from .targets import read_target


def check_weights(weights: Data, X: Data, name: str = "weights") -> Floats | None:
    """A weight for each row of X, or None. A weight of 2 counts a row twice; 0 leaves it out."""
    if weights is None:
        return None
    values = require_not_negative(_one_for_each_row(weights, X, name), "weight", name, weights)
    if (positive := np.count_nonzero(values)) < 2:
        which = "all zero" if positive == 0 else "zero in all rows but one"
        raise ValueError(f"The {name} are {which}. A fit needs at least two rows with weight.")
    return values


def check_offset(offset: Data, X: Data, count: int = 1, classes: pd.Index | None = None) -> Floats:
    """The offset, in a line for each of `count` linear predictors. One number serves all rows."""
    if isinstance(offset, Real):
        require_finite(values := np.full((count, len(X)), offset, float), ["offset"], "offset")
        return values
    if count == 1:
        return _one_for_each_row(offset, X, "offset")[None]
    if np.shape(offset) != (len(X), count):
        raise ValueError(
            f"A multinomial offset needs a column for each of the {count} classes and a row for "
            f"each of the {len(X)} rows, but its shape is {np.shape(offset)}."
        )
    if isinstance(offset, pd.DataFrame) and classes is not None:
        offset = offset[classes] if set(offset.columns) == set(classes) else offset
        _one_for_each_row(offset.iloc[:, 0], X, "offset")  # compares the indexes
    return check_numbers(offset, label="offset")[0].T


def require_not_negative(values: Floats, noun: str, name: str, given: Data) -> Floats:
    """Refuse negative values, and name the first by its row of what the user has `given`."""
    if len(rows := np.flatnonzero(values < 0)):
        row = given.index[rows[0]] if isinstance(given, pd.Series) else rows[0]
        others = f", and {len(rows) - 1} more" if len(rows) > 1 else ""
        raise ValueError(
            f"{name} has a negative {noun}, {values[rows[0]]:g} in row {row}{others}. "
            f"A {noun} must be 0 or more."
        )
    return values


def _one_for_each_row(values: Data, X: Data, name: str) -> Floats:
    if isinstance(values, str):
        raise ValueError(f"{name} must be the numbers themselves, such as table[{values!r}].")
    return read_target(values, X, "numbers", labels=("X", name)).values
