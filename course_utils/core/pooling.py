"""From the errors in the folds to a mean, a standard error and a choice."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Data, Floats, Mask

RULES = ["best", "one_se"]
ROUNDING = 1e-10  # errors whose ratio is this close to 1 are equal


@dataclass(frozen=True, eq=False, repr=False)
class FoldErrors:
    """`errors` has a row for each fold, and a column for each candidate if there are several.

    A fold's weight is usually its number of held-out rows. `repeats` is how often a row that is
    held out at all is held out on average.
    """

    errors: Floats
    weights: Floats
    repeats: float = 1.0

    @cached_property
    def mean(self) -> Floats:
        """The error over all held-out rows."""
        return self._average(self.errors)

    @cached_property
    def se(self) -> Floats:
        """The standard error of `mean`: the standard deviation of K folds over sqrt(K).

        Holding the same rows out again brings no new data, so K counts one pass through them.
        """
        K = len(self.errors) / self.repeats
        return np.sqrt(self._average((e - self.mean) ** 2 for e in self.errors) / max(K - 1, 1))

    def _average(self, folds: Iterable[Floats]) -> Floats:
        """Fold by fold, so that a candidate's result does not depend on the others beside it."""
        return sum(map(np.multiply, self.weights, folds)) / self.weights.sum()


def choose(mean: Data, se: Data, rule: str, *, zero: float = 0.0) -> int:
    """The position of the candidate that a rule chooses, of those listed from the simplest.

    "best" takes the least error. "one_se" takes the simplest candidate whose error is within one
    standard error of the least. Errors that differ by rounding or by less than `zero` are equal.

    >>> [choose([9, 2.9, 2, 2], [1, 1, 1, 1], rule) for rule in RULES]
    [2, 1]
    """
    mean = np.asarray(mean)
    best = np.argmax(at_most(mean, mean.min(), zero))
    slack = np.asarray(se)[best] if rule == "one_se" else 0
    return int(np.argmax(at_most(mean, mean.min() + slack, zero)))


def at_most(error: Data, limit: float, zero: float = 0.0) -> Mask:
    """error <= limit, rounding apart."""
    return error <= limit + ROUNDING * abs(limit) + zero


def perfect_fit_error(y: Floats) -> float:
    """What rounding may leave of the mean squared error of a perfect fit to y."""
    return float(1e-24 * np.var(y) + 1e-29 * np.mean(y**2))
