"""Principal component analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import check_count, check_numbers
from ..linear.problem import column_scales
from ..linear.svd import directions_from_gram, gram_pays, leading_directions
from .features import Projection, check_size, numbered, prepare, scatter, signs


@dataclass(frozen=True, eq=False, repr=False)
class PrincipalComponents(Projection):
    """A Projection with each component's variance (divisor n - 1) and its share of the total."""

    variances: Floats
    shares: Floats

    def to_frame(self) -> pd.DataFrame:
        """The variance of each component, its share, and the share of all up to it."""
        table = {"variance": self.variances, "share": self.shares, "total": self.shares.cumsum()}
        return pd.DataFrame(table, index=self.feature_names)


def pca(X: Data, size: int | None = None, *, standardize: bool = False) -> PrincipalComponents:
    """Find the `size` perpendicular directions along which the rows vary most.

    No other linear features rebuild the training rows with less squared error. size=None keeps
    every direction in which X varies. Use standardize=True if the columns differ in their units.

    >>> found = pca([[-3, -4], [0, 0], [3, 4]])
    >>> found.variances.round(3).tolist(), found.directions.round(3).tolist()
    ([25.0], [[0.6], [0.8]])
    """
    values, names = check_numbers(X)
    n, p = values.shape
    count = min(p, p if size is None else check_count("size", size, 1))

    # The directions V are the leading eigenvectors of Z'Z, whose eigenvalues are d^2.
    found = None
    if n > p and gram_pays(p, count):
        gram, mean, sd = scatter(values)
        scale = column_scales(sd, standardize)
        found = directions_from_gram(gram / scale / scale[:, None], mean / scale, n, count)
    if found is None:  # Z'Z is too large or too inexact, so they come from Z = U diag(d) V'
        data = prepare(values, names, standardize=standardize)
        mean, sd, scale = data.mean, data.sd, data.scale
        found = leading_directions(data.Z, data.offset, count)
    d, V = found

    size = check_size(size, len(d), f"the centred X has rank {len(d)}")
    V = V * signs(V)
    V[sd == 0] = 0
    return PrincipalComponents(
        "PCA",
        names,
        numbered("pc", size),
        mean,
        directions=V / scale[:, None] if standardize else V,
        patterns=V.T * scale if standardize else V.T,
        variances=d**2 / (n - 1),
        shares=d**2 / (n * np.sum((sd / scale) ** 2)),
    )
