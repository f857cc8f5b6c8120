"""Reading a download: a folder, a zip or one file. Each file is copied, under its fingerprint."""

import io
import os
import posixpath
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from ..files import digest, write_atomically
from .limits import MB
from .roll import File
from .work import LARGEST_FILE

MOST_FILES = 10_000
MOST_IN_OWN_ZIP = 500
LARGEST_CLASS = 10_240 * MB
_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", ".DS_Store"}
_LITTER |= {".git", ".ipynb_checkpoints", ".virtual_documents", ".venv", "site-packages"}


@dataclass(frozen=True)
class Copies:
    """The class's own copy of every file. No name that a student chose reaches the disk."""

    folder: Path

    def keep(self, content: bytes) -> str:
        name = digest(content)[:32]
        if not (self.folder / name).exists():
            write_atomically(self.folder / name, content)
        return name

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()


@dataclass
class Download:
    """The files by their paths, and the reason for each path that was passed over."""

    source: Path
    files: dict[str, File] = field(default_factory=dict)
    ignored: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Entry:
    path: str
    size: int
    open: Callable[[], IO[bytes]]


def read_download(source: Path, copies: Copies, skip: dict[Path, str]) -> Download:
    """Every file in `source` and in the students' own zips. `skip` has the teacher's own paths."""
    download = Download(source.resolve())
    reader = _Reader(download, copies)
    with ExitStack() as stack:
        if source.is_dir():
            found = reader.in_folder({path.resolve(): why for path, why in skip.items()})
        elif source.suffix.lower() == ".zip":
            try:
                found = reader.in_zip(stack.enter_context(zipfile.ZipFile(source)))
            except zipfile.BadZipFile as error:
                raise ValueError(f"{source} is not a whole zip. Download it again.") from error
        else:
            found = iter([_on_disk(source, source.name)])
        entries = list(islice(found, MOST_FILES + 1))
        reader.count(entries)
        for entry in sorted(entries, key=lambda entry: entry.path):
            reader.take(entry, unpack=True)
    if not download.files:
        raise ValueError(f"There are no submissions in {source}.")
    return download


@dataclass
class _Reader:
    download: Download
    copies: Copies
    files: int = 0
    size: int = 0

    def in_folder(self, skip: dict[Path, str]) -> Iterator[_Entry]:
        def unlisted(error: OSError) -> None:
            raise error

        root = self.download.source
        for folder, folders, files in os.walk(root, onerror=unlisted):
            names, folders[:] = [*folders, *files], []
            for name in names:
                path = Path(folder, name)
                within = path.relative_to(root).as_posix()
                if path in skip:
                    self.download.ignored[_spelled(within)] = skip[path]
                elif self._is_litter(within):
                    continue
                elif path.is_dir() and not path.is_symlink():
                    folders.append(name)
                elif path.is_file() and not path.is_symlink():
                    yield _on_disk(path, within)
                else:
                    yield _Entry(within, 0, _refuse_link)

    def in_zip(self, archive: zipfile.ZipFile, folder: str = "") -> Iterator[_Entry]:
        for member in archive.infolist():
            path = folder + member.filename.replace("\\", "/")
            if not path.endswith("/") and not self._is_litter(path):
                yield _Entry(path, member.file_size, partial(archive.open, member))

    def count(self, entries: list[_Entry]) -> None:
        self.files += len(entries)
        self.size += sum(entry.size for entry in entries if entry.size <= LARGEST_FILE)
        if self.files > MOST_FILES or self.size > LARGEST_CLASS:
            limit = f"{MOST_FILES:,} files or {LARGEST_CLASS // MB // 1024} GB"
            raise ValueError(f"{self.download.source} holds more than {limit}. Grade it in parts.")

    def take(self, entry: _Entry, unpack: bool = False) -> None:
        path = first = _spelled(entry.path)
        copies = 1
        while path in self.download.files:  # a zip can hold one name twice
            copies += 1
            path = f" ({copies})".join(posixpath.splitext(first))
        if entry.size > LARGEST_FILE:
            too_large = f"the file is larger than {LARGEST_FILE // MB} MB"
            self.download.files[path] = File(path, problem=too_large)
            return
        try:
            with entry.open() as stream:
                content = stream.read(LARGEST_FILE)
        except Exception as error:  # zipfile alone has half a dozen kinds
            self.download.files[path] = File(path, problem=f"the file cannot be read ({error})")
            return
        problem = self._unpack(path, content) if unpack and path.lower().endswith(".zip") else ""
        if problem is not None:
            self.download.files[path] = File(path, self.copies.keep(content), problem)

    def _unpack(self, path: str, content: bytes) -> str | None:
        """Take the files of a student's own zip in its place, or else say why not."""
        try:
            entries = list(self.in_zip(zipfile.ZipFile(io.BytesIO(content)), f"{path}/"))
        except Exception:
            return "the zip is cut short or damaged"
        if not any(entry.path.lower().endswith(".ipynb") for entry in entries):
            return "the zip holds no notebook"
        if len(entries) > MOST_IN_OWN_ZIP or sum(entry.size for entry in entries) > LARGEST_FILE:
            return f"the zip holds more than {MOST_IN_OWN_ZIP} files or {LARGEST_FILE // MB} MB"
        self.count(entries)
        for entry in entries:
            self.take(entry)
        return None

    def _is_litter(self, path: str) -> bool:
        parts = PurePosixPath(path).parts
        for k, part in enumerate(parts):
            if part in _LITTER or (part.startswith("._") and k == len(parts) - 1):
                litter = _spelled("/".join(parts[: k + 1]))
                self.download.ignored[litter] = "left by a program, not handed in"
                return True
        return False


def _on_disk(path: Path, within: str) -> _Entry:
    return _Entry(within, path.stat().st_size, lambda: path.open("rb"))


def _refuse_link() -> IO[bytes]:
    raise OSError("it is a link or a device, and those are not followed")


def _spelled(path: str) -> str:
    """One spelling for each name on every system."""
    return unicodedata.normalize("NFC", path.encode(errors="replace").decode())
