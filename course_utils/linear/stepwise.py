"""The greedy methods: forward and backward stepwise selection, and forward stagewise regression."""

import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.linalg.lapack import dtrtri

from ..arrays import Data, Floats, Indices
from ..core import check_count, check_range, path_function
from ..progress import progress
from .candidates import Candidates, SubsetPath
from .path import Path
from .problem import Problem
from .qr import NEGLIGIBLE, Householder, dot, gram_schmidt
from .threads import one_thread

MOST_STEPS = 20_000  # of forward stagewise, unless max_steps is given
MOST_COEFFICIENTS = 20_000_000  # steps times columns: 160 MB
OVERLAP = 1e-6  # a column with less weight in every dependence among the columns is in none


@path_function(takes=["max_size", "groups", "weights"])
@one_thread()
def forward_stepwise(
    X: Data,
    y: Data,
    max_size: int | None = None,
    *,
    force: Any = None,
    groups: Any = None,
    weights: Data = None,
) -> SubsetPath:
    """Start with the intercept, and at each step add the variable that lowers RSS most.

    The path ends at `max_size` or at the rank of X, so p may exceed n. The options are
    as in `best_subset`. Of variables that tie, the first in X enters.

    >>> import course_utils as cu
    >>> forward_stepwise(*cu.load_diabetes(), max_size=3).subsets
    [[], ['bmi'], ['bmi', 'ltg'], ['bmi', 'ltg', 'bp']]
    """
    candidates = Candidates.prepare(X, y, force, groups, weights)
    model = GrowingModel(candidates.vectors, candidates.y, candidates.columns)
    for variable in candidates.forced:
        model.add(variable)

    order = []
    for _ in progress(range(candidates.most_to_add(max_size)), "Adding variables"):
        # 1. Nothing is refitted. Let r and z be the residuals of y and of a column, regressed on
        #    the model. Adding the column would lower RSS by (z'r)^2 / z'z.
        gains = model.gains()

        # 2. Take the best. A column that the model already spans has the gain -inf.
        best = _first_largest(gains, model.rounding)
        if gains[best] == -np.inf:
            break
        order.append(best)

        # 3. Regress it out of y and out of all the other columns: one step of a QR decomposition.
        model.add(best)

    # 4. The first k rows and columns of the triangle R give the coefficients at size k.
    return candidates.nested_path("forward stepwise", order, qr=(model.chosen, model.triangle()))


@path_function(takes=["max_size", "groups", "weights"])
@one_thread()
def backward_stepwise(
    X: Data,
    y: Data,
    max_size: int | None = None,
    *,
    force: Any = None,
    groups: Any = None,
    weights: Data = None,
) -> SubsetPath:
    """Start with every variable, and at each step drop the one whose loss raises RSS least.

    Like every path, it is listed from the smallest model up, as far as `max_size`. A variable
    that those before it in X determine goes first. The options are as in `best_subset`.

    >>> import course_utils as cu
    >>> backward_stepwise(*cu.load_diabetes()).at(size=2).selected
    ['bmi', 'ltg']
    """
    candidates = Candidates.prepare(X, y, force, groups, weights)
    most = candidates.most_to_add(max_size)
    model = ShrinkingModel(candidates)

    dropped = []
    for _ in progress(range(len(model.variables)), "Dropping variables"):
        # 1. Nothing is refitted. Dropping column j would raise RSS by b_j^2 / [(Z'Z)^-1]_jj.
        costs = model.costs()

        # 2. Take the cheapest; of those that tie, the last in X.
        cheapest = len(costs) - 1 - _first_largest(-costs[::-1], model.rounding)

        # 3. Update b and (Z'Z)^-1. If the others still span its columns, the model is the same.
        if model.drop(cheapest):
            dropped.append(model.variables[cheapest])
    return candidates.nested_path("backward stepwise", dropped[::-1][:most])


def _first_largest(values: Floats, rounding: float) -> int:
    """The position of the largest value; of those that tie up to rounding, the first."""
    largest = values.item(best := values.argmax())
    if abs(largest) == np.inf:
        return int(best)
    return int((values >= largest - 1e-11 * abs(largest) - rounding).argmax())


class GrowingModel(Householder):
    """Least squares to which variables are added. Variable v has the vectors `columns[v]`."""

    def __init__(
        self, vectors: Floats, y: Floats, columns: list[list[int]], negligible: float = NEGLIGIBLE
    ) -> None:
        super().__init__(vectors, y, negligible)
        self.columns, self.rounding = columns, 1e-24 * float(y @ y)
        self._waiting = np.ones(len(columns), dtype=bool)
        self._one_each = columns == [[j] for j in range(len(vectors))]
        self._by_width: list[tuple[Indices, Indices]] = []  # variables, and the columns of each
        if not self._one_each:
            widths = np.array([len(own) for own in columns])
            for width in np.unique(widths[widths > 0]):
                alike = np.flatnonzero(widths == width)
                self._by_width.append((alike, np.array([columns[v] for v in alike])))

    def add(self, variable: int) -> bool:
        """Regress the variable out of everything else. Return whether anything was left of it."""
        self._waiting[variable] = False
        return sum(map(self.choose, self.columns[variable])) > 0

    def gains(self) -> Floats:
        """The fall in RSS from adding each variable; -inf if nothing is left of it."""
        of_columns = super().gains()
        if self._one_each:
            return of_columns
        gains = np.full(len(self.columns), -np.inf)
        for variables, columns in self._by_width:  # variables of one width are done together
            waiting = self._waiting[variables]
            if columns.shape[1] == 1:
                gains[variables] = of_columns[columns[:, 0]]
            elif waiting.any():
                basis = gram_schmidt(self._directions(columns[waiting]), self.negligible)
                along = basis @ self.rest[:, -1]
                anything = basis.any(axis=(1, 2))
                gains[variables[waiting]] = np.where(anything, dot(along, along), -np.inf)
        return gains

    def _directions(self, columns: Indices) -> Floats:
        return self.rest.T[columns]


class ShrinkingModel(GrowingModel):
    """Least squares on all the free `variables`, from which they are dropped.

    With Z = QR, row j of R^-1 is the direction that column j alone supplies: its dual vector.
    Dropping the column takes that direction out of the fit. So dropping a column is the same
    arithmetic as adding its dual vector to a GrowingModel, whose gain is our cost.

    Where groups overlap, the columns are dependent. Row j of `_null` then says how b_j can move
    at no cost, and the group loses only the directions that no such move makes up for.
    """

    def __init__(self, candidates: Candidates) -> None:
        _require_more_rows_than_columns(candidates)
        independent, R = candidates.factorise(candidates.free)
        position = {j: i for i, j in enumerate(independent)}
        self.variables = [v for v in candidates.free if position.keys() & candidates.columns[v]]
        free = candidates.columns_of(self.variables)
        rows = [position[j] for j in free if j in position]
        start = len(independent) - len(rows)  # the forced columns come first
        inverse = dtrtri(R[start:, start:-1])[0] if rows else np.zeros((0, 0))

        is_independent = np.array([j in position for j in free], dtype=bool)
        duals = np.zeros((len(free), len(rows)))
        duals[is_independent] = inverse
        self._null = _null_space(candidates, self.variables, is_independent, inverse)
        ends = np.cumsum(candidates.widths(self.variables)).tolist()
        columns = [list(range(a, b)) for a, b in zip([0, *ends], ends, strict=False)]
        super().__init__(duals, R[start:, -1], columns, negligible=0.0)

    def costs(self) -> Floats:
        """The rise in RSS from dropping each variable: -inf if redundant, inf if already gone."""
        costs = self.gains()
        if self._null.size:
            shared = np.abs(self._null).max(axis=1) > OVERLAP
            costs[[len(own) == 1 and shared[own[0]] for own in self.columns]] = -np.inf
        return np.where(self._waiting, costs, np.inf)

    def drop(self, variable: int) -> bool:
        """Hold the variable's coefficients at zero. Return whether the fit lost a direction."""
        for j in self.columns[variable] if self._null.size else []:
            if np.abs(own := self._null[j].copy()).max() > OVERLAP:  # the others make up for it
                shares = self._null @ own / (own @ own)
                self._null -= np.outer(shares, own)
                self.rest[:, :-1] -= np.outer(self.rest[:, j], shares)
                self._null[j], self.rest[:, j] = 0, 0
                self.measure()
        return self.add(variable)

    def _directions(self, columns: Indices) -> Floats:
        duals, null = self.rest.T[columns], self._null[columns]
        if np.abs(null).max(initial=0) > OVERLAP:
            U, d, _ = np.linalg.svd(null)
            duals = U.mT @ duals
            duals[:, : d.shape[1]][d > OVERLAP] = 0
        return duals


def _null_space(
    candidates: Candidates, variables: list[int], independent: Any, inverse: Floats
) -> Floats:
    """An orthonormal basis of the combinations of the variables' columns that come to nothing."""
    null = np.eye(len(independent))[:, ~independent]
    if null.size:
        vectors, _ = candidates.after_forced(variables)
        weights = np.linalg.lstsq(vectors[independent].T, vectors[~independent].T)[0]
        needed = np.abs(weights) > NEGLIGIBLE * np.linalg.norm(inverse, axis=1)[:, None]
        null[independent] = -weights * needed
        null = np.linalg.qr(null).Q
    return null


def _require_more_rows_than_columns(candidates: Candidates) -> None:
    n, p = candidates.problem.n, sum(map(len, candidates.columns))
    if p >= n:
        raise ValueError(
            f"Backward selection starts from the fit to all {p} columns, which needs at least "
            f"{p + 1} rows, and X has {n}. Use forward_stepwise."
        )


def forward_stagewise(
    X: Data,
    y: Data,
    *,
    step_size: float | None = None,
    max_steps: int | None = None,
    tol: float = 1e-4,
) -> "StagewisePath":
    """Again and again, regress the residual on the input most correlated with it.

    The slope is added to that input's coefficient, and no other coefficient changes. `step_size`
    caps each change, on the scale of standardised inputs; small steps resemble the lasso. The path
    ends when every correlation is below `tol`, or the fit is exact: to seven digits, or to `tol`
    once n - 1 inputs are in use. It also ends after `max_steps`, or with a warning after 20,000
    (fewer beyond 1,000 columns).

    >>> import course_utils as cu
    >>> path = forward_stagewise(*cu.load_prostate())
    >>> path[1].selected, round(path[-1].rss, 2)
    (['lcavol'], 29.43)
    """
    problem = Problem.prepare(X, y)
    tol = check_range("tol", tol, 1e-12, 1)
    cap = np.inf if step_size is None else check_range("step_size", step_size, 1e-300)
    most = MOST_COEFFICIENTS // problem.p
    limit = min(MOST_STEPS, most)
    if max_steps is not None:
        limit = check_count("max_steps", max_steps, 0, most)

    Z, y, n = problem.reduced.Z, problem.reduced.y, problem.n
    correlations_with = cache(lambda j: Z[:, j] @ Z / n)
    slopes, variance = y @ Z / n, float(y @ y) / n  # of the residual, which starts as y
    total, used = variance, set[int]()
    moved: list[int] = []
    changes: list[float] = []
    while True:
        # 1. Find the input on which the residual has the steepest slope.
        j = int(np.abs(slopes).argmax())
        slope = float(slopes[j])
        exact_fit = total * max(1e-14, tol**2 if len(used) >= n - 1 else 0)
        converged = variance <= exact_fit or slope**2 < tol**2 * variance
        if converged or len(moved) == limit:
            break

        # 2. Add the slope to its coefficient.
        change = max(-cap, min(slope, cap))
        moved.append(j)
        used.add(j)
        changes.append(change)

        # 3. Update the residual's slopes and variance.
        slopes -= change * correlations_with(j)
        variance -= change * (2 * slope - change)

    if not converged and max_steps is None:
        warnings.warn(
            f"Forward stagewise had not reached least squares after {limit:,} steps, so its path "
            "ends early. Give max_steps to choose where it ends, or a larger tol.",
            stacklevel=2,
        )
    beta = np.zeros((len(moved) + 1, problem.p))
    beta[np.arange(1, len(beta)), moved] = changes
    np.cumsum(beta, axis=0, out=beta)
    return StagewisePath("forward stagewise", problem, beta, converged=converged)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StagewisePath(Path):
    """A Path with one step for each correction. `df` counts the non-zero coefficients.

    `.at(size=k)` is the last step with k of them. `converged` says if the path reached its `tol`.
    """

    converged: bool

    against = "step"
