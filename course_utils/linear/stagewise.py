"""Forward stagewise regression: many small corrections, and no refitting."""

import warnings
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ..arrays import Data, Floats
from ..core import check_count, check_range
from .path import Path
from .problem import Problem
from .reduced import reduce_rows

MOST_STEPS = 20_000  # unless max_steps is given
MOST_COEFFICIENTS = 20_000_000  # steps times columns: 160 MB


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StagewisePath(Path):
    """A Path with one step for each correction. `df` counts the non-zero coefficients.

    `.at(size=k)` is the last step with k of them. `converged` says if the path reached its `tol`.
    """

    converged: bool

    against = "step"

    @cached_property
    def rss(self) -> Floats:
        """The residual sum of squares at each step, from the reduced rows."""
        A, y, _ = reduce_rows(self.problem)
        return np.sum((y - self.beta @ A.T) ** 2, axis=1)


def forward_stagewise(
    X: Data,
    y: Data,
    *,
    step_size: float | None = None,
    max_steps: int | None = None,
    tol: float = 1e-4,
) -> StagewisePath:
    """Again and again, regress the residual on the input most correlated with it.

    The slope is added to that input's coefficient, and no other coefficient changes. `step_size`
    caps each change, on the scale of standardised inputs; small steps resemble the lasso. The path
    ends when every correlation is below `tol`, or the residual is `tol` times as long as at first.
    It also ends after `max_steps`, or with a warning after 20,000 (fewer beyond 1,000 columns).

    >>> import course_utils as cu
    >>> path = forward_stagewise(*cu.load_prostate())
    >>> path[1].selected, round(path[-1].rss, 2)
    (['lcavol'], 29.43)
    """
    problem = Problem.prepare(X, y)
    tol = check_range("tol", tol, 1e-12, 1)
    cap = np.inf if step_size is None else check_range("step_size", step_size, 1e-300)
    fitting = MOST_COEFFICIENTS // problem.p
    limit = min(MOST_STEPS, fitting)
    if max_steps is not None:
        limit = check_count("max_steps", max_steps, 0, fitting)

    moved, changes, converged = _corrections(problem, cap, limit, tol)
    if not converged and max_steps is None:
        warnings.warn(
            f"Forward stagewise had not reached least squares after {limit:,} steps, so its path "
            "ends early. Give max_steps to choose where it ends, or a larger tol.",
            stacklevel=2,
        )
    beta = np.zeros((len(moved) + 1, problem.p))
    beta[np.arange(1, len(beta)), moved] = changes
    np.cumsum(beta, axis=0, out=beta)
    df = np.count_nonzero(beta, axis=1).astype(float)
    return StagewisePath("forward stagewise", problem, beta, df, converged=converged)


def _corrections(
    problem: Problem, cap: float, limit: int, tol: float
) -> tuple[list[int], list[float], bool]:
    """The input that each step moves, by how much, and whether the steps converged."""
    A, y, _ = reduce_rows(problem)
    n = problem.n
    correlations_with = cache(lambda j: A[:, j] @ A / n)
    slopes = y @ A / n  # of the residual on each input
    variance = float(y @ y) / n  # of the residual
    exact_fit = max(tol**2, 1e-14) * variance
    moved: list[int] = []
    changes: list[float] = []
    while True:
        j = int(np.abs(slopes).argmax())
        slope = float(slopes[j])
        converged = variance <= exact_fit or slope**2 < tol**2 * variance
        if converged or len(moved) == limit:
            return moved, changes, converged
        change = max(-cap, min(slope, cap))
        slopes -= change * correlations_with(j)
        variance -= change * (2 * slope - change)
        moved.append(j)
        changes.append(change)
