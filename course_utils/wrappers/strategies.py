"""The search strategies: exhaustive, one variable at a time, and at random."""

from itertools import combinations, islice
from math import exp
from time import perf_counter

import numpy as np
from joblib import effective_n_jobs

from .objective import Objective, SearchSpace, Subset, plus, toggle

MOST_BACKWARD = 500  # variables; the search tries up to p^2 / 2 subsets
MOST_SUBSETS = 2**20
MOST_SECONDS = 3600
_REMEDY = "Set max_size or budget, or use another strategy such as 'floating'."
HOT, COLD = 0.5, 0.01  # the first and last temperature, in standard errors of the best CV error
POPULATION, ELITE, MUTATION = 20, 2, 0.6
PROPOSALS = 10  # for each subset of the budget; proposing a subset again costs nothing


def forward(objective: Objective, patience: int) -> None:
    """Start with nothing, and keep adding the variable that gives the least error."""
    space = objective.space
    path = [objective.move_to(space.forced)]
    while len(path[-1]) < space.sizes[-1] and _past_best(objective, path) < patience:
        path.append(objective.move_to(objective.best_addition(path[-1])))


def backward(objective: Objective, patience: int) -> None:
    """Start with everything, and keep dropping the variable whose loss gives the least error."""
    space = objective.space
    if len(space.full) > MOST_BACKWARD and objective.budget == float("inf"):
        raise ValueError(
            f"A backward search is limited to {MOST_BACKWARD} variables, and there are "
            f"{len(space.full)}. Use strategy='forward', or set a budget."
        )
    path = [objective.move_to(space.full)]
    while len(path[-1]) > space.sizes[0] and _past_best(objective, path) < patience:
        path.append(objective.move_to(objective.best_removal(path[-1])))


def floating(objective: Objective, patience: int) -> None:
    """Search forward, but after each step drop variables while that sets a record for the size.

    It runs `patience` variables past the largest size allowed, since it may come back better.
    """
    space = objective.space
    largest = min(space.sizes[-1] + patience, len(space.full))
    path = [objective.move_to(space.forced)]
    record = {len(space.forced): space.forced}  # the best subset visited, for each size
    while len(path[-1]) < largest and _past_best(objective, path) < patience:
        current = objective.move_to(objective.best_addition(path[-1]))
        record[len(current)] = objective.best([current, record.get(len(current), current)])
        while space.removable(current):
            smaller = objective.best_removal(current)
            if objective.rise(record[len(smaller)], smaller) >= 0:
                break
            current = record[len(smaller)] = objective.move_to(smaller)
        path.append(current)


def _past_best(objective: Objective, path: list[Subset]) -> int:
    """How many variables the search has gone past the best subset on its path that is allowed."""
    if len(path[-1]) not in objective.space.sizes:
        return 0
    best = objective.best([subset for subset in path if len(subset) in objective.space.sizes])
    return abs(len(path[-1]) - len(path[0])) - abs(len(best) - len(path[0]))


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


def annealing(objective: Objective, rng: np.random.Generator) -> None:
    """Propose a small change. Take it if it is no worse, or with probability exp(-rise / T)."""
    space, goal = objective.space, _goal(objective)
    current = best = objective.move_to(_resize(space, space.forced, space.sizes[0], rng))
    for step in range(PROPOSALS * goal):
        if len(objective.error) >= goal:
            break
        done = max(len(objective.error) / goal, step / (PROPOSALS * goal))
        temperature = objective.se[best] * HOT * (COLD / HOT) ** done
        proposal, chance = _neighbour(space, current, rng), rng.random()
        rise = objective.rise(current, proposal)
        if rise <= 0 or (temperature > 0 and chance < exp(-rise / temperature)):
            current = objective.move_to(proposal)
            best = objective.best([best, current])


def genetic(objective: Objective, rng: np.random.Generator) -> None:
    """Breed a population of subsets. The best survive, and good ones have more children."""
    space, goal = objective.space, _goal(objective)
    sizes = rng.choice(space.sizes[:20], POPULATION)  # with many variables, start small
    population = [_resize(space, space.forced, size, rng) for size in sizes]

    def parent() -> Subset:
        return objective.best([population[i] for i in rng.integers(POPULATION, size=3)])

    for _ in range(PROPOSALS * goal // POPULATION + 1):
        objective.move_to(objective.best(population))
        if len(objective.error) >= goal:
            break
        elite: list[Subset] = []
        for _ in range(ELITE):
            elite.append(objective.best([s for s in population if s not in elite] or elite))
        population = elite + [
            _child(space, parent(), parent(), rng) for _ in range(POPULATION - ELITE)
        ]


def _goal(objective: Objective) -> int:
    """The number of subsets to try: the budget, or all there are."""
    return int(min(objective.budget, objective.space.count(objective.budget)))


def _child(space: SearchSpace, one: Subset, other: Subset, rng: np.random.Generator) -> Subset:
    """What both parents have, and by a coin toss what only one has; then perhaps a mutation."""
    disputed = sorted(set(one) ^ set(other))
    child = plus(tuple(set(one) & set(other)), *(j for j in disputed if rng.random() < 0.5))
    size = min(max(len(child), space.sizes[0]), space.sizes[-1])
    child = _resize(space, child, size, rng)
    return _neighbour(space, child, rng) if rng.random() < MUTATION else child


def _neighbour(space: SearchSpace, subset: Subset, rng: np.random.Generator) -> Subset:
    """Add, drop or swap one variable."""
    absent, removable = space.absent(subset), space.removable(subset)
    options = []
    if absent:
        options.append(plus(subset, absent[rng.integers(len(absent))]))
    if removable:
        dropped = removable[rng.integers(len(removable))]
        options += [toggle(start, dropped) for start in (subset, *options)]
    options = [option for option in options if len(option) in space.sizes] or [subset]
    return options[rng.integers(len(options))]


def _resize(space: SearchSpace, subset: Subset, size: int, rng: np.random.Generator) -> Subset:
    """Add or drop variables at random until the subset has this size."""
    if len(subset) < size:
        added = rng.choice(space.absent(subset), size - len(subset), replace=False)
        return plus(subset, *added.tolist())
    while len(subset) > size:
        subset = toggle(subset, int(rng.choice(space.removable(subset))))
    return subset
