"""Nearest neighbours: Weka's k-NN, in which all ties vote, and quick scorers for k-NN."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import EPSILON, Data, Floats
from ..core import check_count
from .black_box import BlackBoxScorer
from .task import Columns, Task

DISTANCES_AT_ONCE = 2**17


class TieVotingKNN(ClassifierMixin, BaseEstimator):
    """k-NN in which every training row as near as the k-th nearest has a vote.

    scikit-learn takes exactly k rows, so on rounded data its answer depends on their order. This
    one's does not. Inputs are scaled by their range on the training rows, and a drawn vote goes
    to the first class. As in Weka, distances tie only if they are equal in floating point.

    >>> model = TieVotingKNN(1).fit([[0], [2], [2]], ["a", "b", "b"])
    >>> model.predict([[1]]).tolist()
    ['b']
    """

    def __init__(self, n_neighbors: int = 3) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Data, y: Data) -> Self:
        """Remember the training rows."""
        X, y = validate_data(self, X, y, dtype=float, copy=True)
        check_classification_targets(y)
        if check_count("n_neighbors", self.n_neighbors, 1) > len(X):
            raise ValueError(f"n_neighbors is {self.n_neighbors}, but n_samples = {len(X)}.")
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.rows_, self.ballots_ = X, np.eye(len(self.classes_))[codes]
        return self

    def predict_proba(self, X: Data) -> Floats:
        """Each class's share of the votes."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        votes = count_votes(self.rows_, X, self.ballots_, self.n_neighbors)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Data) -> np.ndarray:
        """The class with the most votes."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


def count_votes(train: Floats, new: Floats, ballots: Floats, k: int) -> Floats:
    """For each new row, the sum of the ballots of the training rows no farther than the k-th."""
    low, width = train.min(axis=0), np.ptp(train, axis=0)
    width[width == 0] = np.inf  # a constant column counts for nothing
    train, new = (train - low) / width, (new - low) / width
    votes = np.empty((len(new), ballots.shape[1]))
    step = max(DISTANCES_AT_ONCE // len(train), 1)
    for start in range(0, len(new), step):
        block = new[start : start + step]
        distances = np.zeros((len(block), len(train)))
        for j in range(train.shape[1]):  # a fixed order, so every machine finds the same ties
            distances += (block[:, j, None] - train[:, j]) ** 2
        kth = np.partition(distances, k - 1, axis=1)[:, k - 1, None]
        votes[start : start + step] = (distances <= kth) @ ballots
    return votes


class NeighbourScorer(BlackBoxScorer):
    """scikit-learn's k-NN with equal weights, from one matrix of distances for each subset."""

    batch = 64

    def __init__(self, task: Task, scalers: list[Any], k: int) -> None:
        super().__init__(task)
        self.k = k
        self.folds = [task.scaled(scalers, train, test) for train, test in task.splits]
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
    """TieVotingKNN's own arithmetic, without the cost of making and checking a model."""

    def _votes(self, known: Floats, new: Floats, ballots: Floats) -> Floats:
        return count_votes(known, new, ballots, self.k)
