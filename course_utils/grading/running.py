"""Running one submission's cells in a fresh kernel, within the limits."""

import errno
import json
import logging
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from queue import Empty
from typing import Any

import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

from .confinement import Room
from .limits import Limits
from .records import DIED, LONGEST_MESSAGE, Run, read_records
from .watchdog import TICK, Trouble, Watchdog, check_the_computer
from .work import Work

_GRACE = 3  # seconds for a cell to obey an interrupt
_START_SECONDS = 60
# Garbage collection and the debugger would add a fifth to a kernel's start.
_START_KERNEL = f"""
import gc, sys
gc.disable()
sys.modules["debugpy"] = None
from {__package__}.kernel import main
main(*sys.argv[1:])
"""
_QUIET = logging.Logger("kernel", logging.CRITICAL)
_DISK_FAILED = re.compile(rf"Error: \[Errno ({errno.ENOSPC}|{errno.EDQUOT}|{errno.EIO})\]")


class _Stopped(Exception):
    """The kernel cannot go on."""


class _Stuck(Exception):
    """A cell ignores the interrupt."""


async def run_work(work: Work, room: Room, limits: Limits, seed: int) -> Run:
    """Run every cell. After a cell that cannot be interrupted, start again without it.

    Raises Trouble if the computer, and not the notebook, may be why something failed.
    """
    stuck: dict[int, str] = {}
    seconds_left = limits.total_seconds
    while True:
        run = Run(errors=dict(stuck))
        async with _kernel(work, room, limits, seed, run) as kernel:
            deadline = kernel.watchdog.seconds + seconds_left
            try:
                for cell, source in enumerate(work.code):
                    if cell not in stuck and (error := await kernel.execute(source, deadline)):
                        run.errors[cell] = error
            except _Stuck:
                stuck[cell] = _overtime(limits)
                seconds_left = deadline - kernel.watchdog.seconds
                continue
            except _Stopped as reason:
                run.stopped = run.errors[cell] = str(reason)
        if _DISK_FAILED.search(str([run.errors, run.records])):
            raise Trouble(f"the disk of {tempfile.gettempdir()} is full or failing")
        return run


def _overtime(limits: Limits) -> str:
    return f"it ran for more than {limits.cell_seconds:g} seconds"


class _Manager(AsyncKernelManager):
    """Starts a given command, whatever kernels are installed or named in the notebook."""

    argv: list[str]

    @property
    def kernel_spec(self) -> KernelSpec:
        # A signal would kill bubblewrap, so interrupts go by message where they can.
        mode = "signal" if sys.platform == "win32" else "message"
        return KernelSpec(interrupt_mode=mode)

    def format_kernel_cmd(self, extra_arguments: Any = None) -> list[str]:
        return self.argv


@dataclass
class _Kernel:
    """Only the shell channel is open: outputs are not wanted, and nobody is there to type."""

    client: AsyncKernelClient
    manager: _Manager
    watchdog: Watchdog
    limits: Limits

    async def connect(self) -> None:
        self.client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        with suppress(_Stopped):
            if await self._reply(self.client.kernel_info(), _START_SECONDS, float("inf")):
                return
        raise Trouble("the kernel did not start")

    async def execute(self, source: str, deadline: float) -> str | None:
        """Run a cell, and say what went wrong in it, if anything did."""
        source = source.encode(errors="replace").decode()
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False)
        if reply := await self._reply(request, self.limits.cell_seconds, deadline):
            return _describe(reply["content"])
        self.watchdog.rule_out_trouble()
        await self.manager.interrupt_kernel()
        if not await self._reply(request, _GRACE, deadline):
            raise _Stuck
        return _overtime(self.limits)

    async def _reply(self, request: str, seconds: float, deadline: float) -> dict[str, Any] | None:
        """The kernel's reply, or None if it takes longer than `seconds` on the watchdog's clock."""
        end = self.watchdog.seconds + seconds
        while self.watchdog.seconds < end:
            reply = None
            with suppress(Empty):
                reply = await self.client.get_shell_msg(timeout=TICK)
            if complaint := self.watchdog.complaint():
                raise _Stopped(complaint)
            if reply and reply["parent_header"].get("msg_id") == request:
                return reply
            if not await self.manager.is_alive():
                self.watchdog.rule_out_trouble()
                raise _Stopped(DIED)
            if self.watchdog.seconds > deadline:
                self.watchdog.rule_out_trouble()
                raise _Stopped(f"the {self.limits.total_seconds:g} seconds for a notebook ran out")
        return None


def _describe(reply: dict[str, Any]) -> str | None:
    if reply.get("status") != "error":
        return None
    kind = str(reply.get("ename")).replace("_IncompleteInputError", "SyntaxError")  # Python 3.13
    error = f"{kind}: {reply.get('evalue')}"[:300]
    return re.sub(r"\(\d+\.py, (line \d+)\)", r"(\1)", error)  # a cell's made-up file name


@asynccontextmanager
async def _kernel(
    work: Work, room: Room, limits: Limits, seed: int, run: Run
) -> AsyncIterator[_Kernel]:
    """A fresh kernel. When it has ended, what it handed in is added to `run`."""
    with tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        check_the_computer(scratch)
        room.furnish(scratch, work.files)
        with (scratch / "records").open("w+b") as records:  # opened before it can be swapped
            settings = {"limits": asdict(limits), "seed": seed, "records": records.name}
            manager = _new_manager(scratch)
            arguments = ["-c", _START_KERNEL, manager.connection_file]
            manager.argv = room.command(scratch, [*arguments, json.dumps(settings)])
            await manager.start_kernel(
                env=room.environment(scratch),
                cwd=scratch / "home",
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            watchdog = Watchdog(manager.provisioner.pid, scratch, limits)  # type: ignore[union-attr]
            kernel = _Kernel(manager.client(context=manager.context), manager, watchdog, limits)
            try:
                await kernel.connect()
                yield kernel
                check_the_computer(scratch)
            finally:
                watchdog.kill()
                await manager.shutdown_kernel(now=True)
                manager.context.destroy(linger=0)
            read_records(records, run)


def _new_manager(scratch: Path) -> _Manager:
    context = zmq.asyncio.Context()
    context.setsockopt(zmq.MAXMSGSIZE, LONGEST_MESSAGE)
    context.setsockopt(zmq.RECONNECT_IVL, 20)
    local = {} if sys.platform == "win32" else {"transport": "ipc", "ip": str(scratch / "socket")}
    connection_file = str(scratch / "kernel.json")
    return _Manager(context=context, connection_file=connection_file, log=_QUIET, **local)
