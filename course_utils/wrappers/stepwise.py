"""Searches that add or drop one variable at a time: forward, backward and floating."""

from .objective import Objective
from .space import Subset

MOST_BACKWARD = 500  # variables; the search tries up to p^2 / 2 subsets


def forward(objective: Objective, patience: int) -> None:
    """Start with nothing, and keep adding the variable that gives the least error."""
    stop = _StoppingRule(objective, patience)
    current = objective.move_to(objective.space.forced)
    while len(current) < objective.space.sizes[-1] and not stop.after(current):
        current = objective.move_to(_best_addition(objective, current))


def backward(objective: Objective, patience: int) -> None:
    """Start with everything, and keep dropping the variable whose loss gives the least error."""
    if len(objective.space.full) > MOST_BACKWARD and objective.budget == float("inf"):
        raise ValueError(
            f"A backward search is limited to {MOST_BACKWARD} variables, and there are "
            f"{len(objective.space.full)}. Use strategy='forward', or set a budget."
        )
    stop = _StoppingRule(objective, patience)
    current = objective.move_to(objective.space.full)
    while len(current) > objective.space.sizes[0] and not stop.after(current):
        current = objective.move_to(_best_removal(objective, current))


def floating(objective: Objective, patience: int) -> None:
    """Search forward, but after each step drop variables while that sets a record for the size.

    It runs `patience` variables past the largest size allowed, since it may come back better.
    """
    stop = _StoppingRule(objective, patience)
    largest = min(objective.space.sizes[-1] + patience, len(objective.space.full))
    current = objective.move_to(objective.space.forced)
    record = {len(current): current}  # the best subset visited, for each size
    while len(current) < largest and not stop.after(current):
        current = objective.move_to(_best_addition(objective, current))
        record[len(current)] = objective.best([current, record.get(len(current), current)])
        while objective.space.removable(current):
            smaller = _best_removal(objective, current)
            if objective.rise(record[len(smaller)], smaller) >= 0:
                break
            current = record[len(smaller)] = objective.move_to(smaller)


def _best_addition(objective: Objective, subset: Subset) -> Subset:
    return objective.best_move(subset, objective.space.absent(subset))


def _best_removal(objective: Objective, subset: Subset) -> Subset:
    return objective.best_move(subset, objective.space.removable(subset))


class _StoppingRule:
    """Stop once the search is `patience` variables past the best subset that it could return."""

    def __init__(self, objective: Objective, patience: int) -> None:
        self.objective, self.patience = objective, patience
        self.best: Subset | None = None
        self.start: int | None = None

    def after(self, subset: Subset) -> bool:
        if self.start is None:
            self.start = len(subset)
        if len(subset) not in self.objective.space.sizes:
            return False
        self.best = subset if self.best is None else self.objective.best([self.best, subset])
        past = abs(len(subset) - self.start) - abs(len(self.best) - self.start)
        return past >= self.patience
