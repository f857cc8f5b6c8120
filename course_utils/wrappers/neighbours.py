"""The held-out errors of k-NN on many subsets, with each fold scaled once for all columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import EPSILON, Floats
from .black_box import BlackBoxScorer
from .space import Columns
from .task import Task
from .tie_voting import count_votes, scale_by_range


class NeighbourScorer(BlackBoxScorer):
    """scikit-learn's k-NN with equal weights, from one matrix of distances for each subset."""

    batch = 64

    def __init__(self, task: Task, scalers: list[Any], k: int) -> None:
        super().__init__(task)
        self.k = k
        self.folds = [self._prepare(scalers, train, test) for train, test in task.splits]
        self.ballots = task.y[:, None]
        if task.classifies:
            self.classes, codes = np.unique(task.y, return_inverse=True)
            self.ballots = np.eye(len(self.classes))[codes]

    def shortcut(self, subsets: Sequence[Columns], fold: int) -> Floats:
        """Let the neighbours of each held-out row vote, or average their targets."""
        (train, test), (known, new) = self.task.splits[fold], self.folds[fold]
        errors, ballots = np.full(len(subsets), np.nan), self.ballots[train]
        for i, subset in enumerate(map(list, subsets)):
            votes = self._votes(known[:, subset], new[:, subset], ballots) if subset else None
            if votes is not None:
                classifies = self.task.classifies
                predicted = self.classes[votes.argmax(axis=1)] if classifies else votes / self.k
                errors[i] = self.task.loss(predicted, test)
        return errors

    def _prepare(self, scalers: list[Any], train: Any, test: Any) -> tuple[Floats, Floats]:
        return self.task.scaled(scalers, train, test)

    def _votes(self, known: Floats, new: Floats, ballots: Floats) -> Floats | None:
        lengths = np.einsum("ij,ij->i", known, known)
        distances = (-2 * new) @ known.T  # squared, less a constant in each row
        distances += lengths
        kth = np.partition(distances, self.k - 1, axis=1)[:, self.k - 1, None]
        rounding = 8 * EPSILON * (known.shape[1] + 8) * (lengths.max() + np.sum(new**2, axis=1))
        near = distances <= kth + rounding[:, None]
        if np.count_nonzero(near) > self.k * len(new):
            return None  # a tie, which scikit-learn breaks in its own way
        return near @ ballots


class TieVotingScorer(NeighbourScorer):
    """TieVotingKNN's own arithmetic, with the scaling and the checks done once for each fold."""

    def _prepare(self, scalers: list[Any], train: Any, test: Any) -> tuple[Floats, Floats]:
        return scale_by_range(*self.task.scaled(scalers, train, test))

    def _votes(self, known: Floats, new: Floats, ballots: Floats) -> Floats:
        return count_votes(known, new, ballots, self.k)
