"""Measuring a kernel and its children from outside, and ending them.

It tells a notebook that passes a limit from a computer that cannot give it what the limits allow.
"""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import psutil

from .limits import MB, Limits

TICK = 0.1  # seconds between two measurements
_LONGEST_TICK = 1  # after a longer gap, the grader was suspended
_PATIENCE = 1800  # seconds that a notebook may spend waiting for the computer
_SMALLEST_FILE = 16_384  # so that a swarm of empty files counts too
_WAITING = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}


class Trouble(Exception):
    """The computer failed, so the run says nothing about the notebook."""


def check_the_computer(scratch: Path) -> None:
    """Raise Trouble if it has run out of disk or memory."""
    if shutil.disk_usage(scratch).free < MB // 16:
        raise Trouble(f"the disk of {scratch.parent} is full")
    if psutil.virtual_memory().available < 32 * MB:
        raise Trouble("the computer ran out of memory")


class Watchdog:
    """Watches one process, everything that it starts, and its scratch folder.

    `seconds` is the time that they have spent computing or idle. It leaves out the time in which
    the grader was suspended, or in which they waited for a busy processor or disk.
    """

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self._root, self._scratch, self._limits = psutil.Process(pid), scratch, limits
        self._family = {self._root}
        self.seconds = self._waited = self._computed = 0.0
        self._measured = time.monotonic()
        self._kills = _out_of_memory_kills()
        self._was_suspended = False

    def complaint(self) -> str | None:
        """Which limit has been passed, if any. Call it once a tick, or more often."""
        if time.monotonic() - self._measured < TICK:
            return None
        limits = self._limits
        if len(self._living()) > limits.processes:
            return f"it started more than {limits.processes} processes"
        if self._memory() > 1.25 * limits.memory:  # a single process meets MemoryError first
            return f"it ran out of memory ({limits.memory // MB} MB)"
        if self._wrote_too_much():
            return f"it wrote more than {limits.disk // MB} MB to disk"
        check_the_computer(self._scratch)
        self._advance_clock()
        return None

    def rule_out_trouble(self) -> None:
        """Call this before blaming the notebook for its death or its slowness."""
        if self._was_suspended:
            raise Trouble("the kernel was suspended")
        if _out_of_memory_kills() != self._kills:
            raise Trouble("the computer ran out of memory")

    def kill(self) -> None:
        """End them all."""
        for process in self._living():
            with suppress(psutil.Error):
                process.kill()

    def _advance_clock(self) -> None:
        now, total, states = time.monotonic(), 0.0, set()
        for process in self._family:
            with suppress(psutil.Error), process.oneshot():
                total += sum(process.cpu_times()[:4])  # its own and its finished children's
                states.add(process.status())
        elapsed, computed = min(now - self._measured, _LONGEST_TICK), total - self._computed
        self._measured, self._computed = now, total
        # Only Linux says whether a process is waiting for its turn.
        wants_to_run = states & _WAITING if psutil.LINUX else computed > 0
        charged = min(max(computed, 0), elapsed) if wants_to_run else elapsed
        self.seconds += charged
        self._waited += elapsed - charged
        self._was_suspended |= psutil.STATUS_STOPPED in states
        if self._waited > _PATIENCE:
            raise Trouble("the computer is too busy")

    def _living(self) -> set[psutil.Process]:
        with suppress(psutil.Error):
            self._family.update(self._root.children(recursive=True))
        self._family = {process for process in self._family if process.is_running()}
        return self._family

    def _memory(self) -> int:
        used = 0
        for process in self._family:
            with suppress(psutil.Error):
                used += process.memory_info().rss
        return used

    def _wrote_too_much(self) -> bool:
        used = 0
        for folder, folders, files in os.walk(self._scratch):
            for name in folders + files:
                with suppress(OSError):
                    used += max(os.lstat(os.path.join(folder, name)).st_size, _SMALLEST_FILE)
                if used > self._limits.disk:
                    return True
        return False


def _out_of_memory_kills() -> list[str]:
    """Linux's count of the processes that it has killed for want of memory, in containers too."""
    with suppress(OSError):
        return re.findall(r"oom_kill (\d+)", Path("/proc/vmstat").read_text())
    return []
