"""Sharing pieces of work among joblib's workers, which may be those of a Dask cluster."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from joblib import Parallel, delayed

from ..linear.threads import one_thread
from ..progress import progress


def share_out(
    work: Callable[[Any], Any], pieces: Sequence[Any], n_jobs: int, name: str
) -> list[Any]:
    """[work(piece) for piece in pieces], with a progress bar."""
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a number of workers, or -1 for all, not {n_jobs!r}.")
    jobs = (delayed(_do)(work, piece) for piece in pieces)
    return list(progress(Parallel(n_jobs, return_as="generator")(jobs), name, len(pieces)))


def _do(work: Callable[[Any], Any], piece: Any) -> Any:
    with one_thread():  # quicker for many small fits, and the same rounding for any n_jobs
        return work(piece)
