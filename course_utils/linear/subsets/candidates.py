"""What a search chooses from: variables of one column or several, some perhaps forced in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ...arrays import EPSILON, Data, Floats, Indices
from ...core import check_count, listing
from ..problem import Problem
from ..reduced import reduce_rows
from .vectors import NEGLIGIBLE, orthonormalise, take_out, triangle


@dataclass(frozen=True, eq=False)
class Candidates:
    """Variable v is called `labels[v]` and has the columns `columns[v]`.

    Row j of `vectors` is column j of Z, in the reduced rows and multiplied by `weight[j]`.
    """

    problem: Problem
    labels: list[str]
    columns: list[list[int]]
    forced: list[int]
    vectors: Floats
    y: Floats
    weight: Floats

    @classmethod
    def prepare(cls, X: Data, y: Data, force: Any, groups: Any) -> Self:
        """Check the input and reduce it. A column that adds nothing to its group is left out."""
        problem = Problem.prepare(X, y)
        owner, labels = _check_groups(groups, problem.names)
        forced = _check_force(force, labels, dict(zip(problem.names, owner.tolist(), strict=True)))
        A, response, _ = reduce_rows(problem)

        # Unit length, or less where a large mean has left few digits, so that one test tells
        # every column's real part from its rounding error.
        rounding = np.minimum(4 * EPSILON * np.abs(problem.x_mean) / problem.scale, 0.5)
        weight = NEGLIGIBLE / np.maximum(rounding, NEGLIGIBLE) / np.sqrt(problem.n)
        vectors = np.ascontiguousarray((A * weight).T)

        columns: list[list[int]] = [[] for _ in labels]
        for j in np.flatnonzero(problem.x_sd).tolist():
            columns[owner[j]].append(j)
        columns = [independent(vectors, own) if len(own) > 1 else own for own in columns]
        return cls(problem, labels, columns, forced, vectors, response, weight)

    @property
    def free(self) -> list[int]:
        """The variables that are neither forced in nor constant."""
        return [v for v, own in enumerate(self.columns) if own and v not in self.forced]

    def columns_of(self, variables: Iterable[int]) -> list[int]:
        """The columns of these variables, in their order."""
        return [j for v in variables for j in self.columns[v]]

    def widths(self, variables: Iterable[int]) -> Indices:
        """The number of columns of each variable."""
        return np.array([len(self.columns[v]) for v in variables], dtype=int)

    def after_forced(self, variables: Sequence[int]) -> tuple[Floats, Floats]:
        """The variables' columns and y, less what the forced variables explain of them."""
        basis = orthonormalise(self.vectors[self.columns_of(self.forced)])
        return take_out(basis, self.vectors[self.columns_of(variables)], self.y)

    def room(self, max_size: int | None) -> int:
        """How many variables a search may add to the forced ones."""
        most = min(len(self.free), self.problem.n - 1)
        if max_size is None:
            return most
        if check_count("max_size", max_size) < len(self.forced):
            raise ValueError(
                f"max_size counts the {len(self.forced)} forced variables too, so it cannot be "
                f"{max_size}. Raise it, or force fewer."
            )
        return min(most, max_size - len(self.forced))


def independent(vectors: Floats, columns: list[int]) -> list[int]:
    """The columns that are not in the span of those before them."""
    if len(columns) <= vectors.shape[1]:
        new = np.diag(triangle(vectors[columns]))
        if np.all(np.abs(new) > NEGLIGIBLE):
            return columns
    kept = orthonormalise(vectors[columns]).any(axis=1)
    return np.array(columns)[kept].tolist()


def _check_groups(groups: Any, names: list[str]) -> tuple[Indices, list[str]]:
    """The variable that each column belongs to, and the variables' labels."""
    if groups is None:
        return np.arange(len(names)), names
    if isinstance(groups, dict | pd.Series) and set(names) <= set(map(str, groups.keys())):
        by_name = {str(name): label for name, label in groups.items()}
        groups = [by_name[name] for name in names]
    in_order = np.iterable(groups) and not isinstance(groups, str | dict | set)
    groups = list(groups) if in_order else []
    if len(groups) != len(names):
        raise ValueError(f"groups must give one label for each of the {len(names)} columns of X.")
    if not all(pd.api.types.is_scalar(label) and pd.notna(label) for label in groups):
        raise ValueError("Each label in groups must be a name or a number, and none missing.")
    owner, labels = pd.factorize(np.array([str(label) for label in groups], dtype=object))
    return owner, list(labels)


def _check_force(force: Any, labels: list[str], owner: dict[str, int]) -> list[int]:
    """The forced variables, named by their label or by one of their columns."""
    if force is None:
        return []
    wanted = [force] if isinstance(force, str) or not np.iterable(force) else list(force)
    known = owner | {label: v for v, label in enumerate(labels)}
    if unknown := [name for name in wanted if str(name) not in known]:
        raise ValueError(
            f"force names {listing(unknown)}, which X does not have. Choose from {listing(labels)}."
        )
    return sorted({known[str(name)] for name in wanted})
