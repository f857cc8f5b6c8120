"""A user's table, cut into small blocks of columns that are of one kind and have no gaps."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Data, Indices, Mask
from ..core import Target, as_table, nominal_columns, read_target
from ..core.columns import as_numbers
from ..core.numbers import is_plain
from ..core.tables import default_names
from .columnwise import column_means

BLOCK = 2**16  # values in a block: few enough to stay in the processor's cache
WIDE_BLOCK = 2**19  # for criteria that only add up, where the cost is the number of blocks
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

    @cached_property
    def names(self) -> pd.Index:
        """The names of all the columns."""
        return self.names_at(np.arange(self.table.shape[1]))

    def names_at(self, columns: Indices | Mask) -> pd.Index:
        """The names of some columns. An array's are made only when asked for, which saves time."""
        if isinstance(self.table, np.ndarray):
            return pd.Index(default_names(np.arange(self.table.shape[1])[columns].tolist()))
        return self.table.columns[columns]

    def blocks(self, known: Mask, size: int = BLOCK) -> Iterator[Block]:
        """Every column once. Columns with gaps are put with those that have as many gaps."""
        rows = np.flatnonzero(known)
        width = max(1, size // len(rows))
        for nominal in (False, True):
            chosen = np.flatnonzero(self.nominal == nominal)
            for columns in pieces(chosen, 16 * width):
                values = self._read(columns, nominal)
                values = values if known.all() else values[rows]
                yield from _without_gaps(Block(columns, values, rows[:, None], nominal), width)

    def _read(self, columns: Indices, nominal: bool) -> Data:
        if nominal:
            return np.column_stack([as_numbers(self.table.iloc[:, j]) for j in columns])
        adjacent = columns[-1] - columns[0] == len(columns) - 1
        which = slice(columns[0], columns[-1] + 1) if adjacent else columns
        if isinstance(self.table, np.ndarray):
            return self.table[:, which]
        part = self.table.iloc[:, which]
        if all(isinstance(dtype, np.dtype) for dtype in set(part.dtypes.array)):
            return part.to_numpy(dtype=float)  # often a view
        return part.to_numpy(dtype=float, na_value=np.nan)


def _without_gaps(wide: Block, width: int) -> Iterator[Block]:
    """Split a block in which NaN and infinity mark gaps into narrow ones that have none."""
    kind = np.intp if wide.nominal else float
    gappy: list[int] = []
    for start in range(0, len(wide.columns), width):
        part = slice(start, start + width)
        values = wide.values[:, part].astype(float, copy=False)
        with np.errstate(invalid="ignore"):
            complete = np.isfinite(column_means(values)).all()
        if complete:
            yield Block(
                wide.columns[part], values.astype(kind, copy=False), wide.rows, wide.nominal
            )
        else:
            gappy.extend(range(start, start + values.shape[1]))
    if not gappy:
        return
    values = wide.values.T[gappy].astype(float, copy=False)
    present = np.isfinite(values)
    counts = present.sum(axis=1)
    for count in np.unique(counts):
        for same in pieces(np.flatnonzero(counts == count), width):
            shape, mask = (len(same), count), present[same]
            kept = values[same][mask].reshape(shape).T.astype(kind, copy=False)
            rows = wide.rows[np.nonzero(mask)[1]].reshape(shape).T
            rows = rows[:, :1] if np.all(mask == mask[0]) else rows
            yield Block(wide.columns[np.take(gappy, same)], kept, rows, wide.nominal)


def pieces(items: Indices, size: int) -> Iterator[Indices]:
    """The items in runs of this size, or of one."""
    size = max(size, 1)
    return (items[start : start + size] for start in range(0, len(items), size))
