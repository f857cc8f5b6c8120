"""Timing and reporting, shared by the benchmarks."""

import time
from collections.abc import Callable


def best_time(
    work: Callable[[], object],
    *,
    repeats: int = 7,
    budget: float = 3.0,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """The least of several timings in seconds. Repeats stop once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def duration(seconds: float) -> str:
    """Seconds or milliseconds, to three digits."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def heading() -> None:
    """Start a Markdown table for `compare`."""
    print("| work | ours | peer | peer's time | times faster | target |")
    print("| --- | --- | --- | --- | --- | --- |")


def compare(work: str, ours: float, peers: dict[str, float], target: float | None) -> None:
    """Print a row that sets our time beside that of the fastest peer."""
    peer = min(peers, key=peers.__getitem__)
    ratio = peers[peer] / ours
    goal = "" if target is None else f"{target:g}{'' if ratio >= target else ' (missed)'}"
    cells = [work, duration(ours), peer, duration(peers[peer]), f"{ratio:.1f}", goal]
    print(f"| {' | '.join(cells)} |", flush=True)
