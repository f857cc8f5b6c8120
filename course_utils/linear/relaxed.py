"""The relaxed lasso: the lasso's choice of variables, with less of its shrinkage."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Data, Floats
from ..core import check_range
from .active import ActiveSet
from .fit import Fit
from .lasso import LassoPath, lasso_path
from .reduced import Reduced
from .sparse import SparsePath
from .threads import one_thread


def relaxed_lasso_path(
    X: Data, y: Data, gamma: float = 0.0, lams: Data = None, standardize: bool = True
) -> "RelaxedPath":
    """At each lam, gamma * (the lasso) + (1 - gamma) * (least squares on the lasso's variables).

    gamma = 1 is the lasso, and gamma = 0 does not shrink at all. With lams=None the steps are the
    lasso's knots. `df` counts the non-zero coefficients, which ignores the cost of choosing them.

    >>> [relaxed_lasso_path([[-1], [1]], [-3, 3], g, lams=4).coef.round(3).item() for g in (0, 1)]
    [3.0, 2.0]
    """
    gamma = check_range("gamma", gamma, 0, 1)
    return _relaxed(lasso_path(X, y, lams, standardize), gamma)


@one_thread()
def _relaxed(lasso: LassoPath, gamma: float) -> "RelaxedPath":
    beta = _relax(lasso.data, lasso.beta, gamma)
    common = ("relaxed lasso", lasso.problem, beta, lasso.df)
    return RelaxedPath(*common, lam=lasso.lam, data=lasso.data, lasso=lasso, gamma=gamma)


def _relax(data: Reduced, beta: Floats, gamma: float) -> Floats:
    """Move each row of beta toward least squares on its non-zero columns."""
    active = ActiveSet(data)
    relaxed, before = gamma * beta + 0.0, np.zeros(beta.shape[1], dtype=bool)
    for step, chosen in enumerate(beta != 0):
        for j in active.members[~chosen[active.members]]:
            active.remove(j)
        for j in np.flatnonzero(chosen & ~before).tolist():
            active.add(j)
        relaxed[step, active.members] += (1 - gamma) * active.solve()
        before = chosen
    return relaxed


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RelaxedPath(SparsePath):
    """A Path that also has `gamma`, and the `lasso` path that chose its variables."""

    lasso: LassoPath
    gamma: float

    def with_lams(self, lams: Data) -> "RelaxedPath":
        """The relaxed lasso on the same data at other penalties."""
        return _relaxed(self.lasso.with_lams(lams), self.gamma)

    def for_tuning(self) -> "RelaxedPath":
        """The lasso's grid of penalties."""
        return _relaxed(self.lasso.for_tuning(), self.gamma)

    def _solve(self, data: Reduced, lams: Floats) -> Floats:
        return _relax(data, self.lasso._solve(data, lams), self.gamma)

    def _at_s(self, s: float) -> Fit:
        raise ValueError("The relaxed lasso jumps over values of s. Use .at(lam=...) or size.")
