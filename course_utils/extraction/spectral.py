"""Features of rows that are curves: their coefficients in a fixed basis of waves or wavelets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Data, Floats, Indices
from ..core import check_choice, check_numbers
from .features import ReversibleFeatures, check_size


@dataclass(frozen=True, eq=False, repr=False)
class SpectralFeatures(ReversibleFeatures):
    """The coefficients at the positions `kept`, and their `variances` (divisor n - 1).

    `reconstruct` gives every other coefficient its training mean, from `means`.
    """

    kept: Indices
    variances: Floats
    means: Floats
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]

    def _features(self, X: Floats) -> Floats:
        if len(self.kept) > min(64, len(X)):
            return self.forward(X)[:, self.kept]
        # For a few coefficients of many rows, products with those few basis vectors are quicker.
        return X @ self.inverse(1.0 * (self.kept[:, None] == np.arange(X.shape[1]))).T

    def _inputs(self, features: Floats) -> Floats:
        coefficients = np.tile(self.means, (len(features), 1))
        coefficients[:, self.kept] = features
        return self.inverse(coefficients)

    def to_frame(self) -> pd.DataFrame:
        """The training mean and variance of each coefficient kept."""
        table = {"mean": self.means[self.kept], "variance": self.variances}
        return pd.DataFrame(table, index=self.feature_names)


def expand(
    method: str,
    basis: tuple[Callable, Callable, Callable],
    X: Data,
    size: int | None,
    keep: str,
) -> SpectralFeatures:
    """Keep `size` coefficients. A basis is a transform, its inverse, and a function for labels."""
    forward, inverse, labels_of = basis
    values, names = check_numbers(X)
    n, p = values.shape
    size = check_size(size, p, f"a row of {p} values has only {p} coefficients")
    check_choice("keep", keep, ["varying", "coarse"])
    if keep == "varying" and n == 1:
        raise ValueError("Nothing varies in a single row. Give more rows, or use keep='coarse'.")

    mean = values.mean(axis=0)
    squares = np.zeros(p)
    for block in np.array_split(values, min(n, 1 + values.size // 2**16)):  # these fit in the cache
        coefficients = forward(block - mean)
        squares += np.einsum("ij,ij->j", coefficients, coefficients)
    # Rounding lets the coarser of two equally varying coefficients win on every machine.
    shares = np.round(squares / (squares.max() or 1), 14)
    kept = np.argsort(-shares, kind="stable")[:size] if keep == "varying" else np.arange(size)
    labels = labels_of(names)
    return SpectralFeatures(
        method,
        names,
        [labels[j] for j in kept],
        kept,
        variances=squares[kept] / max(n - 1, 1),
        means=forward(mean[None])[0],
        forward=forward,
        inverse=inverse,
    )
