"""The held-out errors of LinearRegression on many subsets, without calling it.

Wherever rounding could decide the model's own answer, a shortcut gives NaN, and the subset is
scored in a slower way: by an SVD in place of an update, and by the model in place of an SVD.
"""

from collections.abc import Sequence
from copy import copy
from itertools import groupby
from typing import Any

import numpy as np

from ..arrays import EPSILON, Floats
from .black_box import BlackBoxScorer
from .task import Columns, Task

NUMBERS_AT_ONCE = 2**20
MOST_STORED = 25_000_000  # numbers, over all the prepared folds


class LeastSquaresScorer(BlackBoxScorer):
    """Least squares from the triangular factor R of each fold's centred [X y] = QR.

    Q keeps lengths, so a subset of the columns of R has the same fit and the same singular
    values as that subset of X, in at most p + 1 rows.
    """

    batch = 512

    def __init__(self, task: Task, scalers: list[Any]) -> None:
        super().__init__(task)
        self.folds, self.sweeps = [], dict[int, Sweep]()
        for train, test in task.splits:
            X_train, X_test = task.scaled(scalers, train, test)
            known, new = np.c_[X_train, task.y[train]], np.c_[X_test, task.y[test]]
            mean = np.where(np.all(known == known[0], axis=0), known[0], known.mean(axis=0))
            offset = np.sqrt(len(train)) * np.abs(mean)  # the length that centring removes
            self.folds.append((_compress(known - mean), _compress(new - mean), offset, len(train)))
        self.can_update = len(self.folds) * task.table.shape[1] ** 2 <= MOST_STORED

    def updated_errors(self, start: Columns, changes: list[list[int]], fold: int) -> Floats:
        """The errors after each change to `start`: a list of columns that enter, or that leave."""
        if fold not in self.sweeps:
            self.sweeps[fold] = Sweep(*self.folds[fold][:3])
        self.sweeps[fold].move_to(start)
        return self.sweeps[fold].rss_after(changes) / self.task.splits.sizes[fold]

    def shortcut(self, subsets: Sequence[Columns], fold: int) -> Floats:
        """Solve subsets of one size together."""
        errors = []
        for size, run in groupby(subsets, len):
            same = np.array(list(run), dtype=int)
            step = max(NUMBERS_AT_ONCE // (self.folds[fold][0].shape[1] * max(size, 1)), 1)
            errors += [self._solve(same[k : k + step], fold) for k in range(0, len(same), step)]
        return np.concatenate(errors)

    def _solve(self, subsets: np.ndarray, fold: int) -> Floats:
        known, new, offset, n = self.folds[fold]
        V, d, Ut = np.linalg.svd(known[subsets], full_matrices=False)
        # LinearRegression ignores directions whose singular value is below a limit that depends
        # on its version. Ours must be clearly above every such limit, or clearly zero.
        largest = d[:, :1]
        kept = d > np.maximum(1e-5 * largest, 1e-7 * offset[subsets].max(1, initial=0)[:, None])
        clear = (kept | (d <= largest * EPSILON * n / 10)).all(axis=1)
        coef = V @ (Ut @ known[-1] / np.where(kept, d, np.inf))[..., None]
        residuals = new[-1] - (coef.mT @ new[subsets])[:, 0]
        rss = np.vecdot(residuals, residuals)
        return np.where(clear, rss / self.task.splits.sizes[fold], np.nan)


class Sweep:
    """One fold's fit, updated by the sweep operator as columns enter and leave.

    `table[j]` starts as the products of column j of [X y] with all columns on the training rows,
    followed by its held-out rows. Sweeping on j regresses every other column on it, and sweeping
    again undoes that. So the end of table[y] always holds the held-out residuals, and one more
    sweep on j would turn table[y] into table[y] - table[j] * table[y, j] / table[j, j].

    A column of the subset that the swept ones (nearly) reproduce is left out, as `dependent`.
    """

    def __init__(self, known: Floats, new: Floats, offset: Floats) -> None:
        self.y = len(known) - 1
        self.table = np.c_[known @ known.T, new]
        self.at = np.arange(len(known))  # where each column is in the table
        self.squares = self.table.diagonal().copy()
        self.swept, self.dependent = np.zeros(len(known), dtype=bool), set[int]()
        # While sum(tolerance * diagonal of inverse(X'X)) < 1 over the swept columns, the fit keeps
        # about eight digits and LinearRegression ignores no direction.
        floor = np.maximum(1e-11 * self.squares[:-1].sum(), (1e-7 * offset) ** 2)
        self.tolerance, self.spent = np.maximum(1e-8 * self.squares, floor), 0.0

    def move_to(self, columns: Columns) -> None:
        """Update the fit to this subset."""
        now = self.dependent.union(np.flatnonzero(self.swept).tolist())
        self._toggle(sorted(now.symmetric_difference(columns)))
        self.spent = -float((self.tolerance * self.table.diagonal())[self.swept].sum())

    def rss_after(self, changes: list[list[int]]) -> Floats:
        """The held-out RSS after each change, or NaN where it cannot be trusted."""
        j = np.array([columns[0] for columns in changes])
        simple = np.array([len(columns) == 1 for columns in changes])
        simple &= np.where(self.swept[j], ~self._replaceable(j), self._cost(j) < 1 - self.spent)
        simple &= all(map(self._aliased, self.dependent))
        rss, j, held_out = np.empty(len(changes)), j[simple], self.table[:, self.y + 1 :]
        residuals = held_out[-1] - held_out[j] * (self.table[-1, j] / self.table[j, j])[:, None]
        rss[simple] = np.einsum("ij,ij->i", residuals, residuals)
        for i in np.flatnonzero(~simple):
            rss[i] = self._rss_after_trial(changes[i])
        almost_exact = (rss < 1e-12 * self.squares[-1]) & (rss > 1e-26 * self.squares[-1])
        return np.where(almost_exact, np.nan, rss)

    def _rss_after_trial(self, change: list[int]) -> float:
        """Make the change on a copy of just the columns that it involves."""
        trial, involved = copy(self), [*self.dependent.union(change), self.y]
        trial.table, trial.swept, trial.at = self.table[involved], self.swept.copy(), self.at.copy()
        trial.at[involved] = range(len(involved))
        trial._toggle(change)
        residuals = trial.table[-1, self.y + 1 :]
        return residuals @ residuals if all(map(trial._aliased, trial.dependent)) else np.nan

    def _toggle(self, columns: list[int]) -> None:
        leaving = [j for j in columns if self.swept[j]]
        waiting = self.dependent.symmetric_difference(columns).difference(leaving)
        for j in leaving:
            self._sweep(j)
        self.dependent = set()
        for j in sorted(waiting):
            if (cost := float(self._cost(j))) < 1 - self.spent:
                self.spent += cost
                self._sweep(j)
            else:
                self.dependent.add(j)

    def _sweep(self, j: int) -> None:
        own, others = self.table[self.at[j]].copy(), self.table[:, j].copy()
        sign = -1 if self.swept[j] else 1
        self.table -= np.outer(others, own / own[j])
        self.table[self.at[j]], self.table[:, j] = sign * own / own[j], sign * others / own[j]
        self.table[self.at[j], j] = -1 / own[j]
        self.swept[j] = not self.swept[j]

    def _cost(self, j: Any) -> Floats:
        """How much column j would add to `spent` by entering."""
        coef, pivot = self.table[self.at[j], : self.y + 1], self.table[self.at[j], j]
        added = self.tolerance[j] + coef**2 @ (self.tolerance * self.swept)
        return np.divide(added, pivot, out=np.ones_like(added), where=pivot > added)

    def _aliased(self, j: int) -> bool:
        """Whether j changes no prediction: it is constant, or reproduced in held-out rows too."""
        own, size = self.table[self.at[j]], self.squares[j]
        missed = own[self.y + 1 :]
        return bool(size == 0 or (own[j] <= 1e-12 * size and missed @ missed <= 1e-22 * size))

    def _replaceable(self, j: Any) -> Any:
        """Whether a dependent column could take the place of the swept column j."""
        others = sorted(self.dependent)
        parts = self.table[others][:, j] ** 2 * self.squares[j]
        return np.any(parts > 1e-20 * self.squares[others, None], axis=0)


def _compress(table: Floats) -> Floats:
    """The columns of the table as rows, made as short as their inner products allow."""
    short: Any = np.linalg.qr(table, mode="r") if len(table) > table.shape[1] else table
    return np.ascontiguousarray(short.T)
