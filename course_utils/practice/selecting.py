"""A path function as a way of selecting among the columns of a raw table."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices, Mask
from ..core import PathMethod, Variables, nominal_columns, read_variables
from ..linear import Path, cross_validate
from .preparation import Preparation, source_variables


class Selection:
    """Runs the method on any rows of the table, and says which of their columns it uses.

    Text and gaps are prepared within those rows. The options `groups` and `force` speak of the
    columns `names` as the user gave them.
    """

    def __init__(self, path_function: Any, names: pd.Index, options: dict[str, Any]) -> None:
        self.method = PathMethod.of(path_function, options)
        given = self.method.options if "groups" in self.method.takes else {}
        self.variables = read_variables(names, given.get("groups"), given.get("force"))

    def by_size(self, X: pd.DataFrame, y: Floats, size: int) -> Mask:
        """Row q - 1 marks the columns of X in use just before the path exceeds q variables."""
        Z, sources, method = self._prepare(X)
        path = _selecting(method.given(max_size=size)(Z, y))
        steps, columns = np.nonzero(path.coef)
        used = np.zeros((len(path) + 1, X.shape[1]), dtype=bool)  # the first row is the empty model
        used[steps + 1, X.columns.get_indexer(sources.labels)[sources.owner[columns]]] = True
        owners = self._owners(X.columns)
        largest = np.maximum.accumulate([len(set(owners[step].tolist())) for step in used])
        return used[np.searchsorted(largest, np.arange(1, size + 1), side="right") - 1]

    def tuned(self, X: pd.DataFrame, y: Floats, seed: int) -> list[str]:
        """The columns of X that cross-validation and the one-standard-error rule keep."""
        Z, sources, method = self._prepare(X)
        cv = cross_validate(method.function, Z, y, min(10, len(y)), seed, **method.options)
        _selecting(cv.path)
        return sources.using(cv.one_se.selected)

    def _owners(self, names: Any) -> Indices:
        return self.variables.owner[pd.Index(self.variables.names).get_indexer(names)]

    def _prepare(self, X: pd.DataFrame) -> tuple[pd.DataFrame, Variables, PathMethod]:
        """The rows as numbers, the column of X behind each column, and the method for them."""
        raw = nominal_columns(X).any() or np.isnan(X.to_numpy(dtype=float, na_value=np.nan)).any()
        Z = Preparation().fit_transform(X) if raw else X
        sources, method, user = source_variables(Z, Z.columns), self.method, self.variables
        if "groups" in method.takes:
            owners = self._owners(sources.labels)[sources.owner]
            groups = [user.labels[v] for v in owners]
            force = [user.labels[v] for v in user.forced if v in owners]
            method = PathMethod.of(
                method.function, method.options | {"groups": groups, "force": force}
            )
        return Z, sources, method


def _selecting(path: Path) -> Path:
    if not path.selects:
        raise ValueError(
            f"This method selects nothing: every step of this {path.method} path uses all the "
            "variables. Use lasso_path, elastic_net_path with l2_ratio below 1, forward_stepwise "
            "or best_subset."
        )
    return path
