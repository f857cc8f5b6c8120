"""The search space, and its objective function: the cross-validated error of a subset."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import comb
from typing import Any, Self, TypeAlias

from joblib import effective_n_jobs

from ..core import FoldErrors, Variables, check_count
from ..core.pooling import at_most, perfect_fit_error
from .black_box import BlackBoxScorer
from .least_squares import LeastSquaresScorer
from .task import Columns

Subset: TypeAlias = tuple[int, ...]  # numbers of variables, in increasing order
ERRORS_AT_ONCE = 2**20  # subsets times folds


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """The subsets that hold the forced variables, and whose size is in `sizes`."""

    variables: Variables
    sizes: range

    @classmethod
    def of(cls, variables: Variables, size: int | None, max_size: int | None) -> Self:
        """Check the options `size` and `max_size`."""
        low, high = len(variables.forced), len(variables)
        for option, value in [("max_size", max_size), ("size", size)]:
            if value is not None and check_count(option, value) < low:
                raise ValueError(f"{option} is {value}, but it counts the {low} forced variables.")
        if max_size is not None:
            high = min(high, max_size)
        if size is not None:
            low = high = check_count("size", size, low, high)
        return cls(variables, range(low, high + 1))

    @property
    def forced(self) -> Subset:
        """The smallest subset."""
        return self.variables.forced

    @cached_property
    def full(self) -> Subset:
        """The subset of all variables."""
        return tuple(range(len(self.variables)))

    def count(self, enough: float) -> int:
        """How many subsets there are. Counting stops once there are more than `enough`."""
        fixed, count = len(self.forced), 0
        for size in self.sizes:
            count += comb(len(self.variables) - fixed, size - fixed)
            if count > enough:
                break
        return count

    def columns(self, subset: Subset) -> Columns:
        """The positions in X of the subset's columns."""
        if len(self.variables) == len(self.variables.names):
            return subset
        return tuple(sorted(self.variables.columns(subset)))

    def column_names(self, subset: Subset) -> tuple[str, ...]:
        """The names of the subset's columns."""
        return tuple(map(self.variables.names.__getitem__, self.columns(subset)))

    def absent(self, subset: Subset) -> list[int]:
        """The variables that could be added."""
        return sorted(set(self.full).difference(subset))

    def removable(self, subset: Subset) -> list[int]:
        """The variables that could be dropped."""
        return sorted(set(subset).difference(self.forced))


def plus(subset: Subset, *added: int) -> Subset:
    """The subset with more variables."""
    return tuple(sorted((*subset, *added)))


def toggle(subset: Subset, variable: int) -> Subset:
    """The subset with this variable dropped if it is in, and added if it is not."""
    at = bisect_left(subset, variable)
    if subset[at : at + 1] == (variable,):
        return subset[:at] + subset[at + 1 :]
    return subset[:at] + (variable,) + subset[at:]


class BudgetSpent(Exception):
    """Ends a search that asks for more subsets than it may."""


class Objective:
    """Gives the error of any subset, never computes one twice, and keeps to the budget."""

    def __init__(
        self, scorer: BlackBoxScorer, space: SearchSpace, budget: float, n_jobs: int, report: Any
    ) -> None:
        self.scorer, self.space, self.budget, self.n_jobs = scorer, space, budget, n_jobs
        self.error: dict[Subset, float] = {}  # in the order tried
        self.se: dict[Subset, float] = {}
        self.route: list[tuple[int, Subset]] = []  # subsets tried so far, and where the search is
        self.report = report  # a function that is told how many more subsets are done, or None
        task = scorer.task
        self.zero = 0.0 if task.classifies or task.scoring else perfect_fit_error(task.y)

    def best(self, subsets: Sequence[Subset]) -> Subset:
        """The subset with the least error. Of equals, the smallest, and then the leftmost."""
        self.score(subsets)
        least = min(self.error[subset] for subset in subsets)
        equals = (subset for subset in subsets if at_most(self.error[subset], least, self.zero))
        return min(equals, key=lambda subset: (len(subset), subset))

    def best_addition(self, start: Subset) -> Subset:
        """The best subset that has one variable more."""
        return self._best_move(start, self.space.absent(start))

    def best_removal(self, start: Subset) -> Subset:
        """The best subset that has one variable fewer."""
        return self._best_move(start, self.space.removable(start))

    def _best_move(self, start: Subset, variables: Sequence[int]) -> Subset:
        moves = [toggle(start, variable) for variable in variables]
        if isinstance(self.scorer, LeastSquaresScorer) and self.scorer.can_update:
            changes = [self.space.variables.members[variable] for variable in variables]
            update = partial(self.scorer.updated_errors, self.space.columns(start), changes)
            self.score(moves, known=dict(_by_subset(moves, self.scorer.task.splits.score(update))))
        return self.best(moves)

    def rise(self, old: Subset, new: Subset) -> float:
        """How much higher the error of `new` is; exactly 0 if they differ only by rounding."""
        self.score([old, new])
        low, high = sorted([self.error[old], self.error[new]])
        return 0.0 if at_most(high, low, self.zero) else self.error[new] - self.error[old]

    def move_to(self, subset: Subset) -> Subset:
        """Note where the search now stands."""
        self.score([subset])
        if not self.route or self.route[-1][1] != subset:
            self.route.append((len(self.error), subset))
        return subset

    def score(self, subsets: Sequence[Subset], known: dict[Subset, Any] | None = None) -> None:
        """Record the subsets that are new, as far as the budget goes. Some may be `known`."""
        new, known = [s for s in dict.fromkeys(subsets) if s not in self.error], known or {}
        if not new:
            return
        affordable = new[: int(min(len(new), self.budget - len(self.error)))]
        unknown = [subset for subset in affordable if subset not in known]
        if self.report:
            self.report(len(affordable) - len(unknown))
        if unknown:
            known.update(self._cross_validate(sorted(unknown, key=len)))
        for subset in affordable:
            self.error[subset], self.se[subset] = known[subset]
        if len(affordable) < len(new):
            raise BudgetSpent

    def _cross_validate(self, subsets: list[Subset]) -> Iterator[tuple[Subset, Any]]:
        """Deal the subsets out in batches, so that every worker has some."""
        splits = self.scorer.task.splits
        workers = 1 if self.n_jobs == 1 else effective_n_jobs(self.n_jobs)
        size = min(self.scorer.batch, -(-len(subsets) // workers), ERRORS_AT_ONCE // len(splits))
        batches = [subsets[start : start + size] for start in range(0, len(subsets), size)]
        jobs = [partial(self.scorer.errors, list(map(self.space.columns, b))) for b in batches]
        for batch, pooled in zip(batches, splits.score_each(jobs, self.n_jobs), strict=True):
            yield from _by_subset(batch, self.scorer.task.pooled(pooled))
            if self.report:
                self.report(len(batch))


def _by_subset(subsets: list[Subset], pooled: FoldErrors) -> Iterator[tuple[Subset, Any]]:
    """Each subset with its mean error and standard error, unless they are NaN."""
    for subset, mean, se in zip(subsets, pooled.mean.tolist(), pooled.se.tolist(), strict=True):
        if mean == mean:
            yield subset, (mean, se)
