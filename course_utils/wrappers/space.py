"""The search space: the subsets of the variables that a search may choose."""

from bisect import bisect_left
from dataclasses import dataclass
from math import comb
from typing import Self, TypeAlias

from ..core import Variables, check_count

Subset: TypeAlias = tuple[int, ...]  # numbers of variables, in increasing order
Columns: TypeAlias = tuple[int, ...]  # positions in X, in increasing order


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

    @property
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
