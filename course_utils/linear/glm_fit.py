"""One fitted generalised linear model."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import check_new_rows, check_offset
from .families import FAMILIES
from .glm import GLM
from .path import Fit


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GLMFit(Fit):
    """The model eta = intercept + X @ coef + offset, whose `family` turns eta into the mean of y.

    In the multinomial family `coef` has a column, and `intercept` an entry, for each of the
    `classes`. Only the differences between classes have a meaning.
    """

    coef: Any = field(kw_only=False)
    intercept: Any = field(kw_only=False)
    family: str
    classes: pd.Index | None
    has_offset: bool

    @classmethod
    def of(cls, method: str, model: GLM, b: Floats, *about: Any, **more: Any) -> Self:
        """The fit with the solver's coefficients b. `about` is its df, lam and l2_ratio."""
        (coef, intercept), names = model.in_original_units(b), model.problem.names
        both: tuple[Any, Any] = pd.Series(coef[0], names, name="coef"), float(intercept[0])
        if len(b) > 1:
            both = pd.DataFrame(coef.T, names, model.classes), pd.Series(intercept, model.classes)
        more |= {"family": model.family.name, "has_offset": model.given_offset is not None}
        return cls(method, *both, model.deviance(b), *about, classes=model.classes, **more)

    @property
    def selected(self) -> list[str]:
        """The names of the columns that have a coefficient other than zero."""
        return self.coef.index[(pd.DataFrame(self.coef) != 0).any(axis=1)].tolist()

    @property
    def odds_ratios(self) -> Any:
        """What one more unit of each column multiplies the odds by, against the first class."""
        if self.classes is None:
            raise ValueError(f"Odds ratios are for classes, and this fit is {self.family}.")
        if self.family == "binomial":
            return np.exp(self.coef).rename("odds_ratio")
        return np.exp(self.coef.sub(self.coef.iloc[:, 0], axis=0))

    @property
    def rate_ratios(self) -> pd.Series:
        """What one more unit of each column multiplies the expected count by."""
        if self.family != "poisson":
            raise ValueError(f"Rate ratios are for counts, and this fit is {self.family}.")
        return np.exp(self.coef).rename("rate_ratio")

    def linear_predictor(self, X: Data, offset: Data = None) -> Floats:
        """eta for each row; in the multinomial family, a column for each class."""
        return _by_row(self._eta(X, offset))

    def predict(self, X: Data, offset: Data = None) -> Floats:
        """The mean of y, in the same shape. For two classes, the probability of the second."""
        return _by_row(FAMILIES[self.family].mean(self._eta(X, offset)))

    def predict_class(self, X: Data, offset: Data = None) -> np.ndarray:
        """The most probable class of each row."""
        if self.classes is None:
            raise ValueError(f"A {self.family} fit has no classes. Use .predict(X).")
        return np.asarray(self.classes)[most_probable(self._eta(X, offset))]

    def to_frame(self) -> pd.DataFrame:
        """The intercept and the coefficients."""
        if self.family != "multinomial":
            return super().to_frame()
        return pd.concat([self.intercept.to_frame("intercept").T, self.coef])

    def _eta(self, X: Data, offset: Data) -> Floats:
        coef, intercept = np.atleast_2d(self.coef.to_numpy().T), np.atleast_1d(self.intercept)
        names = self.coef.index
        return linear_predictor(X, names, coef, intercept, offset, self.has_offset, self.classes)

    def _heading(self) -> str:
        heading = f"{self.family} {super()._heading()}"
        if self.family == "binomial" and self.classes is not None:
            heading += f"; log odds of {self.classes[1]} against {self.classes[0]}"
        return heading if self.family == "gaussian" else heading.replace("RSS", "deviance", 1)


def linear_predictor(
    X: Data, names: Any, coef: Floats, intercept: Floats, offset: Data, needed: bool, classes: Any
) -> Floats:
    """eta for new rows, which lie along the last axis."""
    eta = np.tensordot(coef, check_new_rows(X, names).T, 1) + intercept[..., None]
    if offset is None and needed:
        raise ValueError(
            "This model was fitted with an offset, so give that of the new rows too, as in "
            "predict(X, offset=np.log(exposure)). offset=0 predicts for one unit of exposure."
        )
    return eta if offset is None else eta + check_offset(offset, X, eta.shape[-2], classes)


def most_probable(eta: Floats) -> np.ndarray:
    """The number of the most probable class in each row."""
    return eta.argmax(axis=-2) if eta.shape[-2] > 1 else (eta[..., 0, :] > 0).astype(int)


def _by_row(values: Floats) -> Floats:
    return values.T if len(values) > 1 else values[0]
