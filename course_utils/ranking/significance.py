"""P-values as logarithms, so that the smallest can still be compared."""

import numpy as np
from scipy import special

from ..arrays import Data, Floats

_UNDERFLOW = 1e-290


def log_p_chi2(statistic: Data, df: Data) -> Floats:
    """The logarithm of P(chi-squared with df degrees of freedom > statistic); 0 where df is 0."""
    x, a = np.broadcast_arrays(np.where(df > 0, statistic, 0) / 2, np.maximum(df, 1) / 2)
    p = special.erfc(np.sqrt(x)) if np.all(df <= 1) else special.gammaincc(a, x)
    log_p, far = np.log(np.maximum(p, _UNDERFLOW)), p < _UNDERFLOW
    if far.any():  # the first term of the tail's continued fraction, good to 0.1 % out here
        x, a = x[far], a[far]
        log_p[far] = a * np.log(x) - x - special.gammaln(a) - np.log(x - a + 1)
    return log_p


def log_p_f(explained: Floats, df_model: Data, df_error: Data) -> Floats:
    """The log p-value of the F test of a fit that explains this share of the variance.

    The share left over has a beta distribution. Where either df is 0, nothing was tested: p = 1.
    """
    x = np.where((df_model > 0) & (df_error > 0), 1 - explained, 1)
    a, b = np.maximum(df_error, 1) / 2, np.maximum(df_model, 1) / 2
    p = special.betainc(a, b, x)
    log_p, far = np.log(np.maximum(p, _UNDERFLOW)), p < _UNDERFLOW
    if far.any():  # as above
        x, a, b = (part[far] for part in np.broadcast_arrays(x, a, b))
        density = special.xlogy(a, x) + b * np.log1p(-x) - special.betaln(a, b)
        log_p[far] = density - np.log(a) - np.log1p(-x * (a + b) / (a + 1))
    return log_p


def clean_share(share: Floats) -> Floats:
    """A share from 0 to 1. One that differs from 1 only by rounding becomes 1, so that p is 0."""
    return np.where(share > 1 - 1e-14, 1.0, share)
