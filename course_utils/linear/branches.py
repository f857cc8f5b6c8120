"""The parts of `best_subset`: the incumbents, batches of branches, and the queue of them."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..core import generator
from ..progress import progress
from .candidates import SubsetPath
from .qr import NEGLIGIBLE, compress, dot, gains, gram_schmidt, project_out

BATCH = 2**17  # numbers in one batch of branches; a level of the tree holds about three batches
PAIRS_AT_ONCE = 2**16
MOST_WORK = 3e10  # numbers in all the branches of a search: five to ten minutes
FORECAST_AFTER = 1e7


class Incumbents:
    """`subsets[k]` is the best set of k free variables met so far, for k up to `most`."""

    def __init__(self, start: SubsetPath) -> None:
        self.most = len(start) - 1
        self.subsets: list[list[int]] = [[] for _ in start.chosen]
        self._rounding = 1e-22 * float(start.candidates.y @ start.candidates.y)
        self._to_beat = np.r_[-np.inf, np.full(self.most, np.inf), -np.inf]
        self.challenge_with_path(start)

    def rss_to_beat(self, sizes: Indices) -> Floats:
        """The RSS below which a subset would be the best yet, at these sizes or at larger ones."""
        highest = np.maximum.accumulate(self._to_beat[::-1])[::-1]
        return highest.take(sizes, mode="clip")

    def challenge(self, sizes: Indices, rss: Floats, subset: Callable[[int], list[int]]) -> None:
        """Let in the subsets that win by more than rounding. `subset(i)` lists the i-th one."""
        better = np.flatnonzero(rss < self._to_beat.take(sizes, mode="clip"))
        for i in better[np.argsort(rss[better], kind="stable")]:
            if rss[i] < self._to_beat[sizes[i]]:
                self._to_beat[sizes[i]] = max(rss[i], 0) * (1 - 1e-11) - self._rounding
                self.subsets[sizes[i]] = subset(i)

    def challenge_with_path(self, path: SubsetPath) -> None:
        """The same for the subsets that another search chose."""
        self.challenge(np.arange(len(path)), path.rss, path.chosen.__getitem__)


@dataclass(eq=False)
class Branches:
    """Branch i holds the subsets that have all of `chosen[i]` and any of `free[i]`.

    `vectors` and `y` are what the chosen variables leave of the free columns and of the response.
    `bound` is the RSS of the fit to all the chosen and free variables, or less if they are
    dependent: no subset in the branch can do better.
    """

    chosen: Indices  # branches x most, filled up to `size`
    size: Indices
    free: Indices  # branches x m: the variable that each free column belongs to
    vectors: Floats  # branches x m x coordinates
    y: Floats
    bound: Floats

    def __len__(self) -> int:
        return len(self.size)

    def __getitem__(self, which: Indices | Mask | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        """One batch from several with equally many free columns."""
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(b, f.name) for b in parts]) for f in fields(cls)))

    def update_incumbents(self, incumbents: Incumbents) -> None:
        """Try the chosen variables with the best free one; if some are groups, with the last."""
        if self._has_groups:
            along = dot(self._last_basis, self.y[:, None])
            gain = np.where(self._last_basis.any(axis=(1, 2)), dot(along, along), -np.inf)
            added = np.full(len(self), -1)
        else:
            each = gains(self.vectors, self.y)
            gain, added = each.max(axis=1), each.argmax(axis=1)
        rss = self.bound + dot(self.y, self.y) - gain
        incumbents.challenge(self.size + 1, rss, lambda i: self._subset(i, [added[i]]))

    def lower_bounds(self) -> tuple[Indices, Floats]:
        """A row for each branch: sizes not yet settled, and an RSS that none of them can beat."""
        return self.size[:, None] + (1 if self._has_groups else 2), self.bound[:, None]

    def split(self, hopeful: Mask, incumbents: Incumbents) -> Self:
        """The hopeful branches with their last free variable chosen, and then without it."""
        if not self._has_groups:
            hopeful = self._settle_pairs(hopeful, incumbents)
        free, old, basis = self.free[0], self[hopeful], self._last_basis[hopeful]
        rest = int(np.sum(free != free[-1]))
        # A variable that adds nothing is never chosen.
        take = basis.any(axis=(1, 2)) & (old.bound < incumbents.rss_to_beat(old.size + 2))
        chosen, size = old.chosen[take], old.size[take]
        chosen[np.arange(len(size)), size] = free[-1]
        vectors, y = project_out(basis[take], old.vectors[take, :rest], old.y[take])
        vectors, y, lost = compress(
            np.concatenate([vectors, old.vectors[:, :rest]]), np.concatenate([y, old.y])
        )
        return type(self)(
            np.concatenate([chosen, old.chosen]),
            np.concatenate([size + 1, old.size]),
            np.broadcast_to(free[:rest], (len(y), rest)),
            vectors,
            y,
            np.concatenate([old.bound[take], old.bound]) + lost,
        )

    @cached_property
    def _has_groups(self) -> bool:
        return bool(np.any(self.free[0, 1:] == self.free[0, :-1]))

    @cached_property
    def _last_basis(self) -> Floats:
        """An orthonormal basis for the last free variable, which is the same in every branch."""
        return gram_schmidt(self.vectors[:, self.free[0] == self.free[0, -1]])

    def _subset(self, i: int, added: Indices | list[int]) -> list[int]:
        """The chosen variables of branch i, and those of its free columns `added`."""
        return [*self.chosen[i, : self.size[i]].tolist(), *self.free[i, added].tolist()]

    def _settle_pairs(self, hopeful: Mask, incumbents: Incumbents) -> Mask:
        """Search in full the hopeful branches that may add only two more. Return the others."""
        last = hopeful & (self.size + 2 == incumbents.most)
        if last.any() and self.free.shape[1] > 1:
            ends = np.flatnonzero(last)
            rss, pairs = _best_pairs(self.vectors[ends], self.y[ends])
            rss += self.bound[ends]
            sizes = self.size[ends] + 2
            incumbents.challenge(sizes, rss, lambda i: self._subset(ends[i], pairs[i]))
        return hopeful & ~last


@dataclass(eq=False)
class IndependentBranches(Branches):
    """Faster branches, for independent variables of one column each.

    They also know, in `duals`, the direction that each free column alone supplies. Choosing a
    column removes its own direction from the problem, and dropping it removes its dual direction.
    So the cost of dropping each is known, which gives a tighter bound for each size.
    """

    duals: Floats

    def update_incumbents(self, incumbents: Incumbents) -> None:
        """Also try all the free variables, and all but the cheapest to drop."""
        super().update_incumbents(incumbents)
        m, costs = self.free.shape[1], self._drop_costs
        incumbents.challenge(self.size + m, self.bound, lambda i: self._subset(i, np.arange(m)))
        if m > 1:
            sizes, rss = self.size + m - 1, self.bound + self._sorted_costs[:, 0]
            incumbents.challenge(sizes, rss, lambda i: self._subset(i, costs[i].argsort()[1:]))

    def lower_bounds(self) -> tuple[Indices, Floats]:
        """Dropping d variables costs at least as much as dropping the d-th cheapest alone."""
        m = self.free.shape[1]
        sizes = self.size[:, None] + np.arange(m - 2, 1, -1)
        return sizes, self.bound[:, None] + self._sorted_costs[:, 1 : max(m - 2, 1)]

    def split(self, hopeful: Mask, incumbents: Incumbents) -> Self:
        """The hopeful branches with their costliest variable chosen, and then without it."""
        hopeful = self._settle_pairs(hopeful, incumbents)
        # The half without it is often hopeless from the start, and then is not even made.
        bound_without = self.bound + self._sorted_costs[:, -1]
        drop = hopeful & (bound_without < incumbents.rss_to_beat(self.size + 2))
        pivot = self._drop_costs.argmax(axis=1)
        return self._halves(np.flatnonzero(hopeful), np.flatnonzero(drop), pivot)

    @cached_property
    def _drop_costs(self) -> Floats:
        """Dropping j raises RSS by b_j^2 / [(Z'Z)^-1]_jj."""
        return gains(self.duals, self.y, 0.0)

    @cached_property
    def _sorted_costs(self) -> Floats:
        return np.sort(self._drop_costs, axis=1)

    def _halves(self, choose: Indices, drop: Indices, pivot: Indices) -> Self:
        """The branches `choose` with their pivot column, then the branches `drop` without."""
        parents, m, count = np.concatenate([choose, drop]), self.free.shape[1], len(choose)
        variable = self.free[choose, pivot[choose]]
        u = np.concatenate([self.vectors[choose, pivot[choose]], self.duals[drop, pivot[drop]]])
        # A Householder reflection turns u onto the last coordinate, which is then cut off.
        u /= np.sqrt(dot(u, u))[:, None]
        u[:, -1] += np.copysign(1, u[:, -1])
        u /= np.sqrt(np.abs(u[:, -1:]))
        others = np.arange(m - 1)
        rows = parents[:, None] * m + others + (others >= pivot[parents, None])

        def reflect(vectors: Floats) -> Floats:
            kept = vectors.reshape(-1, m).take(rows, axis=0)
            change = np.einsum("bj,bi->bji", (kept @ u[..., None])[..., 0], u[:, :-1])
            return np.subtract(kept[..., :-1], change, out=change)

        y = self.y[parents] - dot(self.y[parents], u)[:, None] * u
        chosen, size, bound = self.chosen[parents], self.size[parents], self.bound[parents]
        chosen[np.arange(count), size[:count]] = variable
        size[:count] += 1
        bound[count:] += y[count:, -1] ** 2
        vectors, duals = reflect(self.vectors), reflect(self.duals)
        return type(self)(chosen, size, self.free.take(rows), vectors, y[:, :-1], bound, duals)


def _best_pairs(vectors: Floats, y: Floats) -> tuple[Floats, Indices]:
    """For each batch, the least RSS of y on two independent vectors, and which two they are."""
    count, m, _ = vectors.shape
    length = np.sqrt(dot(vectors, vectors))
    real = length > NEGLIGIBLE
    units = vectors / np.where(real, length, np.inf)[..., None]
    along = np.where(real, dot(units, y[:, None]), np.nan)  # NaN marks what cannot be chosen
    batches, best, pairs = np.arange(count), np.full(count, -np.inf), np.zeros((count, 2), int)
    step = max(PAIRS_AT_ONCE // (count * m), 8)
    for start in range(0, m - 1, step):
        first, second = slice(start, start + step), slice(start, m)
        cosine = units[:, first] @ units[:, second].mT
        sine2 = 1 - cosine**2
        close = sine2 < 1e-5
        sine2[close] = np.nan
        gain = (along[:, None, second] - cosine * along[:, first, None]) ** 2 / sine2

        # Where two vectors are nearly parallel their cosine has too few digits: subtract them.
        own = np.arange(close.shape[1])
        close[:, own, own] = False
        for b, i in np.argwhere(close.any(axis=2)):
            others = np.flatnonzero(close[b, i])
            left = project_out(units[b, None, start + i], vectors[b, start + others], y[b])
            gain[b, i, others] = gains(*left)

        total = np.fmax.reduce(gain, axis=2, initial=-np.inf) + along[:, first] ** 2
        i = np.fmax(total, -np.inf).argmax(axis=1)
        j = np.fmax(gain[batches, i], -np.inf).argmax(axis=1)
        better = total[batches, i] > best
        best[better] = total[batches, i][better]
        pairs[better] = start + np.column_stack([i, j])[better]
    return dot(y, y) - best, pairs


class Frontier:
    """The branches that wait to be examined, handed out in batches so that memory stays small.

    After each batch, call `set_children`. A search that would take too long is refused.
    """

    def __init__(self, root: Branches) -> None:
        self._root = self._halves = root

    def set_children(self, halves: Branches) -> None:
        """Take the halves of the batch that was handed out last."""
        self._halves = halves

    def __iter__(self) -> Iterator[Branches]:
        waiting: dict[int, list[Branches]] = defaultdict(list)  # by the number of free columns
        waiting[self._root.free.shape[1]].append(self._root)
        done, next_forecast = 0.0, FORECAST_AFTER
        with progress(None, "Searching subsets") as bar:
            while waiting:
                yield (batch := _next_batch(waiting))
                if self._halves.free.size:
                    waiting[self._halves.free.shape[1]].append(self._halves)
                done += _work(batch)
                if done > next_forecast:
                    forecast = max(done, (yield from self._forecast()))
                    if forecast > MOST_WORK:
                        raise ValueError(
                            "On these data the bounds rule out too few subsets, and the search "
                            "would pass its limit of several minutes' work. Give a smaller "
                            "max_size, or use forward_stepwise or lasso_path."
                        )
                    bar.total, next_forecast = round(forecast / 1e6), 8 * done
                bar.update(min(round(done / 1e6), bar.total or 0) - bar.n)

    def _forecast(self) -> Generator[Branches, None, float]:
        """Estimate the work in the tree, as Knuth did, by following a sample of each level."""
        branches, rng, work, weight = self._root, generator(0), 0.0, 1.0
        while branches.free.size and work <= MOST_WORK:
            count = max(BATCH * len(branches) // _work(branches), 16)
            if count < len(branches):
                weight *= len(branches) / count
                branches = branches[rng.choice(len(branches), count, replace=False)]
            work += weight * _work(branches)
            yield branches
            branches = self._halves
        return work


def _work(branches: Branches) -> int:
    """How many numbers the branches hold, with an allowance for each one's bookkeeping."""
    return branches.vectors.size + 50 * len(branches)


def _next_batch(waiting: dict[int, list[Branches]]) -> Branches:
    """Take from the deepest level that has a full batch, or else from the shallowest."""
    full = [m for m, parts in waiting.items() if sum(map(_work, parts)) >= BATCH]
    level = min(full) if full else max(waiting)
    parts = waiting.pop(level)
    branches = type(parts[0]).join(parts)
    count = max(2 * BATCH * len(branches) // _work(branches), 1)
    if count < len(branches):
        waiting[level].append(branches[count:])
    return branches[:count]
