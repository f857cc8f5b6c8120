"""Clusters of similar variables, each replaced by its centroid."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ..arrays import Data, Floats, Indices
from ..core import check_count, check_numbers, listing
from .features import Projection, check_size, numbered, prepare

MOST_COLUMNS = 10_000  # their correlation matrix takes 800 MB


@dataclass(frozen=True, eq=False, repr=False)
class VariableClusters(Projection):
    """A Projection on centroids. `members` lists the variables behind each of them."""

    members: dict[str, list[str]]

    def to_frame(self) -> pd.DataFrame:
        """The size of each cluster and its first members."""
        rows = [(len(names), listing(names, 3)) for names in self.members.values()]
        return pd.DataFrame(rows, index=self.feature_names, columns=["variables", "members"])


def cluster_variables(X: Data, size: int) -> VariableClusters:
    """Merge the two most alike clusters of columns until `size` remain, and average each.

    Two clusters are as alike as the mean |correlation| between their members. Columns are
    standardised, and those that run against their cluster are reversed, so that they do not
    cancel. A constant column joins no cluster. At most 10,000 columns are taken.

    >>> cluster_variables([[1, 5, -10], [2, 1, -21], [3, 4, -30]], size=2).members
    {'cluster1': ['x0', 'x2'], 'cluster2': ['x1']}
    """
    data = prepare(*check_numbers(X), standardize=True)
    (n, p), varying = data.Z.shape, np.flatnonzero(data.sd)
    if p > MOST_COLUMNS:
        raise ValueError(
            f"Clustering compares every pair of columns, and takes at most {MOST_COLUMNS:,}; X has "
            f"{p:,}. Use pca, or keep the first columns from rank_features."
        )
    size = check_size(check_count("size", size, 1), len(varying), "X has fewer columns that vary")
    Z = data.Z[:, varying]
    products = Z.T @ Z  # n times the correlations
    labels = _merge(products, n, size)

    directions, patterns, members = np.zeros((p, size)), np.zeros((size, p)), {}
    for k, name in enumerate(numbered("cluster", size)):
        inside = np.flatnonzero(labels == k)
        block, columns = products[np.ix_(inside, inside)], varying[inside]
        side = np.where(block[np.abs(block).sum(axis=0).argmax()] < 0, -1, 1)  # as the most typical
        weights = side * side[0] / len(inside)
        directions[columns, k] = weights / data.sd[columns]
        slopes = block @ weights / (weights @ block @ weights)  # of each member on the centroid
        patterns[k, columns] = slopes * data.sd[columns]
        members[name] = [data.names[j] for j in columns]
    return VariableClusters(
        "variable clusters", data.names, list(members), data.mean, directions, patterns, members
    )


def _merge(products: Floats, n: int, size: int) -> Indices:
    """The cluster of each column. Clusters are numbered in the order of their first members."""
    if size == len(products):
        return np.arange(size)
    tree = linkage(np.maximum(n - np.abs(squareform(products, checks=False)), 0), "average")
    tree[:, 2] = np.arange(len(tree))  # the order of the merges, as their distances may tie
    return pd.factorize(fcluster(tree, size, "maxclust"))[0]
