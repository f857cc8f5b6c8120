"""Fisher's linear discriminant analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import EPSILON, Data, Floats
from ..core import check_classes, check_new_rows, check_numbers, check_range
from ..linear.svd import leading_directions
from .features import Projection, Training, check_size, numbered, prepare, signs


@dataclass(frozen=True, eq=False, repr=False)
class Discriminants(Projection):
    """A Projection whose features have variance 1 within the classes, and that can classify.

    `separations` holds each feature's sum of squares between the classes over that within them,
    and `centres` the mean features of each class.
    """

    separations: Floats
    classes: pd.Index
    centres: Floats
    priors: Floats

    def predict(self, X: Data) -> np.ndarray:
        """The class whose centre is nearest in the features, allowing for the class sizes."""
        features = self._features(check_new_rows(X, self.names))
        distances = [np.sum((features - centre) ** 2, axis=1) for centre in self.centres]
        best = np.argmin(distances - 2 * np.log(self.priors)[:, None], axis=0)
        return self.classes.to_numpy()[best]

    def to_frame(self) -> pd.DataFrame:
        """The separation along each feature."""
        return pd.DataFrame({"separation": self.separations}, index=self.feature_names)


def lda(X: Data, y: Data, size: int | None = None, *, lam: float = 0.0) -> Discriminants:
    """Find directions w that maximise the sum of squares between classes over that within them.

    There are at most one fewer than the classes. A penalty `lam` adds lam * sum(w ** 2), for
    standardised inputs, to the sum within classes: it is needed when p is near n or above it.

    >>> found = lda([[0], [2], [10], [12]], ["low", "low", "high", "high"])
    >>> found.separations.round(3).tolist(), found.predict([[5], [7]]).tolist()
    ([25.0], ['low', 'high'])
    """
    data = prepare(*check_numbers(X), standardize=True)
    codes, classes = check_classes(y, X)
    lam = check_range("lam", lam, 0, 1e100)
    (n, p), counts = data.Z.shape, np.bincount(codes)
    d, V = leading_directions(data.Z, data.offset, p)
    _require_enough_rows(data, len(classes), len(d), lam)
    most = min(len(classes) - 1, len(d))
    size = check_size(size, most, f"{len(classes)} classes in X of rank {len(d)} allow no more")

    # Between / within is largest where between / total is. We divide by the total, because the
    # sum within classes is zero along a perfect predictor, the very direction that we want.
    whiten = V / np.sqrt(d**2 + lam)
    means = (codes == np.arange(len(classes))[:, None]) @ data.Z / counts[:, None]
    _, _, Vt = np.linalg.svd(np.sqrt(counts)[:, None] * means @ whiten, full_matrices=False)
    W = whiten @ Vt[:size].T
    W *= signs(W)

    scores, centres = data.Z @ W, means @ W
    within = np.sum((scores - centres[codes]) ** 2, axis=0) + lam * np.sum(W**2, axis=0)
    within = np.maximum(within, EPSILON)
    sd = np.sqrt(within / (n - len(classes)))
    patterns = np.linalg.solve(scores.T @ scores, scores.T @ data.Z)  # Z regressed on the scores
    return Discriminants(
        "LDA",
        data.names,
        numbered("ld", size),
        data.mean,
        directions=W / sd / data.scale[:, None],
        patterns=patterns * sd[:, None] * data.scale,
        separations=counts @ centres**2 / within,
        classes=classes,
        centres=centres / sd,
        priors=counts / n,
    )


def _require_enough_rows(data: Training, classes: int, rank: int, lam: float) -> None:
    n = len(data.Z)
    if classes > n / 2:
        raise ValueError(
            f"y has {classes} different values in {n} rows, and LDA needs classes of several rows. "
            "For a numeric y use pls_path."
        )
    if lam == 0 and rank > (rows := data.effective_rows(rank)) - classes:
        raise ValueError(
            f"X has too many columns for its {rows} rows: any labels at all could be separated "
            "perfectly. Give a penalty, as in lda(X, y, lam=10), or reduce X with pca first."
        )
