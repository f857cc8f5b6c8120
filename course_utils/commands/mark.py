"""`course mark`: the class in a browser, until Ctrl-C."""

import asyncio
import gc
import signal
import webbrowser
from collections.abc import Callable
from contextlib import suppress

from ..grading.folder import Folder
from ..grading.marking.server import listen


def mark(folder: Folder, port: int, browser: bool, say: Callable[[list[str]], None]) -> None:
    """Serve the class. Every mark is on disk already, so stopping only finishes the reports."""
    folder.book()  # marks that cannot be read are reported here, at once
    gc.freeze()  # a collection would otherwise walk every library's objects during a save
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(folder, port, browser, say))
    say(["Stopped.", *folder.notes])


async def _serve(
    folder: Folder, port: int, browser: bool, say: Callable[[list[str]], None]
) -> None:
    session = listen(folder, port)
    origin = f"http://127.0.0.1:{session.port}"
    say([f"Mark the class at {origin}{session.root}", "Ctrl-C stops it."])
    if browser:  # other users can read a command line, so this address works only once
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, origin + session.entrance)
    try:
        await asyncio.Event().wait()
    finally:
        session.finish()
