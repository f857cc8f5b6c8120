"""One run of `course mark`: its secret address, and the reports that follow the marks."""

import asyncio
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import quote

from ..folder import Folder
from ..gradebook import Grade, Gradebook
from ..reports import Reports
from ..roll import File
from ..store import Store

_PAUSE = 0.7  # seconds without a change, after which the reports are written
_RIGHT_OF_WAY = 0.15  # seconds after a request in which their writing rests


class Session:
    """The token is part of every address. A cookie would also be sent to other local ports."""

    def __init__(self, folder: Folder, port: int) -> None:
        self.folder, self.port = folder, port
        self.root = f"/{secrets.token_urlsafe(24)}/"
        self.entrance = f"/{secrets.token_urlsafe(24)}"
        self.links = LiveLinks(self.root, folder.store)
        self.names_hidden = False
        self.trouble = ""  # why the reports are behind the marks
        self._reports = Reports(folder, self._give_way)
        self._busy_until = 0.0
        self._writer = ThreadPoolExecutor(1)
        self._timer: asyncio.TimerHandle | None = None
        self._book: Gradebook | None = None

    def book(self) -> Gradebook:
        """The grades on disk. If anyone has changed them, the reports follow shortly."""
        book = self.folder.book()
        if book is not self._book or self.trouble:
            self._book = book
            if self._timer:
                self._timer.cancel()
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(_PAUSE, self._writer.submit, self._write_reports)
        return book

    def note_request(self) -> None:
        self._busy_until = time.monotonic() + _RIGHT_OF_WAY

    def take_notes(self) -> list[str]:
        notes = [*self.folder.notes, *self._reports.notes]
        self.folder.notes, self._reports.notes = [], []
        return [*notes, *filter(None, [self.trouble])]

    def finish(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._writer.shutdown()
        self._write_reports()
        self.folder.notes = self.take_notes()

    def _give_way(self) -> None:
        while (rest := self._busy_until - time.monotonic()) > 0:
            time.sleep(rest)

    def _write_reports(self) -> None:
        try:
            self._reports.write()
            self.trouble = ""
        except Exception as error:  # in a thread, so nobody else would hear of it
            self.trouble = f"The marks are saved, but the files that follow them are not: {error}"


@dataclass(frozen=True)
class LiveLinks:
    """The server's addresses."""

    root: str
    store: Store
    live = True

    def person(self, grade: Grade) -> str:
        return f"{self.root}person/{quote(grade.key, safe='')}"

    def feedback(self, grade: Grade) -> str:
        return f"{self.root}feedback/{quote(grade.key, safe='')}"

    def question(self, question: str, grade: Grade | None = None) -> str:
        return f"{self.root}mark/{quote(question)}/{quote(grade.key, safe='') if grade else ''}"

    def figure(self, grade: Grade, question: str) -> str | None:
        if not self.store.figure(grade.hand_in.run, question).exists():
            return None
        return f"{self.root}figure/{grade.hand_in.run}/{quote(question)}"

    def file(self, file: File) -> str:
        return f"{self.root}file/{file.content}"
