"""Intervals that survive selection: choose on some rows, and estimate on the others."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..arrays import Data, Floats, Indices
from ..core import PrintsAsTable, as_table, check_response, listing, number
from ..core.columns import nominal_columns
from ..core.options import check_count, check_range, check_seed, generator
from ..linear import Path, least_squares
from .identifiers import without_identifiers
from .preparation import Preparation
from .selecting import Selection


@dataclass(frozen=True, eq=False, repr=False)
class SplitInference(PrintsAsTable):
    """The variables `selected` on `choosing_rows`, and their `intervals` from `estimating_rows`."""

    selected: list[str]
    intervals: pd.DataFrame
    level: float
    choosing_rows: Indices
    estimating_rows: Indices
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """Each coefficient with its standard error, interval and p-value."""
        return self.intervals

    def _heading(self) -> str:
        return (
            f"{len(self.selected)} variables chosen on {len(self.choosing_rows)} rows; "
            f"{number(100 * self.level)} % intervals from the other {len(self.estimating_rows)}"
        )


def split_inference(
    path_function: Callable[..., Path],
    X: Data,
    y: Data,
    size: int | None = None,
    *,
    share: float = 0.5,
    level: float = 0.95,
    seed: int = 0,
    keep: Collection[str] = (),
    **options: Any,
) -> SplitInference:
    """Choose `size` variables on a random `share` of the rows; fit least squares on the rest.

    With size=None, cross-validation and the one-standard-error rule choose within that share.
    Each interval is for the coefficient in the population's least squares fit on the chosen
    variables. It needs independent rows and the usual assumptions of least squares for that
    model. A nominal variable gets an interval for each level against its commonest one. `keep`
    is as in `stability_selection`, and other options go to the path function.

    >>> import course_utils as cu
    >>> found = split_inference(cu.forward_stepwise, *cu.load_diabetes(), size=2)
    >>> found.selected, bool(all(found.intervals["low"] > 0))
    (['bmi', 'ltg'], True)
    """
    if "row_groups" in options:
        raise ValueError("These intervals need independent rows. Keep one row of each group.")
    table, seed = as_table(X), check_seed(seed)
    selection = Selection(path_function, table.columns, options)
    share, level = check_range("share", share, 0.05, 0.95), check_range("level", level, 0.5, 0.9999)
    table, notes = without_identifiers(table, keep)
    response = check_response(y, X)
    if len(gappy := table.columns[table.isna().any()]):
        raise ValueError(
            f"X has missing values in {listing(gappy)}. Intervals would take filled-in values for "
            "measured ones, so drop those rows or those columns."
        )
    order = generator(seed).permutation(len(table))
    first, second = map(np.sort, np.split(order, [round(share * len(table))]))
    if size is None:
        selected = selection.tuned(table.iloc[first], response[first], seed)
    else:
        size = check_count("size", size, 1, table.shape[1])
        used = selection.by_size(table.iloc[first], response[first], size)[-1]
        selected = table.columns[used].tolist()
    intervals = _intervals(table.iloc[second][selected], response[second], level)
    return SplitInference(selected, intervals, level, first, second, notes)


def _intervals(X: pd.DataFrame, y: Floats, level: float) -> pd.DataFrame:
    columns = ["coef", "se", "low", "high", "p_value"]
    if X.shape[1] == 0:
        return pd.DataFrame(columns=columns, dtype=float)
    nominal = nominal_columns(X).any()
    try:
        fit = least_squares(Preparation().fit_transform(X) if nominal else X, y)
    except ValueError as error:
        raise ValueError(
            f"The {X.shape[1]} chosen variables cannot be fitted to the other {len(y)} rows, so "
            f"give a smaller size or share. {error}"
        ) from error
    table = fit.to_frame().iloc[1:]
    margin = stdtrit(fit.residual_df, (1 + level) / 2) * table["se"]
    return table.assign(low=table["coef"] - margin, high=table["coef"] + margin)[columns]
