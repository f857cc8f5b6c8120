"""What one column holds: numbers, categories, or the traces of a misread file."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
_TIMES = {"datetime64", "datetime", "date", "timedelta64", "timedelta", "time", "period"}
_PLAIN_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_COMMA_NUMBER = r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?"
_DRESSED_NUMBER = r"[-+−(]?[$€£]?\s?[-+−]?\d[\d.,'’\s\u00a0\u202f]*\s?[%$€£]?\)?"
_MEASUREMENT = r"[-+]?\d+[.,]\d+\s?[^\W\d]{1,4}"  # 3.5 kg; whole numbers, as in 2nd, may be labels
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAYS = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    rf"\d\d?[-/. ](?:\d\d?|{_MONTH})[-/. ]\d\d(?:\d\d)?",
    rf"{_MONTH} \d\d?,? \d{{4}}",
]
_DATE = rf"(?:{'|'.join(_DAYS)})(?:[ T]\d\d?:\d\d.*)?|\d\d?:\d\d:\d\d"
_LINES_REMEDY = "holds whole lines of a file. Read it with read_csv(..., sep={!r})."
_DATE_REMEDY = (
    "holds dates or times. Turn them into numbers, such as days since the first one "
    "(read_csv(..., parse_dates=[...]) reads them), or drop the column."
)


def listing(names: Iterable[Any], most: int = 6) -> str:
    """Quote the first few names for an error message.

    >>> listing("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    quoted = [repr(str(name)[:60]) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def is_nominal(column: pd.Series) -> bool:
    """Whether a checked column holds categories. Numbers and booleans do not."""
    return column.dtype.kind not in "biuf"


def nominal_columns(table: pd.DataFrame) -> Mask:
    """`is_nominal` for every column of a table."""
    return np.array([dtype.kind not in "biuf" for dtype in table.dtypes.to_numpy()], dtype=bool)


def check_column(column: pd.Series, label: str) -> pd.Series:
    """Return the column as numbers or as categories; refuse what only looks like categories."""
    if not is_nominal(column):  # pandas cannot index by half precision
        return column.astype(float) if column.dtype == np.float16 else column
    if isinstance(column.dtype, pd.CategoricalDtype):
        return without_outer_spaces(column)
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind in _NUMBERS:
        return column.astype(object).where(column.notna(), float("nan")).astype(float)
    if kind == "complex":
        raise ValueError(f"{label} holds complex numbers. Use their real and imaginary parts.")
    cause = _DATE_REMEDY if kind in _TIMES else _misreading(column.dropna().astype(str))
    if cause:
        raise ValueError(f"{label} {cause}")
    return without_outer_spaces(column)


def without_outer_spaces(column: pd.Series) -> pd.Series:
    """The column with "male " written as "male". It is the same object if nothing changes."""
    levels = column.unique() if is_nominal(column) else []
    bare = {level: level.strip() if isinstance(level, str) else level for level in levels}
    if all(new == old for old, new in bare.items() if isinstance(old, str)):
        return column
    merged = column.astype(object).map(bare)
    return merged.astype("category") if column.dtype == "category" else merged


def as_numbers(column: pd.Series) -> Floats:
    """The column's numbers, or codes for its sorted categories; NaN where it is missing."""
    if not is_nominal(column):
        return column.to_numpy(dtype=float, na_value=np.nan)
    codes = pd.factorize(column, sort=True)[0]
    return np.where(codes < 0, np.nan, codes)


def refuse_lines_cut_at_commas(column: pd.Series) -> None:
    """When read_csv takes decimal commas for separators, most of each line lands in the index."""
    name = str(column.name)
    for mark in ";\t|":
        if mark in name and all(mark in "".join(map(str, np.ravel(k))) for k in column.index[:50]):
            raise ValueError(f"Column {name[:60]!r} {_LINES_REMEDY.format(mark)} Add decimal=','.")


def _misreading(text: pd.Series) -> str | None:
    """Say how a column of text was probably misread, if it was."""
    values = pd.Series(text.unique()[:2000], dtype=object).str.strip()
    if separator := _separator(str(text.name), values):
        return _LINES_REMEDY.format(separator)
    if values.str.fullmatch(_DATE).mean() > 0.5:
        return _DATE_REMEDY
    numeric = values.str.fullmatch(
        f"{_PLAIN_NUMBER}|{_COMMA_NUMBER}|{_DRESSED_NUMBER}|{_MEASUREMENT}"
    )
    if numeric.mean() <= 0.5:
        return None
    keep = "If the values are codes, say so with .astype('category')."
    dressed = values[numeric & ~values.str.fullmatch(_PLAIN_NUMBER)]
    if len(dressed) and dressed.str.fullmatch(_COMMA_NUMBER).all():
        return (
            f"holds numbers as text, such as {dressed.iloc[0]!r}. Read the file with "
            f"read_csv(..., decimal=',') or, if the mark groups digits, thousands=.... {keep}"
        )
    if len(dressed):
        return (
            f"holds numbers as text, such as {dressed.iloc[0]!r}. Remove the units and signs, "
            f"and give the digit separator to read_csv(..., thousands=...). {keep}"
        )
    if not numeric.all():
        return (
            f"mixes numbers with text: {listing(values[~numeric], 3)}. If that marks missing "
            "values, use read_csv(..., na_values=[...]); if it is a title, a header or a total, "
            f"use skiprows=... or skipfooter=.... {keep}"
        )
    return f"holds numbers as text, such as {values[0]!r}. Convert it with pd.to_numeric. {keep}"


def _separator(name: str, values: pd.Series) -> str | None:
    """The mark that stands between the fields, if the column's name is a whole header line."""
    for mark in ";\t|,":
        if mark in name and values.str.contains(mark, regex=False).all():
            return mark
    spaces = len(name.split()) - 1
    if spaces < 1 or not values.str.contains(".", regex=False).any():
        return None
    line = rf"{_PLAIN_NUMBER}(?: +{_PLAIN_NUMBER}){{{spaces}}}"
    return " " if values.str.fullmatch(line).all() else None
