"""What each method does to a least squares coefficient z when the inputs are orthonormal."""

import numpy as np

from ..arrays import Data, Floats
from ..core import check_range


def soft_threshold(z: Data, threshold: Data) -> Floats:
    """Move z toward zero by `threshold`, and stop at zero. The lasso's threshold is lam / 2.

    >>> soft_threshold([-3, -0.5, 2], 1).tolist()
    [-2.0, 0.0, 1.0]
    """
    z, threshold = np.asarray(z, dtype=float), _not_negative("threshold", threshold)
    return z - np.clip(z, -threshold, threshold)


def hard_threshold(z: Data, threshold: Data) -> Floats:
    """Keep z if its size exceeds `threshold`, else give 0. Best subset's threshold is sqrt(lam).

    >>> hard_threshold([-3, -0.5, 2], 1).tolist()
    [-3.0, 0.0, 2.0]
    """
    z = np.asarray(z, dtype=float)
    return np.where(np.abs(z) <= _not_negative("threshold", threshold), 0.0, z)


def ridge_scale(z: Data, lam: Data) -> Floats:
    """Keep the share 1 / (1 + lam) of z, as ridge does.

    >>> ridge_scale([-3, -0.5, 2], 1).tolist()
    [-1.5, -0.25, 1.0]
    """
    return np.asarray(z, dtype=float) / (1 + _not_negative("lam", lam))


def _not_negative(name: str, values: Data) -> Floats:
    values = np.asarray(values, dtype=float)
    check_range(name, values.min(initial=0))
    return values
