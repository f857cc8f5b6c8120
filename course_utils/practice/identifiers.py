"""Finding the columns that name the rows instead of describing them."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..core import is_nominal, listing
from ..core.columns import is_date, matches, suggestion

FEWEST_VALUES = 8  # fewer show no pattern
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ROW_NUMBER = re.compile(r"(unnamed: 0|row ?_?(names?|number)?|index|obs|case|no|nr|#)\.?", re.I)
_SUBJECTS = {"subject", "patient", "participant", "person", "customer", "user"}
_GROUPS = "give it as row_groups, so that its rows stay in one fold"


def without_identifiers(
    table: pd.DataFrame, keep: Collection[str] = (), advise: bool = True
) -> tuple[pd.DataFrame, list[str]]:
    """The table less the columns that cannot be inputs, with notes. Those in `keep` stay.

    With `advise`, the notes also say if the rows may not be independent, unless `check_table` has.

    >>> table = pd.DataFrame({"row": range(12), "year": range(1950, 1962), "uric_acid": range(12)})
    >>> list(without_identifiers(table)[0])
    ['year', 'uric_acid']
    """
    keep = known_columns("keep", keep, table)
    suspects = {n: table[n].dropna() for n in _without_fractions(table) if n not in keep}
    reasons = {name: why for name, values in suspects.items() if (why := _reason(values))}
    if len(reasons) == table.shape[1]:
        raise ValueError(
            f"Every column looks like an identifier: {listing(reasons)}. "
            "Name those that are real inputs in keep=[...]."
        )
    notes = [
        f"Left out {name!r}, which looks like an identifier: {why}. To use it, list it in keep."
        for name, why in reasons.items()
    ]
    doubts: dict[str, list[str]] = {}
    if advise and not table.attrs.get("checked"):
        for name, values in suspects.items():
            if name not in reasons and (doubt := _doubt(values)):
                doubts.setdefault(doubt, []).append(name)
    notes += [f"{listing(names)}: {doubt}." for doubt, names in doubts.items()]
    return table.drop(columns=list(reasons)), notes


def known_columns(option: str, names: Collection[str], table: pd.DataFrame) -> list[str]:
    """The columns that an option lists, whatever their case and outer spaces."""
    found = []
    for name in [names] if isinstance(names, str) else names:
        close = matches(name, table.columns)
        if len(close) > 1:
            raise ValueError(f"{option} names {name!r}, which could be any of {listing(close)}.")
        if not close:
            advice = suggestion(name, table.columns)
            raise ValueError(f"{option} names {name!r}, but the table has no such column. {advice}")
        found += close
    return found


def _without_fractions(table: pd.DataFrame) -> pd.Index:
    """Fractions can only be measurements."""
    suspect = np.array([dtype.kind != "f" for dtype in table.dtypes])
    values = table.loc[:, ~suspect].to_numpy(dtype=float, na_value=np.nan)
    suspect[~suspect] = np.all((values == np.round(values)) | np.isnan(values), axis=0)
    return table.columns[suspect]


def _reason(values: pd.Series) -> str | None:
    """Why the column cannot be an input. Numbers alone never show that: a year counts up too."""
    distinct = values.nunique()
    if distinct < FEWEST_VALUES or is_date(values):
        return None
    unique = distinct > 0.9 * len(values)  # a few rows may have been entered twice
    if is_nominal(values) and unique:
        return f"it has {distinct} different labels in {len(values)} rows"
    if _words(values) & {"id", "uuid", "guid", "identifier"} and values.dtype != "category":
        return "its name says so" + ("" if unique else f". It repeats: {_GROUPS}")
    return "it numbers the rows" if unique and _ROW_NUMBER.fullmatch(str(values.name)) else None


def _doubt(values: pd.Series) -> str | None:
    """What the column suggests about the rows, though it may well be a real input."""
    distinct, in_time = values.nunique(), "to predict later rows, use folds in time order"
    if is_date(values):
        return f"dates, used as a trend and, if they span enough, month and weekday; {in_time}"
    if distinct < FEWEST_VALUES:
        return None
    if distinct == len(values):
        steps = np.diff(np.sort(values.to_numpy(dtype=float)))
        counts = np.all(steps == 1) or values.is_monotonic_increasing
        return f"counts up. Drop it if it is an identifier. If it is time, {in_time}" * int(counts)
    sizes = values.value_counts()
    alike = sizes.median() > 1 and np.mean(sizes == sizes.median()) > 0.5
    in_blocks = np.count_nonzero(np.diff(pd.factorize(values)[0])) == distinct - 1
    if _words(values) & _SUBJECTS or alike and (in_blocks or is_nominal(values)):
        return f"repeats like a subject or a site. To predict for new ones, {_GROUPS}"
    return None


def _words(column: pd.Series) -> set[str]:
    return {word.lower() for word in _WORDS.findall(str(column.name))}
