"""From a raw table to numbers, with everything learnt from the training rows."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.validation import check_is_fitted

from ..arrays import Data, Floats
from ..core import Variables, align, as_table, check_count, listing, nominal_columns, read_variables

MISSING, OTHER = "(missing)", "(other)"
MOST_LEVELS = 30


class Preparation(TransformerMixin, BaseEstimator):
    """Fill gaps with SimpleImputer, and turn nominal columns into dummies with OneHotEncoder.

    A missing number becomes the training mean. A nominal column gets a dummy `column::level` for
    each level but the commonest; being missing is a level too. Beyond `max_levels`, the rarest
    levels share one dummy. A level that training never saw gets the dummies' training means, so a
    linear model gives it the average effect. Only `columns` are read, if they are given.
    It encodes whatever it gets, identifiers too: `check_table` finds those.

    `groups_` maps each dummy to its column, as the option `groups` takes it. The prepared table
    carries it as `attrs["groups"]`, by which our estimators keep a column's dummies together.

    >>> table = pd.DataFrame({"size": [1, None, 5, 3], "town": ["a", "a", "a", "b"]})
    >>> Preparation().fit(table).transform(pd.DataFrame({"town": ["z"], "size": [None]}))
       size  town::b
    0   3.0     0.25
    """

    def __init__(self, columns: list[str] | None = None, max_levels: int = MOST_LEVELS) -> None:
        self.columns = columns
        self.max_levels = max_levels

    def fit(self, X: Data, y: Data = None) -> Self:
        """Learn the means and the levels."""
        most = check_count("max_levels", self.max_levels, 2)
        table = as_table(X)
        if self.columns is not None:
            table = align(table, [str(name) for name in self.columns])
        self.feature_names_in_ = table.columns.to_numpy(dtype=object)
        self.n_features_in_ = table.shape[1]
        nominal = nominal_columns(table)
        self.levels_ = {name: _Levels(table[name], most) for name in table.columns[nominal]}
        self.numeric_ = table.columns[~nominal].tolist()
        if self.numeric_:
            imputer = SimpleImputer(keep_empty_features=True).set_output(transform="default")
            self.imputer_ = imputer.fit(self._numbers(table))
        dummies = [(f"{name}::{k}", name) for name, own in self.levels_.items() for k in own.names]
        names = pd.Index([*self.numeric_, *(dummy for dummy, _ in dummies)])
        if names.has_duplicates:
            twice = listing(names[names.duplicated()])
            raise ValueError(f"Two prepared columns would be called {twice}. Rename one.")
        self.groups_ = dict(dummies)
        return self

    def transform(self, X: Data) -> pd.DataFrame:
        """The numeric columns, then the dummies. The columns of X are matched by name."""
        table = self._new_rows(X)
        parts: list[Floats] = [np.empty((len(table), 0))]
        if self.numeric_:
            parts.append(self.imputer_.transform(self._numbers(table)))
        parts += [levels.dummies(table[name]) for name, levels in self.levels_.items()]
        Z = pd.DataFrame(np.hstack(parts), table.index, self.get_feature_names_out(), copy=False)
        Z.attrs["groups"] = dict(self.groups_)
        return Z

    def unseen(self, X: Data) -> dict[str, list[str]]:
        """The levels in new rows that the training rows did not have, column by column."""
        table = self._new_rows(X)
        found = {name: levels.unseen(table[name]) for name, levels in self.levels_.items()}
        return {name: new for name, new in found.items() if new}

    def get_feature_names_out(self, input_features: Data = None) -> np.ndarray:
        """The names of the prepared columns."""
        check_is_fitted(self)
        return np.array([*self.numeric_, *self.groups_], dtype=object)

    def _new_rows(self, X: Data) -> pd.DataFrame:
        check_is_fitted(self)
        return align(X, self.feature_names_in_.tolist())

    def _numbers(self, table: pd.DataFrame) -> Floats:
        part = as_table(table[self.numeric_])
        if text := part.columns[nominal_columns(part)].tolist():
            raise ValueError(
                f"{listing(text)} held numbers in the training rows and now holds text. "
                "If the text marks missing values, use read_csv(..., na_values=[...])."
            )
        values = part.to_numpy(dtype=float, na_value=np.nan)
        if (infinite := np.isinf(values).any(axis=0)).any():
            raise ValueError(
                f"There are infinite values in {listing(part.columns[infinite])}. "
                "Replace them with NaN, or drop those rows."
            )
        return values


def source_variables(Z: Data, names: Sequence[str]) -> Variables:
    """The variables behind the columns `names` of a table that may come from a `Preparation`."""
    dummies = Z.attrs.get("groups", {}) if isinstance(Z, pd.DataFrame) else {}
    return read_variables(names, [dummies.get(name, name) for name in names] if dummies else None)


class _Levels:
    """The dummies of one nominal column."""

    def __init__(self, column: pd.Series, most: int) -> None:
        encoder = OneHotEncoder(handle_unknown="ignore", max_categories=most, sparse_output=False)
        self.encoder = encoder.set_output(transform="default")
        shares = self.encoder.fit_transform(_labels(column)).mean(axis=0)
        self.kept = np.delete(np.arange(len(shares)), shares.argmax())
        self.shares = shares[self.kept]
        names = [name.removeprefix("x0_") for name in self.encoder.get_feature_names_out()]
        self.names = [names[k].replace("infrequent_sklearn", OTHER) for k in self.kept]

    def dummies(self, column: pd.Series) -> Floats:
        every = self.encoder.transform(_labels(column))
        return np.where(every.any(axis=1, keepdims=True), every[:, self.kept], self.shares)

    def unseen(self, column: pd.Series) -> list[str]:
        return sorted(set(_labels(column).ravel()).difference(self.encoder.categories_[0]))


def _labels(column: pd.Series) -> np.ndarray:
    codes, levels = pd.factorize(column)  # the code of a missing value is -1
    return np.array([*map(_label, levels), MISSING], dtype=object)[codes, None]


def _label(level: Any) -> str:
    """The same text for 7 and 7.0: one gap makes pandas read a column of codes as floats."""
    whole = isinstance(level, Real | np.bool_) and float(level).is_integer()
    return str(int(level)) if whole else str(level).strip()
