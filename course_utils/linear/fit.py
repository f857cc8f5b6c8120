"""One fitted linear model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import check_new_rows


def number(value: float) -> str:
    """A number with four significant digits, as the tables print it."""
    return f"{value + 0.0:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value + 0.0:.4g}"


def _layout(table: pd.DataFrame) -> dict[str, Any]:
    """If one number needs an exponent, all large ones get one, so that they can be compared."""
    sizes = np.abs(table.select_dtypes("float").to_numpy())
    huge = np.any((sizes >= 1e9) & np.isfinite(sizes))
    write = (lambda value: f"{value + 0.0:.4g}") if huge else number
    return {"float_format": write, "max_rows": 24, "max_cols": 14}


class PrintsAsTable:
    """A result that prints as a heading and a table, in a terminal and in a notebook."""

    def _heading(self) -> str:
        raise NotImplementedError

    def to_frame(self) -> pd.DataFrame:
        """The result as a table."""
        raise NotImplementedError

    def __repr__(self) -> str:
        table = self.to_frame()
        return f"{self._heading()}\n{table.to_string(**_layout(table))}"

    def _repr_html_(self) -> str:
        from html import escape

        table = self.to_frame()
        return f"<p><b>{escape(self._heading())}</b></p>{table.to_html(border=0, **_layout(table))}"


@dataclass(frozen=True, eq=False, repr=False)
class Fit(PrintsAsTable):
    """The model y = intercept + X @ coef, in the units of the X that it was fitted to.

    `df` is its degrees of freedom without the intercept, and `lam` its penalty if it has one.
    """

    method: str
    coef: pd.Series
    intercept: float
    rss: float
    df: float
    lam: float | None = None

    @property
    def selected(self) -> list[str]:
        """The names of the variables whose coefficient is not zero."""
        return self.coef.index[self.coef != 0].tolist()

    def predict(self, X: Data) -> Floats:
        """A prediction for each row. The columns of a DataFrame are matched by name."""
        return self.intercept + check_new_rows(X, self.coef.index) @ self.coef.to_numpy()

    def to_frame(self) -> pd.DataFrame:
        """The intercept and the coefficients."""
        values = np.r_[self.intercept, self.coef]
        return pd.DataFrame({"coef": values}, index=["intercept", *self.coef.index])

    def _heading(self) -> str:
        penalty = "" if self.lam is None else f"lam = {number(self.lam)}, "
        return f"{self.method}: {penalty}df = {number(self.df)}, RSS = {number(self.rss)}"
