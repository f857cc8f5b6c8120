"""The variables that a search moves in and out: single columns, or groups of columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from ..core import check_count, listing
from .task import Columns

Subset: TypeAlias = tuple[int, ...]  # numbers of variables, in increasing order


@dataclass(frozen=True, eq=False)
class Variables:
    """The subsets that may be chosen: those that hold `forced` and whose size is in `sizes`."""

    names: list[str]  # of the columns
    labels: list[Any]  # of the variables
    members: list[list[int]]  # the columns of each variable
    forced: Subset
    sizes: range

    @classmethod
    def prepare(
        cls, names: list[str], groups: Any, force: Any, size: int | None, max_size: int | None
    ) -> Self:
        """Check the options of `search_subsets` that say which subsets may be chosen."""
        group_of, labels = _number_groups(names, groups)
        members: list[list[int]] = [[] for _ in labels]
        for column, group in enumerate(group_of):
            members[group].append(column)
        known = {label: j for j, label in enumerate(labels) if isinstance(label, str)}
        forced = _find(force, known | dict(zip(names, group_of, strict=True)), group_of)
        low, high = len(forced), len(labels)
        for option, value in [("max_size", max_size), ("size", size)]:
            if value is not None and check_count(option, value) < low:
                raise ValueError(f"{option} is {value}, but it counts the {low} forced variables.")
        if max_size is not None:
            high = min(high, max_size)
        if size is not None:
            low = high = check_count("size", size, low, high)
        return cls(names, labels, members, forced, range(low, high + 1))

    def __len__(self) -> int:
        return len(self.labels)

    def columns(self, subset: Subset) -> Columns:
        """The positions in X of the subset's columns."""
        if len(self.labels) == len(self.names):
            return subset
        return tuple(sorted(column for j in subset for column in self.members[j]))

    def column_names(self, subset: Subset) -> tuple[str, ...]:
        """The names of the subset's columns."""
        return tuple(self.names[column] for column in self.columns(subset))

    def absent(self, subset: Subset) -> list[int]:
        """The variables that could be added."""
        return sorted(set(range(len(self))).difference(subset))

    def removable(self, subset: Subset) -> list[int]:
        """The variables that could be dropped."""
        return [j for j in subset if j not in self.forced]


def plus(subset: Subset, *added: int) -> Subset:
    """The subset with more variables."""
    return tuple(sorted((*subset, *added)))


def minus(subset: Subset, dropped: int) -> Subset:
    """The subset without one variable."""
    return tuple(j for j in subset if j != dropped)


def _number_groups(names: list[str], groups: Any) -> tuple[list[int], list[Any]]:
    """The number of each column's variable, and the label of each variable."""
    if groups is None:
        return list(range(len(names))), names
    if isinstance(groups, pd.Series) and groups.index.inferred_type == "string":
        groups = groups.to_dict()
    if isinstance(groups, Mapping):
        by_name = {str(name): label for name, label in groups.items()}
        if unknown := sorted(set(by_name).difference(names)):
            raise ValueError(f"groups maps columns to labels, but X lacks {listing(unknown)}.")
        groups = [by_name.get(name, name) for name in names]
    if isinstance(groups, str) or not np.iterable(groups) or len(list(groups)) != len(names):
        raise ValueError(
            f"groups must give a label to each of the {len(names)} columns. "
            "To keep groups of rows together, pass their labels as folds."
        )
    codes, labels = pd.factorize(pd.Series(list(groups), dtype=object))
    if (codes < 0).any():
        raise ValueError(f"groups has no label for {listing(np.array(names)[codes < 0])}.")
    return codes.tolist(), labels.tolist()


def _find(force: Any, by_name: dict[str, int], by_position: list[int]) -> Subset:
    """The variables that `force` names, by column name, group label or column position."""
    if force is None:
        return ()
    found = set()
    for item in [force] if isinstance(force, str) or not np.iterable(force) else force:
        if isinstance(item, Integral) and not isinstance(item, bool):
            found.add(
                by_position[check_count("A position in force", item, 0, len(by_position) - 1)]
            )
        elif str(item) in by_name:
            found.add(by_name[str(item)])
        else:
            raise ValueError(f"force names {item!r}, which is not among {listing(by_name)}.")
    return tuple(sorted(found))
