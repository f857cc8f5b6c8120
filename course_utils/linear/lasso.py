"""The lasso, solved exactly along its whole path."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import check_penalties
from .conditions import warn_if_inexact
from .fit import Fit
from .knots import Knots, find_knots
from .problem import Problem
from .reduced import Reduced, reduce_rows
from .sparse import SparsePath, penalty_grid
from .threads import one_thread

MOST_WORK = 1e10  # min(n, p)^2 * p, to which the time for a whole path is proportional


@one_thread()
def lasso_path(X: Data, y: Data, lams: Data = None, standardize: bool = True) -> "LassoPath":
    """Minimise RSS + lam * sum(|b|) for each lam, from the largest to the smallest.

    The coefficients are straight lines in lam between the knots, where a variable enters or leaves.
    `knots.find_knots` follows them down from lam_max, and the fits are read off in between. With
    lams=None the steps are the knots themselves. `df` counts the non-zero coefficients.

    The optimality conditions hold to 1e-8 of lam_max, or a warning says where they do not. Where
    the minimum is not unique, the columns in use are independent: of copies, the first is taken. A
    column counts as dependent if others reproduce it to nine digits, or to all that X stores.

    >>> path = lasso_path([[-1], [1]], [-3, 3])
    >>> path.lam.round(3).tolist(), path.at(lam=4).coef.round(3).tolist()
    ([12.0, 0.0], [2.0])
    """
    problem = Problem.prepare(X, y, standardize=standardize)
    if lams is None:
        _require_feasible(problem)
    else:
        lams = check_penalties(lams)

    data = reduce_rows(problem)  # the same RSS from at most p + 1 rows
    knots = find_knots(data, lowest=0.0 if lams is None else lams[-1])
    return _read_off(problem, data, knots, knots.lam if lams is None else lams)


def _require_feasible(problem: Problem) -> None:
    if min(problem.n, problem.p) ** 2 * problem.p > MOST_WORK:
        raise ValueError(
            f"X is {problem.n} by {problem.p}, and the whole lasso path is limited to "
            f"min(n, p)^2 * p <= {MOST_WORK:g}. Give lams: the path then stops at the smallest."
        )


def _read_off(problem: Problem, data: Reduced, knots: Knots, lams: Floats) -> "LassoPath":
    beta = knots.at(lams)
    warn_if_inexact(data, beta, lams)
    df = np.count_nonzero(beta, axis=1).astype(float)
    return LassoPath("lasso", problem, beta, df, lam=lams, data=data, knots=knots)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LassoPath(SparsePath):
    """A Path that also has the shrinkage factors `s` and the table of `events`."""

    knots: Knots

    against = "s"

    @property
    def events(self) -> pd.DataFrame:
        """Which variable enters or leaves as lam falls below each knot."""
        lam, beta, used, _ = self.knots
        between = (beta[:-1] != 0) | (beta[1:] != 0)
        changes = np.diff(between.astype(int), axis=0, prepend=0)
        steps, columns = np.nonzero(changes)
        event = np.where(changes[steps, columns] > 0, "enters", "leaves")
        names = np.array(self.names)[used[columns]]
        return pd.DataFrame({"lam": lam[steps], "variable": names, "event": event})

    def with_lams(self, lams: Data) -> "LassoPath":
        """The lasso on the same data at other penalties, read off between the knots."""
        lams = check_penalties(lams)
        knots = self.knots if lams[-1] >= self.knots.lam[-1] else self._all_knots
        return _read_off(self.problem, self.data, knots, lams)

    def for_tuning(self) -> "LassoPath":
        """A grid of penalties, since each fold has knots of its own."""
        lam_max = self.knots.lam[0]
        return self.with_lams(penalty_grid(self.problem, lam_max, typical=lam_max))

    @cached_property
    @one_thread()
    def _all_knots(self) -> Knots:
        return self.knots if self.knots.lam[-1] == 0 else find_knots(self.data)

    def _solve(self, data: Reduced, lams: Floats) -> Floats:
        return find_knots(data, lams[-1]).at(lams)

    def _at_s(self, s: float) -> Fit:
        lam, beta, *_ = self._all_knots
        norms = np.abs(beta).sum(axis=1)  # also linear in lam between the knots
        return self.at(lam=np.interp(s * norms[-1], norms, lam))
