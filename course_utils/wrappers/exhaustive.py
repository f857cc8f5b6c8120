"""Exhaustive search, and its limits."""

from itertools import combinations, islice
from time import perf_counter

from joblib import effective_n_jobs

from .objective import Objective
from .space import Subset, plus

MOST_SUBSETS = 2**20
MOST_SECONDS = 3600
_REMEDY = "Set max_size or budget, or use another strategy such as 'floating'."


def exhaustive(objective: Objective) -> None:
    """Try every subset, from the smallest to the largest."""
    space, forced = objective.space, objective.space.forced
    subsets = (
        plus(forced, *added)
        for size in space.sizes
        for added in combinations(space.absent(forced), size - len(forced))
    )
    if objective.budget == float("inf"):
        count = space.count(MOST_SUBSETS)
        if count > MOST_SUBSETS:
            raise ValueError(
                f"An exhaustive search of {len(space.full)} variables would pass the limit of "
                f"{MOST_SUBSETS:,} subsets. {_REMEDY}"
            )
        if count > 64:
            _refuse_hours(objective, count)
    best: list[Subset] = []
    while batch := list(islice(subsets, 4096)):
        best = [objective.best([*best, *batch])]
    objective.move_to(best[0])


def _refuse_hours(objective: Objective, count: int) -> None:
    """Time one fold of a middling subset, and refuse a search that would take too long."""
    space, scorer = objective.space, objective.scorer
    size = min(max(space.sizes[0], (len(space.full) + 1) // 2), space.sizes[-1])
    sample = [space.columns(tuple(range(size)))] * max(scorer.batch // 16, 1)
    times = []
    for _ in range(3):  # the first call also loads code
        start = perf_counter()
        scorer.errors(sample, 0)
        times.append((perf_counter() - start) / len(sample))
    seconds = min(times) * count * len(scorer.task.splits) / effective_n_jobs(objective.n_jobs)
    if seconds > MOST_SECONDS:
        raise ValueError(
            f"An exhaustive search of {count:,} subsets would take about {seconds / 3600:.1f} "
            f"hours, and the limit is one. {_REMEDY} To run it anyway, set budget={count}."
        )
