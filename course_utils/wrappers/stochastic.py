"""Searches that move at random: simulated annealing and a genetic algorithm."""

from math import exp

import numpy as np

from .objective import Objective
from .space import SearchSpace, Subset, plus, toggle

HOT, COLD = 0.5, 0.01  # the first and last temperature, in standard errors of the best CV error
POPULATION, ELITE, MUTATION = 20, 2, 0.6
PROPOSALS = 10  # for each subset of the budget; proposing a subset again costs nothing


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
