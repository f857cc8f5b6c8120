"""The signs that a table, however it was read, is not what its file holds."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from ..core import listing
from ..core.tables import refuse_whole_lines


@contextmanager
def reading_advice() -> Iterator[None]:
    """Around a call of `pd.read_csv`, add the remedy to its errors. `read_table` needs none."""
    try:
        yield
    except (pd.errors.ParserError, UnicodeError) as error:
        raise ValueError(
            f"pandas could not read the file ({str(error).strip()}). Use cu.read_table in place of "
            "pd.read_csv: it finds the separator and the header, and opens workbooks. Or give "
            "sep=';', skiprows or encoding."
        ) from None


def refuse_misread(table: pd.DataFrame) -> None:
    """Stop if the columns have run together or shifted, or if the last row is not a case."""
    if table.shape[1] == 1:
        refuse_whole_lines(table)
    unnamed_labels = table.index.name is None and not table.index.equals(pd.RangeIndex(len(table)))
    if unnamed_labels and table.iloc[:, -1].isna().all():
        raise ValueError(
            f"The last column, {table.columns[-1]!r}, is empty and the first field has become the "
            "index: each line probably ends in a separator, which shifts every name by one. Use "
            "cu.read_table, or index_col=False. If that column is truly empty, drop it."
        )
    if totals := _summed_in_last_row(table):
        raise ValueError(
            f"The last row holds the totals of {listing(totals)}, so it is not a case. "
            "Read the file with skipfooter=1."
        )


def _summed_in_last_row(table: pd.DataFrame) -> list[str]:
    """Only a column of varied values is evidence: small counts can add up by chance."""
    numbers = table.select_dtypes("number").dropna(how="all")
    if len(numbers) < 6:
        return []
    values = numbers.to_numpy(dtype=float, na_value=np.nan)
    values = np.where(np.isfinite(values), values, 0)
    above, last = values[:-1], values[-1]
    summed = np.isclose(above.sum(axis=0), last, rtol=1e-3, atol=0)
    summed &= np.abs(last) > 3 * np.abs(above).max(axis=0)
    return [name for name in numbers.columns[summed] if numbers[name].nunique() > 5]
