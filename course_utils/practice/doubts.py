"""Reasons to distrust a result: a target that the inputs give away, or a few rows that decide."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..core import is_nominal, listing, nominal_columns
from ..core.targets import holds_classes

ALL_BUT_ZERO = 1e-3  # of the error with no inputs
ROWS_TO_A_LEVEL = 5  # with fewer, a column can match the target by chance
MOST_ODD_ROWS = 20
MOST_TERMS = 300
ADVICE = "Drop what would not be known at the time of a prediction."


def leaks(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """A note on inputs from which the target can be read off, alone or as a weighted sum.

    >>> parts = pd.DataFrame(np.random.default_rng(0).random((20, 3)), columns=["a", "b", "c"])
    >>> leaks(parts, parts["a"] + parts["c"])[0][:58]
    "The target is all but an exact weighted sum of 'a', 'c'. D"
    """
    nominal, classes = nominal_columns(X), holds_classes(y)
    target = pd.factorize(y)[0] if is_nominal(y) else y.to_numpy(dtype=float)
    numbers = X.select_dtypes(["number", "bool"])
    values = numbers.to_numpy(dtype=float, na_value=np.nan)
    values = np.where(np.isinf(values), np.nan, values)
    test = _sorts_the_classes if classes else _follows
    deciding = [name for name, x in zip(numbers, values.T, strict=True) if test(x, target)]
    deciding += [name for name in X.columns[nominal] if _fixes(pd.factorize(X[name])[0], target)]
    if deciding:
        return [f"The target is decided by, or is all but a copy of {listing(deciding)}. {ADVICE}"]
    if not is_nominal(y) and len(terms := numbers.columns[_terms_of_sum(values, target)]):
        return [f"The target is all but an exact weighted sum of {listing(terms)}. {ADVICE}"]
    return []


def too_good(least: float, baseline: float) -> list[str]:
    """A note if the least held-out error is next to nothing, beside that of no inputs."""
    if least > ALL_BUT_ZERO * baseline:
        return []
    return [f"The held-out error is all but zero: is the target computed from the inputs? {ADVICE}"]


def odd_rows(losses: pd.Series) -> list[str]:
    """A note if the worst fiftieth of the rows, or fewer, make most of these held-out errors."""
    worst = losses.nlargest(int(np.clip(len(losses) // 50, 1, MOST_ODD_ROWS)))
    worst = worst[worst >= worst.iloc[0] / 20]
    if worst.sum() <= losses.sum() / 2:
        return []
    return [
        f"{len(worst)} of {len(losses)} rows make {worst.sum() / losses.sum():.0%} of the error: "
        f"{listing(worst.index)}. They can hide a signal and decide which method wins. Check "
        "them. If they are right, try score='absolute_error'."
    ]


def _measured(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The rows in which x is known, in its order; or none, if it is mostly unknown."""
    known = np.count_nonzero(~np.isnan(x))
    order = np.argsort(x)[: known if 2 * known > len(x) else 0]
    return x[order], y[order]


def _sorts_the_classes(x: Floats, y: Floats) -> bool:
    """Whether each class has a stretch of x to itself, or each value of x has a single class."""
    x, y = _measured(x, y)
    changes = np.flatnonzero(y[1:] != y[:-1])
    if not len(changes) or np.any(x[changes] == x[changes + 1]):
        return False
    return len(changes) < len(np.unique(y)) or _fixes(x, y)


def _follows(x: Floats, y: Floats) -> bool:
    """Whether y is all but a straight line in x, or rises or falls with it without exception."""
    x, y = _measured(x, y)
    if len(x) < 3 or x[0] == x[-1] or np.ptp(y) == 0:
        return False
    steps = np.diff(y)
    monotone = (steps.min() >= 0 or steps.max() <= 0) and not steps[x[1:] == x[:-1]].any()
    return bool(monotone or abs(np.corrcoef(x, y)[0, 1]) > 0.999)


def _fixes(levels: Floats, y: Floats) -> bool:
    """Whether the levels are well filled, and each has a single value of y."""
    _, first, codes = np.unique(levels, return_index=True, return_inverse=True)
    return 1 < len(first) <= len(y) / ROWS_TO_A_LEVEL and np.array_equal(y[first][codes], y)


def _terms_of_sum(X: Floats, y: Floats) -> list[int]:
    """The columns of a least squares fit that leaves next to nothing of y, if there is one."""
    usable = np.flatnonzero(np.isnan(X).mean(axis=0) < 0.1)
    rows = np.isfinite(X[:, usable]).all(axis=1)
    if not 0 < len(usable) <= min(rows.sum() - 10, MOST_TERMS) or np.ptp(y[rows]) == 0:
        return []
    data = np.column_stack([X[rows][:, usable], y[rows]])
    data = (data - data.mean(axis=0)) / np.where(np.ptp(data, axis=0) > 0, data.std(axis=0), 1)
    b = np.linalg.lstsq(data[:, :-1], data[:, -1])[0]
    left = np.std(data[:, -1] - data[:, :-1] @ b)
    return usable[np.abs(b) > max(left, 1e-8)].tolist() if left < 0.003 else []
