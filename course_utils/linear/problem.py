"""A regression problem with the intercept and the units taken out: where every solver starts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import EPSILON, Data, Floats
from ..core import check_regression
from .svd import SVD, thin_svd


def centre(X: Floats) -> tuple[Floats, Floats, Floats]:
    """The centred columns, their means and their standard deviations (divisor n).

    A column that varies only in its last bits is constant, and becomes exactly 0.
    """
    weights = np.full(len(X), 1 / len(X))
    centred = X - X[0]  # exact for a large common offset, unlike subtracting the mean
    shift = weights @ centred
    centred -= shift
    mean = X[0] + shift
    sd = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    constant = sd <= EPSILON * np.abs(mean)
    centred[:, constant], sd[constant] = 0, 0
    return centred, mean, sd


def column_scales(sd: Floats, standardize: bool) -> Floats:
    """What to divide each centred column by."""
    return np.where(sd > 0, sd, 1.0) if standardize else np.ones(len(sd))


@dataclass(frozen=True, eq=False)
class Problem:
    """Z = (X - x_mean) / scale and the centred y. Solvers find coefficients beta for Z."""

    Z: Floats
    y: Floats
    names: list[str]
    x_mean: Floats
    x_sd: Floats
    scale: Floats
    y_mean: float

    @classmethod
    def prepare(cls, X: Data, y: Data, *, standardize: bool = True) -> Self:
        """Check the input, centre it and, if asked, give every column variance 1 (divisor n)."""
        X, y, names = check_regression(X, y)
        Z, x_mean, x_sd = centre(X)
        scale = column_scales(x_sd, standardize)
        Z /= scale
        response, y_mean, _ = centre(y[:, None])
        return cls(Z, response[:, 0], names, x_mean, x_sd, scale, float(y_mean[0]))

    @property
    def n(self) -> int:
        """The number of rows."""
        return self.Z.shape[0]

    @property
    def p(self) -> int:
        """The number of columns."""
        return self.Z.shape[1]

    @cached_property
    def svd(self) -> SVD:
        """Z = U diag(d) V', without the directions in which Z does not vary."""
        return thin_svd(self.Z, offset=self.x_mean / self.scale)

    @cached_property
    def gram(self) -> Floats:
        """Z'Z."""
        return self.Z.T @ self.Z

    @cached_property
    def inner(self) -> Floats:
        """Z'y."""
        return self.y @ self.Z

    def in_original_units(self, beta: Floats) -> tuple[Floats, Floats]:
        """The coefficients and the intercept for X, of one beta or of each row of beta."""
        coef = beta / self.scale
        return coef, self.y_mean - coef @ self.x_mean

    def rss(self, beta: Floats) -> Floats:
        """The residual sum of squares of one beta or of each row of beta."""
        return np.sum((self.y - beta @ self.Z.T) ** 2, axis=-1)
