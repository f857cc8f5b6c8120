"""Finding the columns that name the rows instead of describing them."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..core import is_nominal, listing
from .preparation import MOST_LEVELS

FEWEST_ROWS = 10  # with fewer, any column may have a value for each row
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ID_WORDS = {"id", "ids", "uuid", "guid", "identifier"}
_SUGGESTIVE = re.compile(
    r"(id|key|code|no|nr|num|number|index|#)\W*$|^Unnamed: 0"
    r"|^(patient|subject|participant|person|customer|client|user|account|case|sample|record)$",
    re.IGNORECASE,
)


def without_identifiers(
    table: pd.DataFrame, keep: Collection[str] = ()
) -> tuple[pd.DataFrame, list[str]]:
    """The table less its plain identifiers, with notes on them and on the doubtful columns.

    The columns in `keep` stay, and get no note.

    >>> table = pd.DataFrame({"row": range(12), "age": [30, 40, 50] * 4})
    >>> list(without_identifiers(table)[0])
    ['age']
    """
    keep = known_columns("keep", keep, table)
    suspects = {n: table[n].dropna() for n in table.columns[_suspects(table)] if n not in keep}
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
    for name, values in suspects.items():
        if name not in reasons and (doubt := _doubt(values)):
            doubts.setdefault(doubt, []).append(name)
    notes += [
        f"Using {listing(names)} ({doubt}). Drop any that is an identifier."
        for doubt, names in doubts.items()
    ]
    return table.drop(columns=list(reasons)), notes


def known_columns(option: str, names: Collection[str], table: pd.DataFrame) -> list[str]:
    """An option that lists columns, checked against the table."""
    names = [names] if isinstance(names, str) else [str(name) for name in names]
    if unknown := [name for name in names if name not in table]:
        raise ValueError(
            f"{option} names {listing(unknown)}, but the columns are {listing(table.columns, 12)}."
        )
    return names


def _suspects(table: pd.DataFrame) -> Mask:
    """All columns but those of fractions in no order, which can only be measurements."""
    suspect = np.array([dtype.kind != "f" for dtype in table.dtypes])
    values = table.loc[:, ~suspect].to_numpy(dtype=float, na_value=np.nan)
    whole = np.all((values == np.round(values)) | np.isnan(values), axis=0)
    rises, falls = np.any(values[1:] > values[:-1], 0), np.any(values[1:] < values[:-1], 0)
    suspect[~suspect] = whole | ~(rises & falls)
    return suspect


def _reason(values: pd.Series) -> str | None:
    """Why the column is taken for an identifier, if it is."""
    name, distinct = str(values.name), values.nunique()
    if distinct > 2 and _ID_WORDS.intersection(map(str.lower, _WORDS.findall(name))):
        shared = "; rows that share a value belong in one fold" if distinct < len(values) else ""
        return f"its name says so{shared}"
    if is_nominal(values):
        many = len(values) >= FEWEST_ROWS and distinct > len(values) / 2
        return f"it has {distinct} different labels in {len(values)} rows" if many else None
    if not _all_differ(values) or np.any(values != values.round()):
        return None
    if _SUGGESTIVE.search(name):
        return "its name suggests it, and its values hardly ever repeat"
    dense = np.ptp(values.to_numpy(dtype=float)) < 1.2 * distinct
    return "it numbers the rows" if dense or _in_order(values) else None


def _doubt(values: pd.Series) -> str | None:
    """Why the column might be an identifier, though it may well be a real input."""
    distinct = values.nunique()
    if distinct > 2 and _SUGGESTIVE.search(str(values.name)):
        return "named like a code"
    if is_nominal(values):
        many = distinct > MOST_LEVELS
        return f"over {MOST_LEVELS} levels, of which the rarest are merged" if many else None
    if distinct < FEWEST_ROWS:
        return None
    if _in_order(values):
        return "sorted like the rows"
    if _all_differ(values):
        return "whole numbers that hardly ever repeat"
    long_and_alike = values.min() >= max(10_000, values.max() / 10)
    return "long whole numbers" if long_and_alike else None


def _all_differ(values: pd.Series) -> bool:
    """Allowing for a few rows that were entered twice."""
    return len(values) >= FEWEST_ROWS and values.nunique() >= 0.95 * len(values)


def _in_order(values: pd.Series) -> bool:
    return values.is_monotonic_increasing or values.is_monotonic_decreasing
