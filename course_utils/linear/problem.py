"""A regression problem with the intercept and the units taken out: where every solver starts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dpocon, dpotrf

from ..arrays import EPSILON, Data, Floats, Indices
from ..core import check_regression, check_weights
from .svd import SVD, thin_svd


def centre(X: Floats, weights: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """The centred columns, their means and their standard deviations (divisor n).

    A column that varies only in its last bits is constant, and becomes exactly 0. So does a row
    of weight 0.
    """
    shares = np.full(len(X), 1 / len(X)) if weights is None else weights / weights.sum()
    origin = X[0 if weights is None else weights.argmax()]
    centred = X - origin  # exact for a large common offset, unlike subtracting the mean
    shift = shares @ centred
    centred -= shift
    mean = origin + shift
    if weights is None:
        sd = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    else:
        centred[weights == 0] = 0
        sd = np.sqrt(shares @ centred**2)
    constant = sd <= EPSILON * np.abs(mean)
    centred[:, constant], sd[constant] = 0, 0
    return centred, mean, sd


def column_scales(sd: Floats, standardize: bool) -> Floats:
    """What to divide each centred column by."""
    return np.where(sd > 0, sd, 1.0) if standardize else np.ones(len(sd))


@dataclass(frozen=True, eq=False)
class Problem:
    """Z = (X - x_mean) / scale and the centred y, from n rows. Solvers find coefficients for Z.

    `offset` is the mean of the data as stored, in the units of Z. A large one leaves few digits.
    With `weights`, Z and y are n other rows whose plain RSS is the weighted RSS of the given ones.
    """

    Z: Floats
    y: Floats
    names: list[str]
    n: int
    x_mean: Floats
    x_sd: Floats
    scale: Floats
    y_mean: float
    offset: Floats
    standardize: bool
    weights: Floats | None = None
    is_fold: bool = False

    @staticmethod
    def prepare(X: Data, y: Data, *, standardize: bool = True, weights: Data = None) -> "Problem":
        """Check the input, centre it and, if asked, give every column variance 1 (divisor n).

        An X that is already a Problem, such as a fold, is returned as it is.
        """
        if isinstance(X, Problem):
            return X
        return _centred(*check_regression(X, y), standardize, check_weights(weights, X))

    @cached_property
    def total(self) -> float:
        """The number of rows, each counted as often as its weight says."""
        return self.n if self.weights is None else float(self.weights.sum())

    @property
    def p(self) -> int:
        """The number of columns."""
        return self.Z.shape[1]

    @cached_property
    def svd(self) -> SVD:
        """Z = U diag(d) V', without the directions in which Z does not vary."""
        return thin_svd(self.Z, self.offset * np.sqrt(self.total / len(self.Z)))

    @cached_property
    def gram(self) -> Floats:
        """Z'Z."""
        return self.Z.T @ self.Z

    @cached_property
    def inner(self) -> Floats:
        """Z'y."""
        return self.y @ self.Z

    @cached_property
    def norms(self) -> Floats:
        """The length of each column of Z."""
        return np.sqrt(self.total) * self.x_sd / self.scale

    @cached_property
    def rounding_error(self) -> Floats:
        """How far rounding may have moved each column of Z, in storing it and in working on it."""
        return EPSILON * (np.sqrt(self.total) * np.abs(self.offset) + 100 * self.norms)

    @cached_property
    def correlations(self) -> Floats:
        """The correlation of each column with each other one; the diagonal is 0."""
        inverse = 1 / np.where(self.norms > 0, self.norms, np.inf)
        correlations = self.gram * inverse * inverse[:, None]
        np.fill_diagonal(correlations, 0)
        return correlations

    @property
    def reduced(self) -> "Problem":
        """The same problem in at most p + 1 rows: the triangle R of [Z y] = QR.

        R keeps all lengths and angles, so every choice of coefficients keeps its RSS.
        """
        return self if len(self.Z) <= self.p + 1 else self._as_triangle

    def in_original_units(self, beta: Floats) -> tuple[Floats, Floats]:
        """The coefficients and the intercept for X, of one beta or of each row of beta."""
        coef = beta / self.scale
        return coef, self.y_mean - coef @ self.x_mean

    def rss(self, beta: Floats) -> Floats:
        """The residual sum of squares of one beta or of each row of beta."""
        data = self.reduced if beta.size > self.p**2 else self  # residuals never outgrow Z
        return np.sum((data.y - beta @ data.Z.T) ** 2, axis=-1)

    def fold(self, train: Indices, rest: Indices | None) -> "Problem":
        """The rows `train`, centred and scaled afresh, with our Z and y in the place of X and y.

        Giving `rest`, which must be all the other rows, makes this quicker.
        """
        if rest is not None and len(train) > self.p and (fold := self._without_rows(rest)):
            return fold
        fold = _centred(self.Z[train], self.y[train], self.names, self.standardize)
        return replace(fold, offset=fold.offset + self.offset / fold.scale, is_fold=True)

    @cached_property
    def _as_triangle(self) -> "Problem":
        R = _triangle_by_cholesky(self.gram, self.inner, float(self.y @ self.y))
        if R is None:
            R = np.asarray(np.linalg.qr(np.column_stack([self.Z, self.y]), mode="r"))
        return replace(self, Z=np.asfortranarray(R[:, :-1]), y=R[:, -1].copy())

    def _without_rows(self, rows: Indices) -> "Problem | None":
        """Subtract the rows' products from those of all rows, unless that would lose digits."""
        Z, y, n = self.Z[rows], self.y[rows], self.n - len(rows)
        z_mean, y_mean = -Z.sum(axis=0) / n, -y.sum() / n  # all rows together sum to zero
        gram = self.gram - Z.T @ Z - np.outer(n * z_mean, z_mean)
        total = self.y @ self.y
        y_squares = total - y @ y - n * y_mean**2
        if y_squares < 0.01 * total or (gram.diagonal() < 0.01 * self.gram.diagonal()).any():
            return None
        sd = np.sqrt(gram.diagonal() / n)
        R = _triangle_by_cholesky(gram, self.inner - y @ Z - n * y_mean * z_mean, y_squares)
        if R is None:
            return None
        scale = column_scales(sd, self.standardize)
        centring = z_mean, sd, scale, y_mean, self.offset / scale, self.standardize
        return Problem(R[:, :-1] / scale, R[:, -1].copy(), self.names, n, *centring, is_fold=True)


def _centred(
    X: Floats, y: Floats, names: list[str], standardize: bool, weights: Floats | None = None
) -> Problem:
    Z, x_mean, x_sd = centre(X, weights)
    scale = column_scales(x_sd, standardize)
    if standardize:
        Z /= scale
    response, y_mean, _ = centre(y[:, None], weights)
    if weights is not None:
        Z, response = _as_unweighted(Z, weights), _as_unweighted(response, weights)
    centring = x_mean, x_sd, scale, float(y_mean[0]), x_mean / scale, standardize
    return Problem(Z, response[:, 0], names, len(Z), *centring, weights)


def _as_unweighted(centred: Floats, weights: Floats) -> Floats:
    """The rows times sqrt(weight), reflected so that each column sums to zero again.

    A reflection keeps all lengths and angles. This one takes sqrt(weights) to a constant vector.
    """
    roots = np.sqrt(weights[weights > 0])
    rows = centred[weights > 0] * roots[:, None]
    mirror = roots / np.linalg.norm(roots) + len(roots) ** -0.5
    return rows - np.outer(mirror, 2 * (mirror @ rows) / (mirror @ mirror))


def _triangle_by_cholesky(gram: Floats, inner: Floats, y_squares: float) -> Floats | None:
    """R of [Z y] = QR from Z'Z, Z'y and y'y, which is quicker. None if that would lose digits."""
    cosines = np.empty((len(inner) + 1, len(inner) + 1))
    cosines[:-1, :-1], cosines[-1, -1] = gram, y_squares
    cosines[-1, :-1] = cosines[:-1, -1] = inner
    norms = np.sqrt(cosines.diagonal())
    inverse = 1 / np.where(norms > 0, norms, 1.0)
    cosines *= inverse
    cosines *= inverse[:, None]
    np.fill_diagonal(cosines, 1)  # a constant column is no reason to give up
    R, failed = dpotrf(cosines.T, overwrite_a=True)
    if failed or dpocon(R, 1.0)[0] < 1e-6:  # about the least eigenvalue
        return None
    return R * norms
