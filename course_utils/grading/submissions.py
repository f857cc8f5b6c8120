"""Finding the submissions in a folder, a zip or one file. A zip is read, never unpacked."""

import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from ..files import digest
from .judging import Result
from .limits import MB
from .owners import Owner, owner_of
from .work import Unreadable, Work, read_work

MOST_FILES = 10_000
LARGEST_FILE = 50 * MB
LARGEST_CLASS = 10_240 * MB
_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Submission:
    """`file` is the path within the folder or zip."""

    file: str
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def owner(self) -> Owner | None:
        return owner_of(self.file)

    def work(self) -> Work:
        if self.size > LARGEST_FILE:
            raise Unreadable(f"the file is larger than {LARGEST_FILE // MB} MB")
        try:
            with self.open() as stream:
                content = stream.read(LARGEST_FILE)
        except Exception as error:  # zipfile alone has half a dozen kinds
            raise Unreadable(f"the file cannot be read ({error})") from error
        return read_work(content)

    def version(self) -> str:
        try:
            return f"v{digest(self.work().code)[:10]}"  # a spreadsheet must not see a number
        except Unreadable:
            return "unreadable"


@dataclass(frozen=True)
class Graded:
    """`key` finds the figures in the store; `version` changes whenever the code does."""

    submission: Submission
    result: Result
    key: str = ""
    version: str = ""
    reused: bool = False


@contextmanager
def open_submissions(source: Path, skip: list[Path]) -> Iterator[list[Submission]]:
    """Every submission in `source`, in order of name, but for the paths in `skip`."""
    with ExitStack() as stack:
        if source.is_dir():
            found = _in_folder(source.resolve(), [path.resolve() for path in skip])
        elif source.suffix.lower() == ".zip":
            try:
                found = _in_zip(stack.enter_context(zipfile.ZipFile(source)))
            except zipfile.BadZipFile as error:
                raise ValueError(f"{source} is not a whole zip. Download it again.") from error
        else:
            found = iter([_on_disk(source, source.name)])
        files = list(islice(found, MOST_FILES + 1))
        if len(files) > MOST_FILES or sum(file.size for file in files) > LARGEST_CLASS:
            limit = f"{MOST_FILES:,} files or {LARGEST_CLASS // MB // 1024} GB"
            raise ValueError(f"{source} holds more than {limit}. Grade it in parts.")
        if not files:
            raise ValueError(f"There are no submissions in {source}.")
        yield _named_apart(_without_attachments(sorted(files, key=lambda one: one.file)))


def _in_folder(folder: Path, skip: list[Path]) -> Iterator[Submission]:
    for path in folder.rglob("*"):
        file = path.relative_to(folder).as_posix()
        if _is_litter(file) or any(path.is_relative_to(other) for other in skip):
            continue
        if path.is_symlink():
            yield Submission(file, 0, _refuse_link)
        elif path.is_file():
            yield _on_disk(path, file)


def _on_disk(path: Path, file: str) -> Submission:
    return Submission(file, path.stat().st_size, lambda: path.open("rb"))


def _refuse_link() -> IO[bytes]:
    raise OSError("it is a link, and links are not followed")


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Submission]:
    for member in archive.infolist():
        file = member.filename.replace("\\", "/")
        if not file.endswith("/") and not _is_litter(file):
            yield Submission(file, member.file_size, partial(archive.open, member))


def _is_litter(file: str) -> bool:
    parts = PurePosixPath(file).parts
    return any(part in _LITTER or (part.startswith(".") and part != "..") for part in parts)


def _named_apart(files: list[Submission]) -> list[Submission]:
    """One spelling for each name on every system, and a number for a name that is repeated."""
    named: dict[str, Submission] = {}
    for one in files:
        name = first = unicodedata.normalize("NFC", one.file.encode(errors="replace").decode())
        copies = 1
        while name in named:
            copies += 1
            name = f"{first} ({copies})"
        named[name] = Submission(name, one.size, one.open)
    return list(named.values())


def _without_attachments(files: list[Submission]) -> list[Submission]:
    """Drop a PDF or a data file if its owner also handed in a notebook."""

    def sender(one: Submission) -> object:
        path = PurePosixPath(one.file)
        own_folder = len(path.parts) > 1 and notebooks_in.get(path.parent) == 1
        return one.owner or (path.parent if own_folder and many_folders else path.with_suffix(""))

    notebooks = [one for one in files if one.file.lower().endswith(".ipynb")]
    notebooks_in = Counter(PurePosixPath(one.file).parent for one in notebooks)
    many_folders = len(notebooks_in) > 1
    senders, kept = set(map(sender, notebooks)), set(notebooks)
    return [one for one in files if one in kept or sender(one) not in senders]
