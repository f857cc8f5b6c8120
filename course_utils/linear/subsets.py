"""The best subset of each size, found exactly by branch and bound; and the list of them all."""

from dataclasses import replace
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Data
from ..core import check_count, path_function
from .branches import Branches, Frontier, Incumbents, IndependentBranches
from .candidates import Candidates, SubsetPath
from .qr import NEGLIGIBLE, compress, dot, gram_schmidt, project_out
from .stepwise import backward_stepwise, forward_stepwise

MOST_VARIABLES = 50  # for subsets of every size, when there are rows enough for bounds to work
MOST_SUBSETS = 10**9  # otherwise
MOST_CONDITION = 1e5  # the condition number up to which columns count as independent
MOST_TO_LIST = 18  # variables, for all_subsets


@path_function(takes=["max_size", "groups", "weights"])
def best_subset(
    X: Data,
    y: Data,
    max_size: int | None = None,
    *,
    force: Any = None,
    groups: Any = None,
    weights: Data = None,
) -> SubsetPath:
    """For each size k up to `max_size` or the rank of X, the k variables with the least RSS.

    `force` names variables that every subset must have. They count in the size, so the path then
    starts from them. `groups` gives a label for each column: columns with one label, such as the
    dummies of a nominal variable, enter together and count as one variable. `weights` say how often
    each row counts.

    The search is by branch and bound. A branch is the family of subsets that have all of some
    chosen variables and any of some free ones. Dropping variables cannot lower RSS, so the fit to
    the chosen and the free together bounds every subset in it, and most branches are never opened.

    `largest_feasible_size(n, p)` gives the limit on `max_size`. Within it, data on which the
    bounds fail are refused after a short trial.

    >>> import course_utils as cu
    >>> best_subset(*cu.load_diabetes()).at(size=5).selected
    ['sex', 'bmi', 'bp', 'hdl', 'ltg']
    """
    candidates = _without_copies(Candidates.prepare(X, y, force, groups, weights))
    most = candidates.most_to_add(max_size)
    _require_feasible(candidates, most)

    # 1. Stepwise selection gives each size an incumbent: the best subset so far, the one to beat.
    forward = forward_stepwise(candidates, None, max_size)
    incumbents = Incumbents(forward)
    if incumbents.most == 0:
        return candidates.separate_path("best subset", incumbents.subsets)
    if len(candidates.free) <= MOST_VARIABLES and candidates.problem.p < candidates.problem.n:
        incumbents.challenge_with_path(backward_stepwise(candidates, None, max_size))

    # 2. Start with one branch, in which nothing is chosen and everything is free.
    frontier = Frontier(_root(candidates, incumbents.most))
    for branches in frontier:  # many at a time, for speed
        # 3. Try the chosen variables plus the best free one and, where it is cheap, plus all the
        #    free ones or all but one.
        branches.update_incumbents(incumbents)

        # 4. Bound: keep a branch only if, at some size, its bound beats the incumbent's RSS.
        #    With independent columns each size has its own bound: dropping d free variables raises
        #    RSS at least as much as dropping the d-th cheapest alone.
        sizes, bounds = branches.lower_bounds()
        hopeful = np.any(bounds < incumbents.rss_to_beat(sizes), axis=1)

        # 5. Branch: split each that is kept in two, with and without one of its free variables.
        #    One with room for only two more is not split: every pair is tried.
        frontier.set_children(branches.split(hopeful, incumbents))

    # No branch is left that could hold a better subset, so the incumbents are the best.
    return candidates.separate_path("best subset", incumbents.subsets)


def _root(candidates: Candidates, most: int) -> Branches:
    """The branch that holds every subset. Its strongest variables come last, and split first."""
    strongest = forward_stepwise(candidates, None, len(candidates.forced) + MOST_VARIABLES)
    last = strongest.chosen[-1][::-1]
    order = [*sorted(set(candidates.free).difference(last)), *last]
    vectors, y = candidates.after_forced(order)
    vectors, y, bound = compress(vectors[None], y[None])
    owners = np.repeat(order, candidates.widths(order))[None]
    parts = np.zeros((1, most + 1), dtype=int), np.zeros(1, dtype=int), owners, vectors, y, bound
    # Without groups or near collinearity, use the tighter bounds.
    if owners.size == len(order) == y.size and np.linalg.cond(vectors[0]) < MOST_CONDITION:
        return IndependentBranches(*parts, np.linalg.inv(vectors).mT)
    return Branches(*parts)


def _without_copies(candidates: Candidates) -> Candidates:
    """Leave out each lone column that repeats the forced ones, or them and an earlier one."""
    if len(candidates.free) > 4 * MOST_VARIABLES:  # too many pairs to compare
        return candidates
    lone = [v for v in candidates.free if len(candidates.columns[v]) == 1]
    vectors, _ = candidates.after_forced(lone)
    units = gram_schmidt(vectors[:, None])[:, 0]
    copies = dot(units, units) == 0
    for i, j in np.argwhere(np.triu(np.abs(units @ units.T) > 1 - 1e-6, 1)):
        left = vectors[j] - (vectors[j] @ units[i]) * units[i]
        copies[j] |= left @ left <= NEGLIGIBLE**2
    gone = {v for v, copy in zip(lone, copies, strict=True) if copy}
    columns = [[] if v in gone else own for v, own in enumerate(candidates.columns)]
    return replace(candidates, columns=columns)


def _require_feasible(candidates: Candidates, most: int) -> None:
    n, p = candidates.problem.n, len(candidates.free)
    if most > (largest := largest_feasible_size(n, p)):
        raise ValueError(
            f"Best subset of {p} variables on {n} rows could take hours. The limit is "
            f"{MOST_VARIABLES} variables (with at least two more rows than variables), or else "
            f"{MOST_SUBSETS:,} subsets. Give max_size={largest + len(candidates.forced)} or less, "
            "or use forward_stepwise or lasso_path."
        )


def largest_feasible_size(n: int, p: int) -> int:
    """The largest `max_size` that `best_subset` accepts for n rows and p free variables.

    Any size is accepted for up to 50 variables with more than p + 1 rows. Otherwise bounds may
    rule out little, and there must be at most a billion subsets. This looks at the shape alone:
    beyond about 40 variables, a trial of the search itself may still refuse the data.

    >>> largest_feasible_size(300, 40), largest_feasible_size(100, 5000)
    (40, 2)
    """
    n, p = check_count("n", n, 1), check_count("p", p)
    if p <= MOST_VARIABLES and n > p + 1:
        return p
    subsets = 0
    for size in range(min(p, n - 1) + 1):
        subsets += comb(p, size)
        if subsets > MOST_SUBSETS:
            return size - 1
    return p


def all_subsets(
    X: Data, y: Data, *, force: Any = None, groups: Any = None, weights: Data = None
) -> pd.DataFrame:
    """A row for each of the 2^p subsets: its `size`, `rss` and `variables`, best first by size.

    p is at most 18. The options are as in `best_subset`.

    >>> import course_utils as cu
    >>> table = all_subsets(*cu.load_prostate())
    >>> len(table), table["variables"][1]
    (256, ('lcavol',))
    """
    candidates = Candidates.prepare(X, y, force, groups, weights)
    free = [v for v in range(len(candidates.labels)) if v not in candidates.forced]
    if len(free) > MOST_TO_LIST:
        raise ValueError(
            f"{len(free)} variables have 2^{len(free)} subsets, and all_subsets lists them for at "
            f"most {MOST_TO_LIST}. Use best_subset, which finds the best of each size."
        )
    vectors, residuals = (part[None] for part in candidates.after_forced(free))
    subsets = [tuple(candidates.labels[v] for v in candidates.forced)]
    outside = np.zeros(1)  # the part of each RSS that no later variable can explain
    for v, width in zip(free, candidates.widths(free), strict=True):
        # Each subset so far is kept as it is, and also extended by v.
        later = vectors[:, width:]
        extended = project_out(gram_schmidt(vectors[:, :width]), later, residuals)
        vectors, residuals, lost = compress(
            np.concatenate([later, extended[0]]), np.concatenate([residuals, extended[1]])
        )
        outside = np.tile(outside, 2) + lost
        subsets += [(*subset, candidates.labels[v]) for subset in subsets]
    rss = outside + dot(residuals, residuals)
    table = pd.DataFrame({"size": list(map(len, subsets)), "rss": rss, "variables": subsets})
    return table.sort_values(["size", "rss"], ignore_index=True)
