"""One test at a time, with its working shown: chi-squared on counts, and ANOVA."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..arrays import Data, Floats, Indices
from ..core import PrintsAsTable, check_classes, check_count, check_numbers, generator, listing
from .groups import anova
from .information import expected_counts

MOST_ROWS_CHECKED = 5000  # the range in which the Shapiro-Wilk p-value is accurate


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
        return float(np.sum(self.residuals.to_numpy() ** 2))

    @property
    def p_value(self) -> float:
        """The chance of so large a statistic under the hypothesis, by the chi-squared law."""
        return float(stats.chi2.sf(self.statistic, self.df))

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


def anova_table(x: Data, groups: Data) -> pd.DataFrame:
    """Split the sum of squares of x into SS_A, between the groups, and SS_E, within them.

    >>> anova_table([1, 2, 3, 5, 6, 7], list("aaabbb")).round(3)
               SS  df    MS     F  p_value
    between  24.0   1  24.0  24.0    0.008
    within    4.0   4   1.0   NaN      NaN
    total    28.0   5   5.6   NaN      NaN
    """
    values, residuals, codes, names = _read(x, groups)
    n, count = len(values), len(names)
    squares = [np.sum(part**2) for part in (values - residuals, residuals, values)]
    table = pd.DataFrame(
        {"SS": squares, "df": [count - 1, n - count, n - 1]}, index=["between", "within", "total"]
    )
    table["MS"] = table["SS"] / table["df"]
    test = anova(values[:, None], codes[:, None])
    table.loc["between", ["F", "p_value"]] = [test["score"][0], np.exp(test["log_p"][0])]
    return table


def anova_checks(x: Data, groups: Data, *, seed: int = 0) -> pd.DataFrame:
    """Three tests that the residuals are normal, and three that the groups' variances are equal.

    A small p-value speaks against the assumption. The Kolmogorov-Smirnov p-value allows for the
    estimated mean and variance (Lilliefors' test); it comes from 999 simulated samples, so it is
    never below 0.001. Levene's test measures the distances from each group's median.

    >>> from course_utils import load_iris
    >>> X, species = load_iris()
    >>> anova_checks(X["sepal_width"], species).loc["Bartlett", "p_value"].round(2).item()
    0.35
    """
    values, residuals, codes, names = _read(x, groups)
    if len(values) > MOST_ROWS_CHECKED:
        raise ValueError(
            f"The checks take at most {MOST_ROWS_CHECKED:,} rows, and there are {len(values):,}. "
            "With so many, even a harmless departure is significant. Check a random sample."
        )
    samples = [residuals[codes == k] for k in range(len(names))]
    if flat := [names[k] for k, s in enumerate(samples) if len(s) < 3 or not np.ptp(s)]:
        raise ValueError(
            f"Each group needs at least three rows, not all equal. Leave out {listing(flat)}."
        )
    z = stats.zscore(residuals, ddof=1)
    lilliefors = stats.goodness_of_fit(
        stats.norm, z, statistic="ks", n_mc_samples=999, rng=generator(seed)
    )
    rows = {
        "Shapiro-Wilk": ("normal", *stats.shapiro(z)),
        "Kolmogorov-Smirnov": ("normal", lilliefors.statistic, lilliefors.pvalue),
        "chi-squared fit": ("normal", *_normal_fit(z)),
        "Bartlett": ("equal variances", *stats.bartlett(*samples)),
        "Levene": ("equal variances", *stats.levene(*samples)),
        "Hartley": ("equal variances", *_hartley(samples)),
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["assumption", "statistic", "p_value"])


def _read(x: Data, groups: Data) -> tuple[Floats, Floats, Indices, pd.Index]:
    """x less its mean, x less its group's mean, the groups as codes, and their names."""
    if np.ndim(x) != 1:
        raise ValueError("x must be one variable. For many, use rank_features(X, y, 'anova').")
    values = check_numbers(pd.Series(x).to_frame("x"), label="x")[0][:, 0]
    codes, names = check_classes(groups, x, labels=("x", "groups"))
    if len(names) == len(values):
        raise ValueError("Each row is a group of its own. Pass the numbers first, then the groups.")
    values = values - values[0]  # removes an offset exactly
    means = np.bincount(codes, values) / np.bincount(codes)
    return values - values.mean(), values - means[codes], codes, names


def _normal_fit(z: Floats) -> tuple[float, float]:
    """Count z in bins that are equally likely under the normal law: 4 to 10, of 5 rows or more."""
    bins = int(np.clip(len(z) // 5, 4, 10))
    edges = stats.norm.ppf(np.arange(1, bins) / bins)
    return stats.chisquare(np.bincount(np.digitize(z.round(12), edges), minlength=bins), ddof=2)


def _hartley(samples: list[Floats]) -> tuple[float, float]:
    """The largest variance over the smallest, and its p-value for normal groups of any sizes.

    The p-value adds up, for each group and each value v, the chance that this group has the
    smallest variance, v, and that some other group's exceeds ratio * v.
    """
    variances = [sample.var(ddof=1) for sample in samples]
    ratio = max(variances) / min(variances)
    half_df = np.array([[len(sample) - 1] for sample in samples]) / 2
    law = stats.gamma(half_df, scale=1 / half_df)  # of each sample variance, if the true one is 1
    log_v, step = np.linspace(-np.log(ratio) - 20, 3, 4000, retstep=True)
    v = np.exp(log_v)
    above, far_above = np.maximum(law.sf(v), 1e-300), law.sf(ratio * v)
    stays = np.log1p(-np.minimum(far_above / above, 1 - 1e-15))  # below ratio * v, if above v
    others_above = np.exp(np.log(above).sum(axis=0) - np.log(above))
    some_far_above = -np.expm1((1 - np.eye(len(samples))) @ stays)
    return ratio, min(np.sum(law.pdf(v) * others_above * some_far_above * v) * step, 1.0)
