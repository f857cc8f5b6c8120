"""Whether a target holds classes or numbers. Every method that accepts both asks here."""

import numpy as np
import pandas as pd

from .columns import is_nominal, listing
from .options import check_choice

MOST_CODES = 10


def holds_classes(y: pd.Series, target: str = "auto") -> bool:
    """Whether y, as returned by `as_target`, is to be read as classes rather than numbers.

    Text, categories, booleans and any two distinct numbers are classes. So are whole numbers with
    at most 10 distinct values and at least two rows for each value on average: they are taken
    for codes. target="classes" or target="numbers" overrules this.

    >>> grades = pd.Series([1, 2, 3, 1, 2, 3])
    >>> holds_classes(grades), holds_classes(grades, "numbers"), holds_classes(grades / 4)
    (True, False, False)
    """
    check_choice("target", target, ["auto", "classes", "numbers"])
    if is_nominal(y) and target == "numbers":
        raise ValueError(
            f"y holds categories ({listing(y.dropna().unique(), 3)}), which cannot be read as "
            "numbers. Leave target='numbers' out, or convert y with y.map({...})."
        )
    if is_nominal(y) or target != "auto":
        return target != "numbers"
    values = y.to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    distinct = np.unique(values)
    few = len(distinct) <= min(MOST_CODES, len(values) / 2)
    return len(distinct) <= 2 or bool(few and np.all(distinct == np.round(distinct)))
