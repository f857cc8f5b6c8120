"""The variables that a method chooses from: single columns or groups, some perhaps forced in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from .columns import listing
from .options import check_count


@dataclass(frozen=True, eq=False)
class Variables:
    """Column j is called `names[j]`, and belongs to the variable v = `owner[j]`, or `labels[v]`."""

    names: list[str]
    labels: list[str]
    owner: Indices
    forced: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def members(self) -> list[list[int]]:
        """The columns of each variable."""
        members: list[list[int]] = [[] for _ in self.labels]
        for column, variable in enumerate(self.owner.tolist()):
            members[variable].append(column)
        return members

    def columns(self, variables: Iterable[int]) -> list[int]:
        """The columns of these variables, in their order."""
        return [column for variable in variables for column in self.members[variable]]

    def using(self, names: Iterable[str]) -> list[str]:
        """The labels of the variables that have any of these columns."""
        return [self.labels[v] for v in np.unique(self.owner[pd.Index(self.names).isin(names)])]

    def factors(self, penalty_factors: Any) -> Floats:
        """What each variable's penalty is multiplied by: 0 if it is forced, and by default 1.

        They are given for each variable, for each column, or by name in a dict or Series.
        """
        factors, given = np.ones(len(self)), penalty_factors
        if isinstance(given, pd.Series) and (
            given.index.inferred_type == "string" or set(map(str, given.index)) == set(self.names)
        ):
            given = given.to_dict()
        if given is not None:
            values = np.asarray(list(given.values()) if isinstance(given, Mapping) else given)
            if values.dtype.kind not in "biuf" or values.ndim != 1:
                raise ValueError("penalty_factors must be numbers, one for each variable.")
            variables = self._named(given) if isinstance(given, Mapping) else self._listed(values)
            if len(bad := np.flatnonzero(~(values >= 0))):
                raise ValueError(
                    f"penalty_factors has {values[bad[0]]:g} for {self.labels[variables[bad[0]]]!r}"
                    ". A factor cannot be negative or missing."
                )
            factors[variables] = values
            if len(bad := np.flatnonzero(factors[variables] != values)):
                label = self.labels[variables[bad[0]]]
                raise ValueError(f"penalty_factors differ within the group {label!r}. Give it one.")
        factors[list(self.forced)] = 0
        return factors

    def _named(self, given: Iterable[Any]) -> Indices:
        known = dict(zip(self.names, self.owner, strict=True))
        known |= {label: v for v, label in enumerate(self.labels)}
        if unknown := [name for name in given if str(name) not in known]:
            raise ValueError(f"penalty_factors names {listing(unknown)}, which X lacks.")
        return np.array([known[str(name)] for name in given], dtype=int)

    def _listed(self, values: Floats) -> Indices:
        if len(values) not in (len(self), len(self.names)):
            raise ValueError(
                f"penalty_factors has {len(values)} numbers, and X has {len(self)} variables."
            )
        return np.arange(len(self)) if len(values) == len(self) else self.owner


def read_variables(names: Sequence[str], groups: Any = None, force: Any = None) -> Variables:
    """Check the options `groups` and `force` for a table with these column names.

    groups  A label for each column, or a dict or Series from some of the columns to labels.
            Columns with one label are one variable.
    force   One or several variables, each given by its label or by the name of one of its columns.
            A number is a position only where no name or label is a number.

    >>> variables = read_variables(["a", "b", "c"], {"a": "ends", "c": "ends"}, force="b")
    >>> variables.labels, variables.members, variables.forced
    (['ends', 'b'], [[0, 2], [1]], (1,))
    """
    names = list(names)
    owner, labels = (np.arange(len(names)), names) if groups is None else _group(names, groups)
    forced = () if force is None else _find(force, names, labels, owner.tolist())
    return Variables(names, labels, owner, forced)


def _group(names: list[str], groups: Any) -> tuple[Indices, list[str]]:
    if isinstance(groups, pd.Series) and (
        groups.index.inferred_type == "string" or set(map(str, groups.index)) == set(names)
    ):
        groups = groups.to_dict()
    if isinstance(groups, Mapping):
        by_name = {str(name): label for name, label in groups.items()}
        if unknown := sorted(set(by_name).difference(names)):
            raise ValueError(f"groups maps columns to labels, but X lacks {listing(unknown)}.")
        groups = [by_name.get(name, name) for name in names]
    groups = list(groups) if np.iterable(groups) and not isinstance(groups, str | set) else []
    if len(groups) != len(names):
        raise ValueError(
            f"groups must give a label to each of the {len(names)} columns of X. "
            "To keep rows together in the folds, use row_groups."
        )
    labelled = np.array([pd.api.types.is_scalar(label) and pd.notna(label) for label in groups])
    if not labelled.all():
        raise ValueError(
            f"groups has no label for {listing(np.array(names)[~labelled])}. "
            "Each must be a name or a number, and none missing."
        )
    owner, labels = pd.factorize(np.array([str(label) for label in groups], dtype=object))
    return owner, list(labels)


def _find(force: Any, names: list[str], labels: list[str], owner: list[int]) -> tuple[int, ...]:
    by_name, by_label = dict(zip(names, owner, strict=True)), {k: v for v, k in enumerate(labels)}
    known = by_name | by_label
    numbers = pd.to_numeric(pd.Series(list(known)), errors="coerce").tolist()
    by_number = {n: name for n, name in zip(numbers, known, strict=True) if np.isfinite(n)}
    found = set()
    for item in [force] if isinstance(force, str) or not np.iterable(force) else force:
        if not by_number and isinstance(item, Integral):
            found.add(owner[check_count("A position in force", item, 0, len(owner) - 1)])
        elif (
            key := str(by_number.get(item, item) if isinstance(item, Real) else item)
        ) not in known:
            raise ValueError(f"force names {key!r}, which is not among {listing(known)}.")
        elif by_name.get(key, known[key]) != known[key]:
            raise ValueError(
                f"force names {key!r}, which is both a column and the label of another group. "
                "Give the groups other labels."
            )
        else:
            found.add(known[key])
    return tuple(sorted(found))
