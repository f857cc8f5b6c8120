"""Stability selection: keep the variables that are chosen on most halves of the rows."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Data
from ..core import (
    PrintsAsTable,
    as_table,
    check_count,
    check_range,
    check_response,
    make_splits,
    number,
)
from ..linear import Path
from ..progress import progress
from .halves import halves_like
from .identifiers import without_identifiers
from .selecting import Selection

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Stability(PrintsAsTable):
    """`by_size` has the share of halves that chose each variable (rows) at each size (columns)."""

    method: str
    by_size: pd.DataFrame
    threshold: float
    halves: int
    notes: list[str]

    @property
    def frequency(self) -> pd.Series:
        """The share of halves that chose each variable at the largest size, most frequent first."""
        return self.by_size.iloc[:, -1].sort_values(ascending=False, kind="stable")

    @property
    def selected(self) -> list[str]:
        """The variables whose frequency reaches the threshold."""
        return self.frequency.index[self.frequency >= self.threshold].tolist()

    @property
    def false_bound(self) -> float:
        """q^2 / ((2 threshold - 1) p), where a half chose q of the p variables on average.

        It bounds the expected number of noise variables in `selected`, if the rows are independent,
        all noise variables are equally likely to be chosen, and the method beats random guessing.
        """
        return false_bound(float(self.frequency.sum()), self.threshold, len(self.by_size))

    def to_frame(self) -> pd.DataFrame:
        """The twelve most frequent variables, or all the stable ones if there are more."""
        top = self.frequency.head(max(12, len(self.selected)))
        return pd.DataFrame({"frequency": top, "stable": top >= self.threshold})

    def plot(self, **options: Any) -> "Axes":
        """Draw the highest frequencies against the threshold. Options: ax, title."""
        from ..plots.practice import plot_stability

        return plot_stability(self, **options)

    def _heading(self) -> str:
        return (
            f"{self.method} on {self.halves} halves: {len(self.selected)} of {len(self.by_size)} "
            f"variables reach {number(self.threshold)}"
        )


def stability_selection(
    path_function: Callable[..., Path],
    X: Data,
    y: Data,
    size: int | None = None,
    *,
    threshold: float = 0.75,
    pairs: int = 50,
    seed: int = 0,
    row_groups: Data = None,
    keep: Collection[str] = (),
    **options: Any,
) -> Stability:
    """Let `path_function` choose `size` variables on each half of `pairs` random splits.

    The default size is the largest for which `false_bound` is at most 1, and at least one
    variable. X may hold text and gaps, which are prepared within each half. Identifiers are left
    out and named in `notes`, unless they are in `keep`. Other options go to the path function.
    Rows with one label in `row_groups` stay in one half; for time order see `Comparison.stability`.

    >>> import course_utils as cu
    >>> sorted(stability_selection(cu.lasso_path, *cu.load_diabetes()).selected)
    ['bmi', 'ltg']
    """
    threshold, table = check_threshold(threshold), as_table(X)
    selection = Selection(path_function, table.columns, options)
    table, notes = without_identifiers(table, keep)
    p, response = table.shape[1], check_response(y, X)
    if size is None:
        size = max(int(np.sqrt((2 * threshold - 1) * p) + 1e-9), 1)
    size = check_count("size", size, 1, p)
    halves, how = halves_like(make_splits(2, X, y, seed=seed, row_groups=row_groups), pairs)
    counts = np.zeros((size, p))
    for rows in progress(halves, "Halves"):
        counts += selection.by_size(table.iloc[rows], response[rows], size)
    shares = pd.DataFrame(counts.T / len(halves), table.columns, range(1, size + 1))
    name = getattr(selection.method.function, "__name__", "selection")
    return Stability(name, shares, threshold, len(halves), notes + how)


def false_bound(q: float, threshold: float, p: int) -> float:
    """Meinshausen and Bühlmann's bound on the expected number of noise variables kept."""
    return q**2 / ((2 * threshold - 1) * p)


def check_threshold(threshold: float) -> float:
    """A share above one half, without which the bound does not hold."""
    if check_range("threshold", threshold, 0, 1) <= 0.5:
        raise ValueError(f"threshold must be above 0.5, not {threshold}. Try 0.75.")
    return float(threshold)
