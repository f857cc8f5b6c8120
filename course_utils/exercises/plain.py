"""Answers as plain data, whatever container they came in.

Numbers, text, lists and dicts stand for themselves. A Series, a DataFrame and a set become a dict
with the keys below, so that their labels, or their lack of an order, survive the trip as JSON.
"""

from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

MOST_VALUES = 200_000
VALUES, LABELS, UNORDERED = "@values", "@labels", "@unordered"


def to_plain(value: Any) -> Any:
    """The value as JSON can hold it.

    >>> to_plain((np.float32(1), {"a": 2}.keys(), pd.Series({"b": 3})))
    [1.0, ['a'], {'@values': [3], '@labels': [['b']]}]
    """
    if value is None or value is ...:
        return None
    if isinstance(value, pd.Series | pd.DataFrame):
        labels = [list(map(str, axis)) for axis in value.axes]
        return {VALUES: to_plain(value.to_numpy()), LABELS: labels}
    if hasattr(value, "toarray"):  # a sparse matrix
        value = value.toarray()
    if hasattr(value, "__array__"):
        return _from_array(np.asarray(value))
    if isinstance(value, bool | int | float | str):
        return value
    if value is pd.NA:
        return np.nan
    if isinstance(value, Number):
        return _real(value)
    if isinstance(value, Mapping):
        return {str(key): to_plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return {VALUES: in_order(map(to_plain, value)), UNORDERED: True}
    if isinstance(value, Iterable):
        items = list(islice(value, MOST_VALUES + 1))
        _require_few(len(items))
        return [to_plain(item) for item in items]
    raise TypeError(f"a {type(value).__name__} is not a number, an array or a list")


def bare(value: Any) -> Any:
    """Plain data without its labels: a Series, a DataFrame and a set are left as lists."""
    if isinstance(value, dict):
        return bare(value[VALUES]) if VALUES in value else {k: bare(v) for k, v in value.items()}
    return [bare(item) for item in value] if isinstance(value, list) else value


def in_order(items: Iterable[Any]) -> list[Any]:
    """Plain items sorted, the numbers before the rest."""
    return sorted(items, key=lambda x: (0, x) if isinstance(x, int | float) else (1, str(x)))


def as_numbers(value: Any) -> np.ndarray | None:
    """A regular array without its axes of length 1, or None if the value is anything else."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    return array.astype(float).squeeze() if array.dtype.kind in "biuf" else None


def _from_array(array: np.ndarray) -> Any:
    _require_few(array.size)
    if array.dtype.kind in "biuf":
        return array.astype(float).tolist() if array.dtype.kind == "f" else array.tolist()
    return to_plain(array.tolist())


def _real(number: Any) -> float:
    """A Fraction or a Decimal, or a complex number such as `np.linalg.eig` can give."""
    number = complex(number)
    if abs(number.imag) > 1e-10 * max(abs(number.real), 1):
        raise TypeError("the answer holds a complex number")
    return number.real


def _require_few(count: int) -> None:
    if count > MOST_VALUES:
        raise ValueError(f"the answer has over {MOST_VALUES:,} values")
