"""Principal component analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import check_count
from ..linear.svd import leading_directions
from .features import Projection, check_size, numbered, prepare, signs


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
    data = prepare(X, standardize=standardize)
    n, p = data.Z.shape
    d, V = leading_directions(
        data.Z, data.offset, p if size is None else check_count("size", size, 1)
    )
    size = check_size(size, len(d), f"the centred X has rank {len(d)}")
    V = V * signs(V)
    return PrincipalComponents(
        "PCA",
        data.names,
        numbered("pc", size),
        data.mean,
        directions=V / data.scale[:, None] if standardize else V,
        patterns=V.T * data.scale if standardize else V.T,
        variances=d**2 / (n - 1),
        shares=d**2 / (n * np.sum((data.sd / data.scale) ** 2)),
    )
