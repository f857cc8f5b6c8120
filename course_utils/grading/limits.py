"""What one submission may use."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """Seconds, bytes and counts."""

    cell_seconds: float = 60
    total_seconds: float = 600
    memory: int = 2048 * MB
    disk: int = 256 * MB
    processes: int = 32
    cell_output: int = 256 * MB  # it is discarded, so this only cuts an endless flood short
