"""Naming the read_csv option that a misread file needs. Nothing here reads or repairs a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches

import numpy as np
import pandas as pd

from ..core import listing

TOP_ROWS = 30


@contextmanager
def reading_advice() -> Iterator[None]:
    """Around a call of `pd.read_csv`, add the likely cause and the remedy to its errors."""
    try:
        yield
    except pd.errors.ParserError as error:
        raise ValueError(
            f"The lines of the file have different numbers of fields ({str(error).strip()}). "
            "If a title or notes stand above the header, give skiprows=(their number of lines). "
            "If the fields are separated by semicolons, give sep=';', and decimal=',' for "
            "decimal commas. Otherwise look at that line for a stray comma or quotation mark."
        ) from None
    except UnicodeError as error:
        raise ValueError(
            f"The file is not text in the encoding that was tried ({error}). Excel's CSV files "
            "often need encoding='cp1252' and its Unicode text encoding='utf-16', sep='\\t'. "
            "A workbook must first be saved as CSV."
        ) from None


def refuse_misread(table: pd.DataFrame, target: str) -> None:
    """Stop if the target is not among the columns, or the columns or the last row are amiss."""
    if target not in table:
        raise ValueError(f"The table has no column {target!r}. {_why_absent(table, target)}")
    unnamed_labels = table.index.name is None and not table.index.equals(pd.RangeIndex(len(table)))
    if unnamed_labels and table.iloc[:, -1].isna().all():
        raise ValueError(
            f"The last column, {table.columns[-1]!r}, is empty and the first field has become the "
            "index: each line probably ends in a separator, which shifts every name by one. "
            "Use read_csv(..., index_col=False), or drop that column if it is truly empty."
        )
    if totals := _summed_in_last_row(table):
        raise ValueError(
            f"The last row holds the totals of {listing(totals)}, so it is not a case. "
            "Use read_csv(..., skipfooter=1, engine='python')."
        )


def _why_absent(table: pd.DataFrame, target: str) -> str:
    for name in table.columns:
        for mark in ";\t|,":
            if target in [field.strip(" \"'") for field in name.split(mark)] and mark in name:
                commas = ", and decimal=',' if the numbers have decimal commas" * (mark != ",")
                return f"The header was read as one name. Use read_csv(..., sep={mark!r}){commas}."
    if (row := _header_row(table, target)) is not None:
        return (
            "That name stands in a row of the data, so a title lies above the header. "
            f"Use read_csv(..., header={row + 1}), or skiprows=(the number of lines above it)."
        )
    by_spelling = {name.strip().lower(): name for name in table.columns}
    if close := get_close_matches(target.lower(), by_spelling, n=1, cutoff=0.75):
        name = by_spelling[close[0]]
        padded = " Use read_csv(..., skipinitialspace=True)." if name.startswith(" ") else ""
        return f"Did you mean {name!r}? Capitals and spaces count.{padded}"
    return (
        f"Its columns are {listing(table.columns, 12)}. If these are data, the file has no header: "
        "use read_csv(..., names=[...]). If they have run together, give sep=...."
    )


def _header_row(table: pd.DataFrame, target: str) -> int | None:
    top = table.head(TOP_ROWS)
    for row, (label, values) in enumerate(zip(top.index, top.to_numpy(), strict=True)):
        line = ",".join(map(str, [*np.ravel(label), *values]))
        fields = line.translate(str.maketrans(";\t|", ",,,")).split(",")
        if target in [field.strip(" \"'") for field in fields]:
            return row
    return None


def _summed_in_last_row(table: pd.DataFrame) -> list[str]:
    numbers = table.select_dtypes("number").dropna(how="all")
    if len(numbers) < 6:
        return []
    values = numbers.to_numpy(dtype=float, na_value=np.nan)
    values = np.where(np.isfinite(values), values, 0)
    above, last = values[:-1], values[-1]
    summed = np.isclose(above.sum(axis=0), last, rtol=1e-3, atol=0)
    summed &= np.abs(last) > 3 * np.abs(above).max(axis=0)
    return numbers.columns[summed].tolist()
