"""The Haar basis: a constant, then contrasts of neighbouring blocks, from long ones to short.

Blocks of 1, 2, 4, ... columns are joined in pairs. If p is not a power of two, the last block
may be short, or wait a round for a partner. Nothing is padded, and the basis stays orthonormal.
"""

from functools import lru_cache

import numpy as np

from ..arrays import Data, Floats
from .spectral import SpectralFeatures, expand


def haar_features(X: Data, size: int | None = None, *, keep: str = "varying") -> SpectralFeatures:
    """Write each row as a sum of Haar wavelets, and keep `size` of the coefficients.

    The columns must be in order, and may be of any number. `keep` is as in `fourier_features`.

    >>> haar_features([[5, 5, 1, 3], [5, 5, 4, 0]], size=1).feature_names
    ['x2..x3']
    """
    return expand("Haar", (forward, inverse, labels), X, size, keep)


def forward(X: Floats) -> Floats:
    """The coefficients of each row on the p wavelets, each wavelet scaled to length 1."""
    sums, coefficients = X, np.empty(X.shape)
    for _, pairs, ratio, scale in _rounds(X.shape[1]):
        count = sums.shape[1]
        left, right = sums[:, : 2 * pairs : 2], sums[:, 1::2]
        differences = left - right
        differences[:, -1] = left[:, -1] - ratio * right[:, -1]
        np.multiply(differences, scale, out=coefficients[:, count - pairs : count])
        sums = np.hstack([left + right, sums[:, -1:]]) if count % 2 else left + right
    coefficients[:, 0] = sums[:, 0] / np.sqrt(X.shape[1])
    return coefficients


def inverse(coefficients: Floats) -> Floats:
    """The rows that have these coefficients."""
    n, p = coefficients.shape
    sums = coefficients[:, :1] * np.sqrt(p)
    for _, pairs, ratio, scale in reversed(_rounds(p)):
        count = sums.shape[1]
        right = sums[:, :pairs] - coefficients[:, count : count + pairs] / scale
        right /= np.append(np.full(pairs - 1, 2), 1 + ratio)
        finer = np.empty((n, count + pairs))
        finer[:, -1] = sums[:, -1]  # stays only if this block had no partner
        finer[:, : 2 * pairs : 2], finer[:, 1::2] = sums[:, :pairs] - right, right
        sums = finer
    return sums


def labels(names: list[str]) -> list[str]:
    """level, and then the first and last column that each wavelet covers."""
    spans = [
        f"{names[first]}..{names[min(first + 2 * length, len(names)) - 1]}"
        for length, pairs, _, _ in reversed(_rounds(len(names)))
        for first in range(0, 2 * length * pairs, 2 * length)
    ]
    return ["level", *spans]


@lru_cache(maxsize=8)
def _rounds(p: int) -> list[tuple[int, int, float, Floats]]:
    """For each round: the length of a block, the number of pairs, the last pair's left length
    over its right, and the factors that give the contrasts length 1."""
    rounds, length = [], 1
    while length < p:
        pairs = len(range(0, p, length)) // 2
        ratio = length / min(length, p - (2 * pairs - 1) * length)
        scale = 1 / np.sqrt(length * np.append(np.full(pairs - 1, 2), 1 + ratio))
        rounds.append((length, pairs, ratio, scale))
        length *= 2
    return rounds
