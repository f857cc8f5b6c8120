"""What a search found, and how it got there."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Data
from ..core import as_table, listing
from ..linear.fit import PrintsAsTable, number
from .judge import Judge
from .variables import Subset

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Search(PrintsAsTable):
    """The best subset that a search tried. `out_of_budget` says if the budget cut it short."""

    strategy: str
    judge: Judge
    subset: Subset
    out_of_budget: bool

    @property
    def selected(self) -> list[str]:
        """The names of the chosen columns, in the order of X."""
        return list(self.judge.variables.column_names(self.subset))

    @property
    def selected_groups(self) -> list[Any]:
        """The labels of the chosen groups; without `groups`, the same as `selected`."""
        return [self.judge.variables.labels[j] for j in self.subset]

    @property
    def error(self) -> float:
        """The CV error that guided the search. It is optimistic: see `nested_cross_validate`."""
        return self.judge.error[self.subset]

    @property
    def se(self) -> float:
        """The standard error of `error`, from the spread of the folds."""
        return self.judge.se[self.subset]

    @cached_property
    def history(self) -> pd.DataFrame:
        """Every subset tried, once each and in order: subset, size, error and se."""
        return self._table(list(self.judge.error))

    @property
    def route(self) -> pd.DataFrame:
        """The subsets that the search moved to, and how many it had `tried` by then."""
        table = self._table([subset for _, subset in self.judge.route])
        return table.assign(tried=[tried for tried, _ in self.judge.route])

    @cached_property
    def model(self) -> Any:
        """The model fitted to all rows of the chosen columns."""
        return self.judge.scorer.task.fit(self.judge.variables.columns(self.subset))

    def predict(self, X: Data) -> np.ndarray:
        """A prediction for each row. The columns of a DataFrame are matched by name."""
        table, names = as_table(X), self.judge.variables.names
        if not isinstance(X, pd.DataFrame):
            if table.shape[1] != len(names):
                raise ValueError(
                    f"X has {table.shape[1]} columns, but the search had {len(names)}."
                )
            table = table.set_axis(names, axis=1)
        if missing := [name for name in self.selected if name not in table]:
            raise ValueError(f"X lacks the chosen columns {listing(missing)}. Add them.")
        chosen = table[self.selected]
        if self.judge.scorer.task.as_frames:
            return self.model.predict(chosen)
        return self.model.predict(chosen.to_numpy(dtype=float, na_value=np.nan))

    def to_frame(self) -> pd.DataFrame:
        """The best subset tried of each size."""
        by_size: dict[int, list[Subset]] = {}
        for subset in self.judge.error:
            by_size.setdefault(len(subset), []).append(subset)
        table = self._table([self.judge.best(by_size[size]) for size in sorted(by_size)])
        table["subset"] = [", ".join(names) or "(none)" for names in table["subset"]]
        return table.set_index("size")[["error", "se", "subset"]]

    def plot(self, **options: Any) -> "Axes":
        """Draw the error of every subset tried against its size. Options: ax, title."""
        from ..plots.searches import plot_search

        return plot_search(self, **options)

    def _table(self, subsets: list[Subset]) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "subset": [self.judge.variables.column_names(subset) for subset in subsets],
                "size": [len(subset) for subset in subsets],
                "error": [self.judge.error[subset] for subset in subsets],
                "se": [self.judge.se[subset] for subset in subsets],
            }
        )

    def _heading(self) -> str:
        spent = " (the whole budget)" if self.out_of_budget else ""
        return (
            f"{self.strategy} search of {len(self.judge.error)} subsets{spent}: chose size "
            f"{len(self.subset)}, with CV {self.judge.scorer.task.error_name} "
            f"{number(self.error)}"
        )
