"""A user's table, cut into small blocks of columns that are of one kind and have no gaps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Data, Floats, Indices, Mask
from ..core import Target, as_table, nominal_columns, read_target
from ..core.columns import as_numbers
from ..core.numbers import is_plain
from ..core.tables import default_names
from .columnwise import column_means

BLOCK = 2**16  # values in a block: few enough to stay in the processor's cache
FEWEST_ROWS = 3
MOST_CLASSES = 1000


def rankable_target(y: Data, X: Data, kind: str, *, gaps: bool) -> Target:
    """y, if it has enough rows and varies."""
    target = read_target(y, X, kind, gaps=gaps)
    rows = target.known.sum()
    if rows < FEWEST_ROWS:
        raise ValueError(
            f"Ranking needs at least {FEWEST_ROWS} rows in which y is known, and there are {rows}."
        )
    if np.ptp(target.values[target.known]) == 0:
        raise ValueError("y is constant (one class or value), so there is nothing to predict.")
    if target.classes is not None and len(target.classes) > min(MOST_CLASSES, rows - 1):
        raise ValueError(
            f"y has {len(target.classes)} classes in {rows} rows. Classes must repeat, and "
            f"there can be at most {MOST_CLASSES}. Is y an identifier, or a number?"
        )
    return target


@dataclass(frozen=True, eq=False)
class Block:
    """The complete rows of some columns, as numbers or, if `nominal`, as codes 0, 1, ....

    `rows` says where each value came from. It has one column if all have the same rows.
    """

    columns: Indices
    values: Data
    rows: Indices
    nominal: bool

    @property
    def varies(self) -> Mask:
        """Which columns are not constant."""
        varies = self.values[0] != self.values[-1]  # usually settles it
        unsure = self.values[:, ~varies]
        varies[~varies] = np.any(unsure != unsure[0], axis=0)
        return varies


class Columns:
    """The inputs, checked but not copied."""

    def __init__(self, X: Data) -> None:
        if is_plain(X, ndim=2):
            self.table = X
            self.nominal = np.zeros(X.shape[1], dtype=bool)
        else:
            self.table = as_table(X)
            self.nominal = nominal_columns(self.table)

    def names_at(self, columns: Indices | Mask) -> pd.Index:
        """The names of some columns. An array's are made only when asked for, which saves time."""
        if isinstance(self.table, np.ndarray):
            return pd.Index(default_names(np.arange(self.table.shape[1])[columns].tolist()))
        return self.table.columns[columns]

    def blocks(self, known: Mask, size: int) -> Iterator[Block]:
        """Every column once. Columns with gaps are put with those that have as many gaps."""
        rows = np.flatnonzero(known)
        for nominal, kind in [(False, float), (True, np.intp)]:
            by_count = defaultdict(list)
            for columns in pieces(np.flatnonzero(self.nominal == nominal), size // len(rows)):
                values = self._read(columns, known)
                with np.errstate(invalid="ignore"):
                    complete = np.isfinite(column_means(values)).all()
                if complete:
                    yield Block(columns, values.astype(kind, copy=False), rows[:, None], nominal)
                else:
                    for j, count in zip(columns, np.isfinite(values).sum(axis=0), strict=True):
                        by_count[count].append(j)
            for count, alike in by_count.items():
                for columns in pieces(np.array(alike), size // len(rows)):
                    values, shape = self._read(columns, known).T, (len(columns), count)
                    present = np.isfinite(values)
                    own = rows[np.nonzero(present)[1]].reshape(shape).T
                    own = own[:, :1] if np.all(present == present[0]) else own
                    kept = values[present].reshape(shape).T.astype(kind, copy=False)
                    yield Block(columns, kept, own, nominal)

    def _read(self, columns: Indices, known: Mask) -> Floats:
        """The known rows of columns of one kind. Adjacent columns of doubles are not copied."""
        adjacent = columns[-1] - columns[0] == len(columns) - 1
        which = slice(columns[0], columns[-1] + 1) if adjacent else columns
        if isinstance(self.table, np.ndarray):
            values = self.table[:, which].astype(float, copy=False)
        elif self.nominal[columns[0]]:
            values = np.column_stack([as_numbers(self.table.iloc[:, j]) for j in columns])
        else:
            values = self.table.iloc[:, which].to_numpy(dtype=float)
        return values if known.all() else values[known]


def pieces(items: Indices, size: int) -> Iterator[Indices]:
    """The items in runs of this size, or of one."""
    size = max(size, 1)
    return (items[start : start + size] for start in range(0, len(items), size))
