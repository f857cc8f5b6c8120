"""The data sets of the course. Their sources and terms are in data/SOURCES.md."""

import numpy as np
import pandas as pd

from ..core import check_choice
from ..locations import DATA


def load_prostate(rows: str = "train", *, units: str = "book") -> tuple[pd.DataFrame, pd.Series]:
    """Eight clinical measures and log PSA: ESL's "train" (67), "test" (30) or "all" rows.

    With units="book" each column has mean 0 and variance 1 over all 97 men, as in ESL's tables.
    With units="raw" the columns are as measured. Predictions by least squares, and by any fit
    with standardize=True, are the same in both.

    >>> X, y = load_prostate("test")
    >>> X.shape
    (30, 8)
    """
    check_choice("rows", rows, ["train", "test", "all"])
    check_choice("units", units, ["book", "raw"])
    X, y = _read("prostate", "lpsa")
    train = X.pop("train") == 1
    if units == "book":
        X = (X - X.mean()) / X.std()
    keep = {"train": train, "test": ~train, "all": slice(None)}[rows]
    return X[keep], y[keep]


def load_diabetes() -> tuple[pd.DataFrame, pd.Series]:
    """Ten measures of 442 patients in raw units, and the progress of the disease a year later."""
    return _read("diabetes", "y")


def load_gasoline() -> tuple[pd.DataFrame, pd.Series]:
    """Near-infrared spectra of 60 samples at 401 wavelengths, and their octane numbers."""
    return _read("gasoline", "octane")


def load_iris() -> tuple[pd.DataFrame, pd.Series]:
    """Four measurements of 150 flowers (Fisher's values), and their species."""
    return _read("iris", "species")


def load_penguins() -> tuple[pd.DataFrame, pd.Series]:
    """Nominal and numeric columns of 344 penguins, some values missing, and their species."""
    return _read("penguins", "species")


def load_tumours(rows: str = "train") -> tuple[pd.DataFrame, pd.Series]:
    """Thirty measures of cell nuclei, and whether the breast tumour is "benign" or "malignant".

    Of "all" 569 rows, every second is a "train" row (285) and the others are "test" rows (284).
    """
    from sklearn.datasets import load_breast_cancer

    check_choice("rows", rows, ["train", "test", "all"])
    data = load_breast_cancer()
    X = pd.DataFrame(data.data, columns=np.char.replace(data.feature_names, " ", "_").tolist())
    y = pd.Series(data.target_names[data.target].tolist(), name="diagnosis")
    keep = {"train": X.index % 2 == 0, "test": X.index % 2 == 1, "all": slice(None)}[rows]
    return X[keep], y[keep]


def load_ships() -> tuple[pd.DataFrame, pd.Series]:
    """Type, years built and sailed, and months of service of 34 groups of ships; their damages."""
    return _read("ships", "incidents")


def load_streptomycin() -> pd.DataFrame:
    """Counts of 107 patients by outcome (rows, best first) and treatment (columns)."""
    return pd.read_csv(DATA / "streptomycin.csv", index_col="outcome")


def _read(name: str, target: str) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.read_csv(DATA / f"{name}.csv")
    return table.drop(columns=target), table[target]
