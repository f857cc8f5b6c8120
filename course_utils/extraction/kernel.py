"""Kernel principal components, with the Gaussian kernel."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg.blas import dsymv, dsyr2

from ..arrays import EPSILON, Data, Floats
from ..core import check_count, check_numbers, check_range
from ..linear.svd import leading_eigenpairs
from ..linear.threads import one_thread
from .features import Features, check_size, numbered, prepare, signs

MOST_ROWS = 10_000  # their kernel matrix takes 800 MB
BLOCK = 64  # rows whose similarities are computed at a time, so that they stay in the cache


@dataclass(frozen=True, eq=False, repr=False)
class KernelComponents(Features):
    """Features that are weighted sums of a row's similarities to the training rows.

    `variances` has divisor n - 1. There is no `reconstruct`: a point in the space of features
    need not belong to any row.
    """

    width: float
    variances: Floats
    mean: Floats
    unit: Floats  # the width, in the units of each column
    rows: Floats  # (training rows - mean) / unit
    weights: Floats
    intercept: Floats

    def _features(self, X: Floats) -> Floats:
        blocks = _similarities((X - self.mean) / self.unit, self.rows)
        return self.intercept + np.vstack([block @ self.weights for block in blocks])

    def to_frame(self) -> pd.DataFrame:
        """The variance of each component."""
        return pd.DataFrame({"variance": self.variances}, index=self.feature_names)


def kernel_pca(
    X: Data, size: int = 2, *, width: float | None = None, standardize: bool = False
) -> KernelComponents:
    """PCA with each inner product of two rows replaced by exp(-distance^2 / (2 width^2)).

    The default width is the root mean square distance of the rows from their mean. Time and
    memory grow as n^2, so at most 10,000 training rows are taken.

    >>> found = kernel_pca([[0], [0], [9], [9]], size=1, width=1)
    >>> found.transform([[0], [9]]).round(3).tolist()
    [[0.707], [-0.707]]
    """
    data = prepare(*check_numbers(X), standardize=standardize)
    n = len(data.Z)
    if n > MOST_ROWS:
        raise ValueError(
            f"Kernel PCA compares every pair of rows, and takes at most {MOST_ROWS:,}; X has "
            f"{n:,}. Fit it to a random sample of the rows, and then transform them all."
        )
    size = check_size(check_count("size", size, 1), n - 1, f"X has only {n} rows")
    radius = float(np.linalg.norm(data.sd / data.scale))
    width = radius if width is None else check_range("width", width, radius / 1e4, radius * 1e4)

    rows = data.Z / width
    G, means = _centred_kernel(rows)
    squares, U = leading_eigenpairs(G, size)
    real = int(np.sum(squares > 10 * n * EPSILON))
    check_size(size, real, f"at width {width:.3g} the further components do not vary")

    weights = (U - U.mean(axis=0)) * signs(U) / np.sqrt(squares)
    return KernelComponents(
        "kernel PCA",
        data.names,
        numbered("kpc", size),
        width,
        variances=squares / (n - 1),
        mean=data.mean,
        unit=width * data.scale,
        rows=rows,
        weights=weights,
        intercept=-means @ weights,
    )


@one_thread()
def _centred_kernel(rows: Floats) -> tuple[Floats, Floats]:
    """The lower triangle of the centred kernel matrix, and the means that were removed."""
    n = len(rows)
    G = np.zeros((n, n))
    for k, block in enumerate(_similarities(rows, rows, lower=True)):
        G[k * BLOCK : (k + 1) * BLOCK, : block.shape[1]] = block
    # Taking away the means of its rows and columns centres the features, which we never form.
    means = dsymv(1 / n, G.T, np.ones(n))
    return dsyr2(-1.0, means - means.mean() / 2, np.ones(n), a=G.T, overwrite_a=True).T, means


def _similarities(A: Floats, B: Floats, lower: bool = False) -> Iterator[Floats]:
    """exp(-|a - b|^2 / 2) for each row b of B, and the rows a of one block of A after another."""
    # The exponent is a'b - |a|^2 / 2 - |b|^2 / 2: one product, if we add two columns.
    left = np.column_stack([A, -0.5 * np.sum(A**2, axis=1), np.ones(len(A))])
    right = np.column_stack([B, np.ones(len(B)), -0.5 * np.sum(B**2, axis=1)])
    for start in range(0, len(A), BLOCK):
        exponent = left[start : start + BLOCK] @ right[: start + BLOCK if lower else None].T
        yield np.exp(exponent, out=exponent)
