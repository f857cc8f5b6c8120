"""The first look at a user's table: what will be used, what will not, and what seems wrong."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core import PrintsAsTable, as_table, as_target, is_nominal, listing, nominal_columns, number
from ..core.tables import in_pandas
from .identifiers import known_columns, without_identifiers
from .misreading import refuse_misread
from .preparation import Preparation
from .targets import check_target

PLACEHOLDERS = [-99, -999, -9999, 999, 9999, 99999]
BLANKS = ["", "-", "--", "?", ".", "missing", "unknown"]


@dataclass(frozen=True, eq=False, repr=False)
class CheckedTable(PrintsAsTable):
    """Inputs `X` and target `y`, which `kind` says holds "classes" or "numbers"."""

    X: pd.DataFrame
    y: pd.Series
    kind: str
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """A row for the target and each input: its kind, its gaps and its values."""
        columns = [self.y, *(column for _, column in self.X.items())]
        kinds = ["nominal" if is_nominal(column) else "numeric" for column in columns]
        kinds[0] = f"target: {self.kind}"
        missing = [self.y.isna().sum(), *self.X.isna().sum()]
        about = {"kind": kinds, "missing": missing, "values": list(map(_values, columns))}
        return pd.DataFrame(about, index=[column.name for column in columns])

    def _heading(self) -> str:
        return f"{len(self.X)} rows and {self.X.shape[1]} inputs, to predict {self.y.name}"


def check_table(
    table: pd.DataFrame,
    y: str,
    *,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    nominal: Collection[str] = (),
    target: str = "auto",
) -> CheckedTable:
    """Split a freshly read table into inputs and the target column `y`, and report on both.

    A misread file raises an error that names the read_csv option. Rows without a target, constant
    columns and identifiers are left out, each with a note. `drop` lists further columns to leave
    out, `keep` those that only look like identifiers, and `nominal` those whose numbers are codes.
    target="classes" or "numbers" overrules the rule of `rank_features` for reading y.

    >>> from course_utils.locations import DATA
    >>> checked = check_table(pd.read_csv(DATA / "penguins.csv"), "body_mass_g")
    >>> checked.kind, checked.notes
    ('numbers', ['Left out the rows in which body_mass_g is missing: 2 of 344.'])
    """
    table = in_pandas(table)
    if not isinstance(table, pd.DataFrame) or not isinstance(y, str):
        raise ValueError("Give a DataFrame and the name of its target column, in quotes.")
    table = table.set_axis(table.columns.map(str), axis=1).copy()  # joins the columns' storage
    refuse_misread(table, y)
    table = table.astype(dict.fromkeys(known_columns("nominal", nominal, table), "category"))
    X = table.drop(columns=[y, *known_columns("drop", drop, table)])
    known, notes = table[y].notna().to_numpy(), []
    if not known.all():
        notes.append(
            f"Left out the rows in which {y} is missing: {np.sum(~known)} of {len(known)}."
        )
    if not known.any():
        raise ValueError(f"The table has no row in which {y!r} is known.")
    if X.shape[1] == 0:
        raise ValueError(f"No column is left to predict {y!r} from.")
    X, response = (
        as_table(X[known]),
        as_target(table[y][known], X[known], target, labels=("X", repr(y))),
    )
    read, about_target = check_target(response, target)
    doubts = _repeated_rows(pd.concat([X, response], axis=1))
    X, about_identifiers = without_identifiers(X, keep)
    X, about_constants = _without_constants(X)
    doubts += _placeholders(pd.concat([X, response], axis=1)) + _spellings(X) + leaks(X, response)
    notes += about_target + about_identifiers + about_constants + doubts
    Preparation().fit(X)  # refuses what no later step could use
    return CheckedTable(X, response, "numbers" if read.classes is None else "classes", notes)


def _values(column: pd.Series) -> str:
    if not is_nominal(column):
        return f"{number(column.min())} to {number(column.max())}"
    return listing(column.value_counts(sort=False).index, 3)


def _without_constants(X: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Being missing counts as a level of a nominal column, but not as a number."""
    levels = X.nunique() + (X.isna().any() & nominal_columns(X))
    constant = X.columns[levels < 2]
    if len(constant) == X.shape[1]:
        raise ValueError(f"No input varies: {listing(constant)} are empty or constant.")
    notes = [f"Left out {listing(constant)}: empty or constant."] if len(constant) else []
    return X.drop(columns=constant), notes


def _repeated_rows(table: pd.DataFrame) -> list[str]:
    count = pd.util.hash_pandas_object(table, index=False).duplicated().sum()
    advice = "If they were entered twice, drop them: a copy in another fold flatters the error."
    return [f"Rows that repeat an earlier row: {count}. {advice}"] if count else []


def _placeholders(table: pd.DataFrame) -> list[str]:
    """Notes on values that probably stand for "missing"."""
    numbers, text = table.select_dtypes("number"), table.select_dtypes(exclude=["number", "bool"])
    extreme = numbers.min().isin(PLACEHOLDERS) | numbers.max().isin(PLACEHOLDERS)
    found = {name: numbers[name].isin(PLACEHOLDERS) for name in numbers.columns[extreme]}
    found |= {name: text[name].astype(str).str.strip().str.lower().isin(BLANKS) for name in text}
    return [
        f"{name!r} holds {listing(table[name][rows.to_numpy()].unique())}. If that means "
        "missing, use read_csv(..., na_values=[...])."
        for name, rows in found.items()
        if rows.any()
    ]


def _spellings(X: pd.DataFrame) -> list[str]:
    notes = []
    for name, column in X.select_dtypes(exclude=["number", "bool"]).items():
        levels = pd.Index(column.dropna().astype(str).unique())
        plain = levels.str.normalize("NFKC").str.lower().str.rstrip(".")
        if (alike := plain.duplicated(keep=False)).any():
            notes.append(
                f"In {name!r}, {listing(levels[alike])} count as different levels. "
                "If they mean the same, recode them to one spelling."
            )
    return notes


def leaks(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """A note on inputs that are the target under another name or in other units."""
    codes = pd.factorize(y)[0]
    few = X.columns[X.nunique() == y.nunique()] if y.nunique() <= len(y) / 2 else []
    copies = [name for name in few if np.array_equal(pd.factorize(X[name])[0], codes)]
    if not is_nominal(y):
        numbers = X.select_dtypes("number").astype(float).reset_index(drop=True)
        with np.errstate(all="ignore"):
            r = numbers.corrwith(pd.Series(y.to_numpy(dtype=float)))
        copies += [name for name in r.index[r.abs() > 0.999] if name not in copies]
    advice = "Drop what would not be known at the time of a prediction."
    return [f"The target is all but a copy of {listing(copies)}. {advice}"] if copies else []
