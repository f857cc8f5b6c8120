"""The two chi-squared tests on counts, with their working shown."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import PrintsAsTable, check_count, check_numbers, listing
from .information import expected_counts, pearson_statistic
from .significance import log_p_chi2


@dataclass(frozen=True, eq=False, repr=False)
class CountTest(PrintsAsTable):
    """Observed counts beside those that a hypothesis expects."""

    observed: pd.DataFrame
    expected: pd.DataFrame
    df: int

    @property
    def residuals(self) -> pd.DataFrame:
        """(observed - expected) / sqrt(expected). Their squares add up to the statistic."""
        return (self.observed - self.expected) / np.sqrt(self.expected)

    @property
    def statistic(self) -> float:
        """Pearson's chi-squared."""
        return float(pearson_statistic(self.observed.to_numpy(), self.expected.to_numpy()))

    @property
    def p_value(self) -> float:
        """The chance of so large a statistic under the hypothesis, by the chi-squared law."""
        return float(np.exp(log_p_chi2(np.array([self.statistic]), self.df))[0])

    def to_frame(self) -> pd.DataFrame:
        """The observed counts, the expected counts and the residuals, side by side."""
        parts = {"observed": self.observed, "expected": self.expected, "residual": self.residuals}
        table = pd.concat(parts, axis=1)
        return table.droplevel(1, axis=1) if self.observed.shape[1] == 1 else table

    def _heading(self) -> str:
        text = f"chi-squared = {self.statistic:.2f}, df = {self.df}, p = {self.p_value:.2g}."
        if few := np.sum(self.expected.to_numpy() < 5):
            text += f" With {few} of {self.expected.size} expected counts below 5, p is rough."
        return text

    def _layout(self, table: pd.DataFrame) -> dict[str, Any]:
        return {"float_format": "{:z.2f}".format}


def goodness_of_fit(counts: Data, shares: Data = None, *, fitted: int = 0) -> CountTest:
    """Test whether cases fall into categories in the given shares (equal ones by default).

    Only the proportions of `shares` matter. Two Series are matched by label. `fitted` is the
    number of parameters that were estimated from the data to get the shares; each costs one df.

    >>> test = goodness_of_fit([100, 100], shares=[2, 3])
    >>> test.expected["count"].tolist(), round(test.statistic, 2), test.df
    ([80.0, 120.0], 8.33, 1)
    """
    if np.ndim(counts) != 1 or len(counts) < 2:
        raise ValueError(
            "counts must be a list with one count for each of at least two categories. "
            "For a table of two variables, use independence_test."
        )
    observed = _as_counts(pd.Series(counts).to_frame("count"))
    df = len(observed) - 1 - check_count("fitted", fitted, 0, len(observed) - 2)
    expected = observed["count"].sum() * _as_shares(shares, counts)
    return CountTest(observed, pd.DataFrame({"count": expected}, index=observed.index), df)


def independence_test(counts: Data) -> CountTest:
    """Test whether the rows and columns of a contingency table are independent.

    `pd.crosstab(a, b)` makes such a table. Empty rows and columns are left out, since they add no
    degrees of freedom. There is no continuity correction.

    >>> test = independence_test([[30, 10], [20, 40]])
    >>> test.expected.to_numpy().tolist(), round(test.statistic, 2), test.df
    ([[20.0, 20.0], [30.0, 30.0]], 16.67, 1)
    """
    if np.ndim(counts) != 2:
        raise ValueError(
            "counts must be a table, such as pd.crosstab(a, b). "
            "For the counts of one variable, use goodness_of_fit."
        )
    observed = _as_counts(pd.DataFrame(counts))
    observed = observed.loc[observed.any(axis=1), observed.any(axis=0)]
    rows, columns = observed.shape
    if min(rows, columns) < 2:
        raise ValueError("counts needs at least two rows and two columns that are not empty.")
    expected = pd.DataFrame(expected_counts(observed.to_numpy()), observed.index, observed.columns)
    return CountTest(observed, expected, (rows - 1) * (columns - 1))


def _as_counts(table: pd.DataFrame) -> pd.DataFrame:
    values, _ = check_numbers(table, label="counts")
    if np.any(values < 0) or np.any(values % 1 != 0) or not values.any():
        raise ValueError(
            "counts must be whole numbers of cases, none negative and not all zero. "
            "The test depends on how many cases there are, so percentages will not do."
        )
    return pd.DataFrame(values.astype(np.int64), table.index, table.columns)


def _as_shares(shares: Data, counts: Data) -> Floats:
    if shares is None:
        return np.full(len(counts), 1 / len(counts))
    if isinstance(shares, pd.Series) and isinstance(counts, pd.Series):
        if unmatched := list(counts.index.symmetric_difference(shares.index, sort=False)):
            raise ValueError(f"counts and shares must have the same labels: {listing(unmatched)}.")
        shares = shares.loc[counts.index]
    values = np.asarray(shares)
    usable = values.shape == (len(counts),) and values.dtype.kind in "iuf"
    if not usable or not np.all(np.isfinite(values) & (values > 0)):
        raise ValueError(f"shares must be {len(counts)} positive numbers, one for each count.")
    return values / values.sum()
