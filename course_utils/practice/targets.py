"""What a target must be like for methods to be compared on it."""

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import Target, listing, read_target

FEWEST_ROWS = 15
FEWEST_IN_A_CLASS = 5
MOST_CLASSES = 30
RARE = 0.2  # of the rows of the commonest class


def check_target(y: pd.Series, target: str) -> tuple[Target, list[str]]:
    """y as numbers or classes, and notes on how it was read. Refuse what cannot be learnt."""
    if len(y) < FEWEST_ROWS:
        raise ValueError(
            f"Comparing methods needs at least {FEWEST_ROWS} rows with a known target, "
            f"and there are {len(y)}."
        )
    if y.nunique() == 1:
        raise ValueError(f"The target is {listing(y.dropna()[:1])} in every row. Name another.")
    read = read_target(y, y, target)
    codes, classes = read.values, read.classes
    if classes is None:
        return read, []
    counts = pd.Series(np.bincount(codes), index=classes)
    notes = []
    if y.dtype.kind in "iuf" and len(classes) > 2 and target == "auto":
        notes.append(
            f"The target has only {len(classes)} whole values, which are read as classes. "
            "If it is an amount or a grade, give target='numbers'."
        )
    _require_usable_classes(counts, " ".join(notes))
    if has_rare_class(codes):
        notes.append(
            f"The class {str(counts.idxmin())!r} is rare ({counts.min()} of {len(y)} rows). "
            "Always naming the commonest class would look good, so every class gets the same "
            "total weight in the fits and the errors. Predicted probabilities assume that too."
        )
    return read, notes


def has_rare_class(y: Data) -> bool:
    """Whether the plain error rate would all but ignore a class."""
    counts = np.unique(y, return_counts=True)[1]
    return bool(counts.min() < RARE * counts.max())


def balancing_weights(y: Data) -> Floats:
    """A weight for each row, such that every class has the same total."""
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    return 1 / counts[codes]


def _require_usable_classes(counts: pd.Series, hint: str) -> None:
    spellings = counts.index.astype(str).str.lower()
    if spellings.has_duplicates:
        raise ValueError(
            f"The classes {listing(counts.index[spellings.duplicated(keep=False)])} differ only in "
            "capitals. Merge them with .str.lower(), or rename one."
        )
    if len(counts) > MOST_CLASSES:
        raise ValueError(
            f"The target has {len(counts)} classes, and the limit is {MOST_CLASSES}. "
            "Is it an identifier, or free text? If not, merge some classes."
        )
    if len(few := counts[counts < FEWEST_IN_A_CLASS]):
        raise ValueError(
            f"A class needs at least {FEWEST_IN_A_CLASS} rows to be both learnt and tested, and "
            f"there are fewer of {listing(few.index)} (as few as {few.min()}). Correct the label "
            f"if it is a slip, merge it with another, or drop those rows. {hint}".strip()
        )
