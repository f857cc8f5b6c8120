"""Reading the target: as numbers or as classes, with its rows matched to those of X."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Data, Floats, Indices, Mask
from .columns import as_numbers, check_column, is_nominal, listing, without_outer_spaces
from .numbers import check_numbers, is_plain, require_finite
from .options import check_choice
from .tables import per_row

MOST_CODES = 10
Labels: TypeAlias = tuple[str, str]  # what the user calls X and y


@dataclass(frozen=True, eq=False)
class Target:
    """y as numbers or, if it has sorted `classes`, as codes 0, 1, .... `known` marks its rows."""

    values: Data
    classes: pd.Index | None
    known: Mask

    @property
    def codes(self) -> Indices | None:
        """The class of each row, or None for numbers."""
        return None if self.classes is None else self.values

    @property
    def for_models(self) -> np.ndarray:
        """y for scikit-learn, which takes anything but fractions for classes."""
        if self.classes is None:
            return self.values
        labels = np.array(self.classes.tolist())
        fractions = labels.dtype.kind == "f" and np.any(labels % 1)
        return (labels.astype(str) if fractions else labels)[self.values]


def read_target(
    y: Data, X: Data, kind: str = "auto", *, gaps: bool = False, labels: Labels = ("X", "y")
) -> Target:
    """Check y, and read it as "numbers", as "classes", or by the rule of `holds_classes`.

    Missing values are refused unless `gaps` is set.

    >>> target = read_target(["b", "a", "b"], np.eye(3))
    >>> target.values.tolist(), target.classes.tolist()
    ([1, 0, 1], ['a', 'b'])
    """
    column, name = as_target(y, X, kind, labels=labels), labels[1]
    classifies, numbers = holds_classes(column, kind), as_numbers(column)
    known = np.isfinite(numbers)
    if not classifies:
        if not gaps:
            require_finite(numbers[:, None], [name], name)
        return Target(numbers, None, known)
    if not (gaps or known.all()):
        raise ValueError(f"{name} is missing or infinite in {sum(~known)} rows. Drop those rows.")
    codes = np.zeros(len(column), dtype=np.intp)
    codes[known], classes = pd.factorize(column[known], sort=True)
    if len(classes) == 1:
        raise ValueError(f"{name} has only one class, {listing(classes)}. At least two are needed.")
    return Target(codes, classes, known)


def check_response(y: Data, X: Data) -> Floats:
    """y as finite doubles, one for each row of X, whatever X holds."""
    if is_plain(y, ndim=1) and len(y) == len(X):  # the same result, without the cost of pandas
        response = y.astype(float, copy=False)
        require_finite(response[:, None], ["y"], "y")
    else:
        response = read_target(y, X, "numbers").values
    if len(response) < 2:
        raise ValueError("X has only one row. A fit needs at least two.")
    return response


def check_regression(X: Data, y: Data) -> tuple[Floats, Floats, list[str]]:
    """X and y as finite doubles with matching rows, and the names of the columns of X."""
    values, names = check_numbers(X)
    return values, check_response(y, X), names


def check_classes(y: Data, X: Data, *, labels: Labels = ("X", "y")) -> tuple[Indices, pd.Index]:
    """The class of each row as a code 0, 1, ..., and the sorted classes that they stand for."""
    target = read_target(y, X, "classes", labels=labels)
    return target.values, target.classes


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
            "numbers. Convert it with y.map({...}), or use a classifier or a method for classes, "
            "such as rank_features or compare_methods without target='numbers'."
        )
    if is_nominal(y) or target != "auto":
        return target != "numbers"
    values = as_numbers(y)
    values = values[np.isfinite(values)]
    distinct = np.unique(values)
    few = len(distinct) <= min(MOST_CODES, len(values) / 2)
    return len(distinct) <= 2 or bool(few and np.all(distinct == np.round(distinct)))


def as_target(y: Data, X: Data, kind: str = "auto", *, labels: Labels = ("X", "y")) -> pd.Series:
    """y as a Series of numbers or categories, with its gaps, whose rows match those of X."""
    column = per_row(y, X, labels[1], labels[0])
    digits = _has_digits_for_classes(column, kind)
    checked = without_outer_spaces(column) if digits else check_column(column, labels[1])
    # "a " beside "a" is one class. But one that is always written "a " is also predicted so.
    return column if is_nominal(checked) and checked.nunique() == column.nunique() else checked


def _has_digits_for_classes(column: pd.Series, kind: str) -> bool:
    """Labels such as "0", "1" and "2" are classes wherever the numbers 0, 1 and 2 would be."""
    if kind == "numbers" or pd.api.types.infer_dtype(column) != "string":
        return False
    numbers = pd.to_numeric(column.dropna(), errors="coerce")
    return bool(numbers.notna().all()) and holds_classes(numbers, kind)
