"""Telling a tiny answer, such as a p-value, from a zero that rounding has blurred.

Move the inputs in their thirteenth digit. A real value hardly moves, and rounding error does.
"""

import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from .comparing import NEAR_ZERO
from .plain import to_plain


def result_of(function: Callable[..., Any], case: tuple) -> Any:
    """The function's result as plain data, with 0 for what is only rounding error."""
    with np.errstate(all="ignore"):
        result = to_plain(function(*copy.deepcopy(case)))
        if _has_tiny(result):
            for frequency in np.linspace(1e6, 2e6, 8):  # a rounding error can recur by chance
                with suppress(LookupError, ValueError):  # it may take only its own inputs
                    result = _steady(result, to_plain(function(*_nudged(case, frequency))))
    return result


def _is_tiny(value: Any) -> bool:
    return isinstance(value, float) and 0 < abs(value) < NEAR_ZERO


def _has_tiny(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return any(map(_has_tiny, value)) if isinstance(value, list) else _is_tiny(value)


def _steady(value: Any, again: Any) -> Any:
    if isinstance(value, list) and isinstance(again, list) and len(value) == len(again):
        return [_steady(*pair) for pair in zip(value, again, strict=True)]
    if isinstance(value, dict) and isinstance(again, dict):
        return {key: _steady(item, again.get(key)) for key, item in value.items()}
    moved = _is_tiny(value) and isinstance(again, float) and abs(again - value) > abs(value) / 100
    return 0.0 if moved else value


def _nudged(value: Any, frequency: float) -> Any:
    """A copy with the fractional numbers moved, equal ones alike. Whole ones may be codes."""
    value = copy.deepcopy(value)
    if isinstance(value, pd.DataFrame):
        for k in range(value.shape[1]):
            value.isetitem(k, _nudged(value.iloc[:, k], frequency))
    elif isinstance(value, float | np.ndarray | pd.Series):
        numbers = np.asarray(value)
        if numbers.dtype == float:
            step = 1e-13 * np.sin(frequency * numbers)
            return value * (1 + np.where(numbers % 1 > 0, step, 0))
    elif type(value) in (list, tuple):
        return type(value)(_nudged(item, frequency) for item in value)
    elif isinstance(value, dict):
        value.update({key: _nudged(item, frequency) for key, item in value.items()})
    elif is_dataclass(value):
        for field in fields(value):
            object.__setattr__(value, field.name, _nudged(getattr(value, field.name), frequency))
    return value
