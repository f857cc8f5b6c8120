"""The linear equations of Newton's steps, and the savings in forming and solving them.

Forming A W A' costs far more than a step. But a matrix that is only roughly right still leads to
the exact minimum, in a few more steps. So each fold keeps its matrix and its Cholesky factor for as
long as they work, and where rows are many the folds share one, formed in single precision.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.linalg.lapack import dpotrf, dpotrs

from ..arrays import Floats, Indices, Mask
from .families import Family
from .glm import GLM
from .penalties import ElasticNet, GroupPenalty

DAMPING = 1e-11  # this share is added to the diagonal, so that copied columns can be solved for
LEAST_WEIGHT = 1e-15  # of the mean working weight
MOST_UNKNOWNS = 10_000  # their matrix takes 800 MB
SLOW = 0.1  # a step that leaves more than this share of the miss calls for new working weights


def products(
    family: Family, A: Floats, mean: Floats, weights: Floats, entries: Indices, floor: float = 0.0
) -> Floats:
    """A W A', the curvature of half the deviance, for these positions in one fold's flat b."""
    roots = np.sqrt(weights * (family.working_weights(mean) + floor)).astype(A.dtype, copy=False)
    if len(mean) == 1:
        lines = A.take(entries, 0)
        lines *= roots
        return lines.dot(lines.T)
    # Classes compete: between two of them the working weight is -p * p'.
    classes, columns = np.divmod(entries, len(A))
    lines = (np.sqrt(weights) * mean + 1e-18).astype(A.dtype)[classes]
    lines *= A.take(columns, 0)
    result, ends = -lines.dot(lines.T), classes.searchsorted(np.arange(len(mean) + 1))
    for root, start, end in zip(roots, ends[:-1], ends[1:], strict=True):
        lines = A.take(columns[start:end], 0) * root
        result[start:end, start:end] = lines.dot(lines.T)
    return result


class Equations:
    """(A W A' + the penalty's curvature) step = rest, in each fold, for the coefficients in use."""

    def __init__(self, model: GLM, penalty: ElasticNet) -> None:
        self.model, self.penalty, count = model, penalty, len(model.weights)
        self._floor = LEAST_WEIGHT * model.curvature / model.totals[0]
        self._means: dict[int, Floats] = {}  # the latest, from which W is taken when it is needed
        self._matrices: list[tuple[Indices, Floats] | None] = [None] * count
        self._solvers: list[tuple[object, Indices, Callable] | None] = [None] * count
        self._lam, self._may_share = -1.0, False
        self._misses: Floats = np.zeros(count)
        self._pull: Floats | None = None

    def take_stock(
        self, lam: float, folds: Indices, mean: Floats, pull: Floats, misses: Floats
    ) -> None:
        """Note where the folds stand, and discard the matrices that have served them badly."""
        if lam != self._lam:
            self._lam, self._misses, self._may_share = lam, np.inf * (misses + 1), True
        self._means, self._pull = dict(zip(folds.tolist(), mean, strict=True)), pull
        if self.model.family.name != "gaussian" or not self._may_share:
            for fold in np.flatnonzero(misses > np.maximum(SLOW * self._misses, 1)).tolist():
                self._matrices[fold] = self._solvers[fold] = None
        self._misses = misses

    def renew(self, folds: Indices, mean: Floats) -> None:
        """Make the next step in these folds an exact one."""
        self._means, self._may_share = dict(zip(folds.tolist(), mean, strict=True)), False
        for fold in folds.tolist():
            self._matrices[fold] = self._solvers[fold] = None

    def solve(self, folds: Indices, used: Mask, rest: Floats, bend: Floats | None) -> Floats:
        """The step in these folds; it is 0 in the others."""
        step, grouped = np.zeros(rest.shape), isinstance(self.penalty, GroupPenalty)
        for fold in folds.tolist():
            key, known = (used[fold].tobytes(), bend is None or self._lam), self._solvers[fold]
            if known is None or known[0] != key or grouped:
                if len(entries := used[fold].ravel().nonzero()[0]) == 0:
                    continue
                solver = self._factorise(fold, entries, None if bend is None else bend[fold], used)
                known = self._solvers[fold] = key, entries, solver
            step[fold].put(known[1], known[2](rest[fold].take(known[1])))
        return step

    def _factorise(self, fold: int, entries: Indices, bend: Floats | None, used: Mask) -> Callable:
        if bend is not None and _rows_are_fewer(self.model, self.penalty, entries):
            ridge = bend.take(entries)
            return RowEquations(self.model, fold, self._means[fold], entries, ridge).solve
        if len(entries) > MOST_UNKNOWNS:
            raise ValueError(
                f"This fit has {len(entries):,} coefficients in use at once, and the limit is "
                f"{MOST_UNKNOWNS:,}. Use the lasso, larger lams or fewer columns."
            )
        damping = DAMPING
        while True:
            S = self._matrix(fold, entries, used)
            S.ravel()[:: len(S) + 1] *= 1 + damping
            if bend is not None:
                self.penalty.add_bend(S, bend, entries)
            L, failed = dpotrf(S.T, lower=True, overwrite_a=True, clean=False)
            if not failed or damping > 1:
                return lambda rest, L=L: dpotrs(L, rest, lower=True)[0]
            damping *= 100

    def _matrix(self, fold: int, entries: Indices, used: Mask) -> Floats:
        """A copy of the fold's A W A' for these entries, formed anew if it does not have them."""
        known = self._matrices[fold]
        if known is not None and (places := known[0].take(entries)).min() >= 0:
            return known[1].take(places, 0).take(places, 1)
        model, covered = self.model, entries
        if len(entries) ** 2 * model.A.shape[1] > 3e5 and model.A.shape[1] > 4 * len(entries):
            wanted = (used | self._about_to_enter()) & self.penalty.allowed
            if self._may_share:
                self._share(np.flatnonzero(wanted.any(axis=0)))
                return self._matrix(fold, entries, used)
            covered = np.flatnonzero(wanted[fold])
        mean, weights = self._means[fold], model.weights[fold]
        matrix = products(model.family, model.A, mean, weights, covered, self._floor)
        self._matrices[fold] = self._places(covered), matrix
        return matrix.copy() if covered is entries else self._matrix(fold, entries, used)

    def _share(self, covered: Indices) -> None:
        """Form the matrix of all rows, and take from it each fold's held-out rows."""
        model, places = self.model, self._places(covered)
        mean = np.mean(list(self._means.values()), axis=0)
        unit = float(model.family.working_weights(mean).max() + self._floor) * model.weights.max()
        weights = model.weights / unit  # within the range of single precision

        def of(A: Floats, mean: Floats, weights: Floats) -> Floats:
            return products(model.family, A, mean, weights, covered, self._floor).astype(float)

        whole = of(self._single, mean, weights[0])
        whole.ravel()[:: len(whole) + 1] *= 1 + 1e-6  # more than rounding can have taken
        for fold, (rows, A) in enumerate(self._held_out):
            others = of(A, mean[:, rows], weights[0, rows] - weights[fold, rows]) if fold else 0
            self._matrices[fold], self._solvers[fold] = (places, unit * (whole - others)), None
        self._may_share = False

    def _about_to_enter(self) -> Mask:
        if self._pull is None:
            return self.penalty.allowed
        return self.penalty.strength(self._pull) > 0.6 * self._lam * self.penalty.l1

    def _places(self, covered: Indices) -> Indices:
        places = np.full(len(self.model.y) * len(self.model.A), -1)
        places[covered] = np.arange(len(covered))
        return places

    @cached_property
    def _single(self) -> Floats:
        return self.model.A.astype(np.float32)

    @cached_property
    def _held_out(self) -> list[tuple[Indices, Floats]]:
        rows = (np.flatnonzero(weights < self.model.weights[0]) for weights in self.model.weights)
        return [(own, self._single.take(own, 1)) for own in rows]


def _rows_are_fewer(model: GLM, penalty: ElasticNet, entries: Indices) -> bool:
    return len(entries) > 1.5 * model.y.size and not isinstance(penalty, GroupPenalty)


class RowEquations:
    """(A W A' + D) step = rest for a diagonal D, solved for the change in eta (Woodbury)."""

    def __init__(
        self, model: GLM, fold: int, mean: Floats, entries: Indices, ridge: Floats
    ) -> None:
        (K, n), (classes, columns) = mean.shape, np.divmod(entries, len(model.A))
        W = -mean[:, None] * mean
        W[range(K), range(K)] = model.family.working_weights(mean)
        self._W = W * model.weights[fold]
        floor = 1e-6 * self._W.trace().sum() + 1e-290  # for the columns that are not penalised
        self._roots = np.where(ridge > 0, np.maximum(ridge, 1e-4 * floor), floor) ** -0.5
        lines = model.A.take(columns, 0)
        lines *= self._roots[:, None]
        self._ends = classes.searchsorted(np.arange(1, K))
        self._blocks = np.split(lines, self._ends)
        kernels = np.array([block.T.dot(block) for block in self._blocks])
        matrix = (self._W[..., None] * kernels).swapaxes(1, 2).reshape(K * n, K * n)
        matrix.ravel()[:: K * n + 1] += 1
        self._factors = lu_factor(matrix, overwrite_a=True, check_finite=False)

    def solve(self, rest: Floats) -> Floats:
        """The step."""
        scaled = self._roots * rest
        eta = list(map(np.dot, np.split(scaled, self._ends), self._blocks))
        taken = lu_solve(self._factors, (self._W * eta).sum(axis=1).ravel(), check_finite=False)
        back = map(np.dot, self._blocks, taken.reshape(len(eta), -1))
        return self._roots * (scaled - np.concatenate(list(back)))

    def df(self) -> float:
        """The trace of the hat matrix."""
        identity = np.eye(len(self._factors[0]))
        return float(np.trace(identity - lu_solve(self._factors, identity)))


def degrees_of_freedom(model: GLM, penalty: ElasticNet, lam: float, b: Floats) -> float:
    """The trace of the last least squares fit's hat matrix in fold 0, less that of the intercept.

    For the lasso this is the number of independent columns in use.
    """
    _, used, signs = penalty.balance(b, np.zeros(b.shape), lam)
    entries = np.flatnonzero((used | penalty.free & penalty.allowed)[0])
    mean, bend = model.family.mean(model.eta(b[0])), penalty.bend(b, signs, lam)
    intercepts = max(model.seen[0].sum() - 1, 1)
    if bend is not None and _rows_are_fewer(model, penalty, entries):
        return max(
            RowEquations(model, 0, mean, entries, bend[0].take(entries)).df() - intercepts, 0
        )
    H = products(model.family, model.A, mean, model.weights[0], entries, 1e-30)
    S = H + np.diag(1e-9 * H.diagonal())
    if bend is not None:
        penalty.add_bend(S, bend[0], entries)
    df = max(float(np.trace(np.linalg.solve(S, H))) - intercepts, 0)
    return round(df, 6 if bend is not None and bend.any() else 0)
