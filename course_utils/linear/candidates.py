"""What a subset search chooses from, and the least squares fits of the subsets that it chose."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg.lapack import dtrtri

from ..arrays import EPSILON, Data, Floats, Indices
from ..core import check_count, read_variables
from .path import Path
from .problem import Problem
from .qr import NEGLIGIBLE, Householder, gram_schmidt, project_out, qr_triangle


@dataclass(frozen=True, eq=False)
class Candidates:
    """Variable v is called `labels[v]` and has the columns `columns[v]`. Some may be `forced` in.

    Row j of `vectors` is column j of Z, in the reduced rows and multiplied by `weight[j]`.
    """

    problem: Problem
    labels: list[str]
    columns: list[list[int]]
    forced: list[int]
    vectors: Floats
    y: Floats
    weight: Floats

    @staticmethod
    def prepare(X: Data, y: Data, force: Any, groups: Any, weights: Data = None) -> "Candidates":
        """Check the input and reduce it. A column that adds nothing to its group is left out.

        An X that is already prepared, as when one search starts another, is returned as it is.
        """
        if isinstance(X, Candidates):
            return X
        problem = Problem.prepare(X, y, weights=weights)
        variables = read_variables(problem.names, groups, force)

        # Unit length, or less where a large mean has left few digits, so that one test tells
        # every column's real part from its rounding error.
        rounding = np.minimum(4 * EPSILON * np.abs(problem.offset), 0.5)
        weight = NEGLIGIBLE / np.maximum(rounding, NEGLIGIBLE) / np.sqrt(problem.total)
        vectors = np.ascontiguousarray((problem.reduced.Z * weight).T)

        columns: list[list[int]] = [[] for _ in variables.labels]
        owner = variables.owner.tolist()
        for j in np.flatnonzero(problem.x_sd).tolist():
            columns[owner[j]].append(j)
        y = problem.reduced.y
        columns = [_factorise(vectors, y, own)[0] if len(own) > 1 else own for own in columns]
        labels, forced = list(variables.labels), list(variables.forced)
        return Candidates(problem, labels, columns, forced, vectors, y, weight)

    @cached_property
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
        basis = gram_schmidt(self.vectors[self.columns_of(self.forced)])
        return project_out(basis, self.vectors[self.columns_of(variables)], self.y)

    def most_to_add(self, max_size: int | None) -> int:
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

    def factorise(self, variables: Iterable[int]) -> tuple[list[int], Floats]:
        """The independent columns of the forced variables and of these, and [R, Q'y] of them."""
        return _factorise(self.vectors, self.y, self.columns_of([*self.forced, *variables]))

    def nested_path(
        self, method: str, order: list[int], qr: tuple[list[int], Floats] | None = None
    ) -> "SubsetPath":
        """The path on which variables join the forced ones in this order. One QR fits all steps."""
        columns, R = qr or self.factorise(order)
        fits, used = self._fit_prefixes(columns, R), set(columns)
        added = [len(used.intersection(self.columns[v])) for v in [*self.forced, *order]]
        ranks = np.minimum(np.cumsum([0, *added])[len(self.forced) :], len(fits) - 1)
        chosen = [order[:k] for k in range(len(order) + 1)]
        beta = fits[ranks]
        return SubsetPath(method, self.problem, beta, candidates=self, chosen=chosen, ranks=ranks)

    def separate_path(self, method: str, chosen: list[list[int]]) -> "SubsetPath":
        """The path through these sets of variables, each joined by the forced ones."""
        chosen = [sorted(subset) for subset in chosen]
        fits = (self._fit_prefixes(*self.factorise(subset)) for subset in chosen)
        beta, ranks = map(np.array, zip(*((f[-1], len(f) - 1) for f in fits), strict=True))
        return SubsetPath(method, self.problem, beta, candidates=self, chosen=chosen, ranks=ranks)

    def _fit_prefixes(self, columns: list[int], R: Floats) -> Floats:
        """The coefficients of least squares on the first 0, 1, 2, ... of the columns."""
        k = min(len(columns), self.problem.n - 1)
        beta = np.zeros((k + 1, self.problem.p))
        if k:
            beta[1:, columns[:k]] = np.cumsum(dtrtri(R[:k, :k])[0] * R[:k, -1], axis=1).T
        return beta * self.weight


def _factorise(vectors: Floats, y: Floats, columns: list[int]) -> tuple[list[int], Floats]:
    """The columns that are not in the span of those before them, and [R, Q'y] of them."""
    if (k := len(columns)) <= len(y):
        R = qr_triangle(np.vstack([vectors[columns], y]))[:k]
        if np.all(np.abs(R.diagonal()) > NEGLIGIBLE):
            return columns, R
    qr = Householder(vectors[columns], y)
    return [j for position, j in enumerate(columns) if qr.choose(position)], qr.triangle()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SubsetPath(Path):
    """A Path whose step i is least squares on the variables `subsets[i]`.

    A group of columns counts as one in `size`, and as many as it has coefficients in `df`.
    """

    candidates: Candidates
    chosen: list[list[int]]  # at each step, beside the forced variables
    ranks: Indices

    against = "size"

    @cached_property
    def subsets(self) -> list[list[str]]:
        """The names of the variables at each step, forced ones first."""
        labels, forced = self.candidates.labels, self.candidates.forced
        return [[labels[v] for v in (*forced, *subset)] for subset in self.chosen]

    @property
    def size(self) -> Indices:
        """The number of variables at each step, forced ones included."""
        return len(self.candidates.forced) + np.array([len(subset) for subset in self.chosen])

    @cached_property
    def df(self) -> Floats:
        """The number of coefficients at each step."""
        return self.ranks.astype(float)
