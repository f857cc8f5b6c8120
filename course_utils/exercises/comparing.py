"""Whether two bare answers agree, and how they differ in form."""

from typing import Any

import numpy as np

from .plain import as_numbers

NEAR_ZERO = 1e-10  # what passes for an exact 0, which has no relative error


def same(given: Any, wanted: Any, tolerance: float) -> bool:
    """Whether two bare values agree, to a tolerance relative to the size of `wanted`.

    >>> same(0, 1.5e-33, 1e-6), same(1e-16, 0, 1e-6)
    (False, True)
    """
    a, b = as_numbers(given), as_numbers(wanted)
    if a is not None and b is not None:
        return a.shape == b.shape and not differing(a, b, tolerance).any()
    if isinstance(given, list) and isinstance(wanted, list) and len(given) == len(wanted):
        return all(same(g, w, tolerance) for g, w in zip(given, wanted, strict=True))
    if isinstance(given, dict) and isinstance(wanted, dict) and given.keys() == wanted.keys():
        return all(same(given[key], wanted[key], tolerance) for key in wanted)
    return bool(given == wanted or given == [wanted] or [given] == wanted)


def differing(given: np.ndarray, wanted: np.ndarray, tolerance: float) -> np.ndarray:
    """Which entries disagree.

    Small entries are often computed from large ones, so they get a little of the largest's
    tolerance. Even so they may lose only three digits, and never their first.
    """
    size = np.abs(np.nan_to_num(wanted, posinf=0, neginf=0))
    shared = tolerance * size.max(initial=0) / 100
    own = size * min(1000 * tolerance, 0.1)
    slack = np.where(size == 0, shared + NEAR_ZERO, np.minimum(shared, own))
    with np.errstate(all="ignore"):
        return ~np.isclose(given, wanted, tolerance, slack, equal_nan=True)


def wrong_form(given: Any, wanted: Any) -> str | None:
    """Say how the form of an answer differs from the wanted one, without giving that away."""
    if _form(given) != _form(wanted):
        return f"The answer should be {_form(wanted)}, but it is {_form(given)}."
    if _is_finite(wanted) and not _is_finite(given):
        return "The answer holds NaN or infinity."
    return None


def _is_finite(value: Any) -> bool:
    numbers = as_numbers(value)
    return numbers is None or bool(np.isfinite(numbers).all())


def _form(value: Any) -> str:
    numbers = as_numbers(value)
    if numbers is None:
        if isinstance(value, list):
            return f"a sequence of {len(value)} item{'s' * (len(value) != 1)}"
        return {"str": "text", "dict": "a dict"}.get(type(value).__name__, "None")
    if numbers.size == 0:
        return "empty"
    if numbers.ndim <= 1:
        return f"{numbers.size} numbers" if numbers.ndim else "a single number"
    return f"an array of shape {numbers.shape}"
