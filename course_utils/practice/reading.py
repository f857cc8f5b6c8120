"""From a text file or a workbook to a table."""

import csv
from collections.abc import Collection, Mapping, Sequence
from io import StringIO
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..core import check_choice, check_count, listing
from ..core.columns import as_label, matches, suggestion
from ..core.tables import refuse_whole_lines
from ..core.text import Notation, read_dates, read_numbers

WORKBOOKS = [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"]
GAPS = ["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"]
SEPARATORS = "\t;,|"
TOP_ROWS = 100  # show the separator and the header


def read_table(
    path: str | PathLike[str],
    *,
    decimal: str | None = None,
    thousands: str | None = None,
    units: Collection[str] = (),
    dayfirst: bool | None = None,
    na_values: Collection[Any] = (),
    keep_default_na: bool = True,
    nominal: Collection[str] = (),
    sep: str | None = None,
    encoding: str = "utf-8",
    sheet_name: str | int = 0,
    skiprows: int | Collection[int] = (),
    skipfooter: int = 0,
    names: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read a table from a text file or a workbook, with its numbers, dates and labels.

    `csv.Sniffer` finds the separator. The header is the first row that is more than half filled.
    Empty rows are dropped. What could be read in two ways raises an error that names the option.

    decimal, thousands  The marks in numbers: decimal=",", thousands="." for 1.074,5.
    units               Text to take off numbers, such as ["kg", "$"].
    dayfirst            Whether 01/02/2024 is the first of February.
    na_values           What means missing, besides an empty cell and, unless keep_default_na is
                        False, NA, N/A, n/a, #N/A, <NA>, NaN, nan and NULL.
    nominal             Columns to take as categories, just as they are written.
    skiprows            The number of rows above the header, or a list of rows, counted from 0.
    skipfooter          The number of filled rows below the table.
    names               The columns' names, if the file has no header.

    >>> from course_utils.locations import DATA
    >>> read_table(DATA / "penguins.csv").shape
    (344, 8)
    """
    path, notation = _existing(path), _notation(decimal, thousands, _several(units))
    if path.suffix.lower() in WORKBOOKS:
        notation = Notation(notation.decimal or ".", notation.thousands, notation.units)
        rows = _sheet_rows(path, sheet_name, notation.decimal)
    else:
        rows = _text_rows(path, sep, encoding)
    cells = _columns(rows, skiprows, check_count("skipfooter", skipfooter), names)
    if len(cells) == 1:
        refuse_whole_lines(pd.DataFrame(cells))
    gaps = {"", *map(as_label, _several(na_values)), *(GAPS if keep_default_na else [])}
    labels = {name for wanted in _several(nominal) for name in matches(wanted, cells)}
    table = {}
    for name, column in cells.items():
        text = np.array([None if cell in gaps else cell for cell in column], dtype=object)
        if name in labels:
            table[name] = pd.Categorical(text)
        else:
            table[name] = _typed(text, f"Column {name[:60]!r}", notation, dayfirst)
    return pd.DataFrame(table)


def _several(option: Any) -> list[Any]:
    if isinstance(option, Mapping):
        raise ValueError(f"Give a list, which holds for every column, in place of {option}.")
    return [option] if isinstance(option, str) or not np.iterable(option) else list(option)


def _existing(given: str | PathLike[str]) -> Path:
    path = Path(given).expanduser()
    if path.is_file():
        return path
    folder = path.absolute().parent
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {str(folder)!r}. Check the file's path.")
    files = sorted(file.name for file in folder.iterdir() if file.is_file())
    raise FileNotFoundError(
        f"There is no file {path.name!r} in {str(folder)!r}. {suggestion(path.name, files)}"
    )


def _notation(decimal: str | None, thousands: str | None, units: list[str]) -> Notation:
    if thousands is not None:
        check_choice("thousands", thousands, [mark for mark in ",. '" if mark != decimal])
        decimal = decimal or {".": ",", ",": "."}.get(thousands)
    if decimal is not None:
        check_choice("decimal", decimal, [".", ","])
    return Notation(decimal or "", thousands or "", units)


def _text_rows(path: Path, sep: str | None, encoding: str) -> list[list[str]]:
    try:
        text = normalize("NFC", path.read_text(encoding)).removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError(
            f"{path.name} is not text in {encoding} ({error}). Excel's CSV files often need "
            "encoding='cp1252', and its Unicode text encoding='utf-16'."
        ) from None
    if sep is None:
        sep = _separator(text)
    elif not isinstance(sep, str) or len(sep) != 1:
        raise ValueError(f"sep must be one character, such as ';' or ' ', not {sep!r}.")
    reader = csv.reader(StringIO(text), delimiter=sep, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend([*map(str.strip, row)] for row in reader)
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} of {path.name} has a stray quotation mark ({error}). Remove it."
        ) from None
    return rows


def _separator(text: str) -> str:
    """The sniffer wants nearly all lines to agree, so copies of a middle line outvote a title."""
    lines = [line for line in text[:200_000].split("\n", TOP_ROWS)[:TOP_ROWS] if line.strip()]
    lines += lines[len(lines) // 2 :][:1] * min(TOP_ROWS, 200_000 // max(map(len, ["-", *lines])))
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff("\n".join(lines), SEPARATORS).delimiter
    except csv.Error:  # a single column has none
        return ","


def _sheet_rows(path: Path, sheet: str | int, decimal: str) -> list[list[str]]:
    """The cells as text, in the notation of any numbers that were typed as text."""
    from python_calamine import CalamineError, CalamineWorkbook

    def text(cell: Any) -> str:
        return as_label(cell).replace(".", decimal) if type(cell) is float else str(cell).strip()

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = book.sheet_names
        found = sheets[sheet:][:1] if isinstance(sheet, int) else matches(sheet, sheets)
        if not found:
            raise ValueError(f"{path.name} has no sheet {sheet!r}. {suggestion(sheet, sheets)}")
        rows = book.get_sheet_by_name(found[0]).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise ValueError(
            f"{path.name} cannot be opened as a workbook ({error}). Save it again, without a "
            "password. If it is text, end its name in .csv."
        ) from None
    return [[text(cell) for cell in row] for row in rows]


def _columns(
    rows: list[list[str]], skip: Any, footer: int, names: Sequence[str] | None
) -> dict[str, Sequence[str]]:
    """The cells below each name."""
    skipped = set(skip) if np.iterable(skip) else range(check_count("skiprows", skip))
    body = [(k, row) for k, row in enumerate(rows) if any(row) and k not in skipped]
    if not (body := body[: max(len(body) - footer, 0)]):
        raise ValueError("No rows were found. Is the file empty, or the table on another sheet?")
    if names is None:
        filled = np.array([sum(map(bool, row)) for _, row in body[:TOP_ROWS]])
        header = filled > np.quantile(filled, 0.75, method="lower") / 2
        first = int(header.argmax()) if np.iterable(skip) else 0
        names, body = body[first][1], body[first + 1 :]
    for k, row in body:
        if any(row[len(names) :]):
            raise ValueError(
                f"Row {k + 1} has more fields than the {len(names)} names {listing(names, 3)}, "
                f"ending in {listing([*filter(None, row)][-1:])}. Look there for a stray "
                "separator. If those are not the columns' names, give skiprows, sep or names."
            )
    columns = zip_longest(map(str, names), *(row for _, row in body), fillvalue="")
    named = [(c[0] or f"Unnamed: {j}", c[1:]) for j, c in enumerate(columns) if any(c)]
    header = pd.Index([name for name, _ in named])
    if header.has_duplicates:
        raise ValueError(
            f"Several columns are called {listing(header[header.duplicated()].unique())}. Rename "
            "them in the file. If that row is not the header, give skiprows or names."
        )
    return dict(named)


def _typed(text: np.ndarray, label: str, notation: Notation, dayfirst: bool | None) -> Any:
    """Each distinct text is read once."""
    codes, distinct = pd.factorize(text)
    values, complete = distinct.tolist(), bool(np.all(codes >= 0))
    if not values:
        return np.full(len(text), np.nan)
    if all(value.lower() in ("true", "false") for value in values):
        truth = np.array([value.lower() == "true" for value in values])[codes]
        return truth if complete else np.where(codes < 0, np.nan, truth)
    if (dates := read_dates(values, label, dayfirst)) is not None:
        return dates.take(codes, fill_value=pd.NaT)
    if (numbers := read_numbers(values, label, notation)) is None:
        return text
    whole = complete and np.all((numbers == np.round(numbers)) & (np.abs(numbers) < 2**53))
    return np.append(numbers, np.nan)[codes].astype(int if whole else float)
