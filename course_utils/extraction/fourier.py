"""The real Fourier basis: a constant, then a cosine and a sine for 1, 2, ... cycles in a row."""

import numpy as np
from scipy.fftpack import irfft, rfft  # unlike scipy.fft, these keep to p real numbers

from ..arrays import Data, Floats
from .spectral import SpectralFeatures, expand


def fourier_features(
    X: Data, size: int | None = None, *, keep: str = "varying"
) -> SpectralFeatures:
    """Write each row as a sum of cosines and sines, and keep `size` of the coefficients.

    The columns must be in order and evenly spaced. keep="varying" takes the coefficients that
    vary most over the training rows, which rebuild them best; keep="coarse" the slowest waves.

    >>> fourier_features([[5, 6, 5, 4], [5, 2, 5, 8]], size=1).feature_names
    ['sin1']
    """
    return expand("Fourier", (forward, inverse, labels), X, size, keep)


def forward(X: Floats) -> Floats:
    """The coefficients of each row on the p waves, each wave scaled to length 1."""
    return rfft(X) * _factors(X.shape[1])


def inverse(coefficients: Floats) -> Floats:
    """The rows that have these coefficients."""
    return irfft(coefficients / _factors(coefficients.shape[1]))


def labels(names: list[str]) -> list[str]:
    """level, cos1, sin1, cos2, ..."""
    waves = [f"{'cos' if j % 2 else 'sin'}{(j + 1) // 2}" for j in range(1, len(names))]
    return ["level", *waves]


def _factors(p: int) -> Floats:
    factors = np.full(p, np.sqrt(2 / p))
    factors[::2] *= -1  # the FFT's imaginary parts belong to minus the sine
    factors[0] = np.sqrt(1 / p)
    if p % 2 == 0:
        factors[-1] = np.sqrt(1 / p)  # the fastest cosine is 1, -1, 1, ...
    return factors
