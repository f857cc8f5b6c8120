"""What a student hands in: a notebook's cells and pictures, and the files that go with it."""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from .limits import MB

LARGEST_FILE = 50 * MB  # a notebook, or all its helper files together
PNG = b"\x89PNG"
_CODE_OR_DATA = (".py", ".csv")  # any other file may hold an essay or a figure
_IMPORT_LINE = re.compile(r"^.*(?:import|%run|%load).*", re.MULTILINE)

Beside = Mapping[str, Callable[[], bytes]]  # by POSIX path from the notebook's folder


class Unreadable(Exception):
    """A file that holds no notebook. The message says what it is instead."""


@dataclass(frozen=True)
class Work:
    """Only `code` and the helper `files` can earn automatic points.

    The rest may hold an essay or a figure: `prose` is the other cells, `pictures` the PNGs saved in
    the notebook, and `documents` the names of the PDFs and the like that came with it.
    """

    code: list[str]
    prose: list[str] = field(default_factory=list)
    pictures: list[bytes] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    documents: list[str] = field(default_factory=list)


def read_work(content: bytes, beside: Beside | None = None) -> Work:
    """Read a notebook, and those of the files `beside` it that its code names."""
    if not content.strip():
        raise Unreadable("the file is empty")
    try:
        cells = json.loads(content)["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        prose = ["".join(cell.get("source", "")) for cell in cells if cell["cell_type"] != "code"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        if b'"cells"' in content[:2000]:
            raise Unreadable("the notebook is cut short or damaged") from error
        raise Unreadable("the file is not a notebook") from error
    beside = beside or {}
    pictures = [png for cell in cells for png in _pictures(cell)]
    documents = sorted(name for name in beside if not name.lower().endswith(_CODE_OR_DATA))
    return Work(code, prose, pictures, _helpers("\n".join(code), beside), documents)


def _pictures(cell: dict[str, Any]) -> Iterator[bytes]:
    """What a cell drew, or what was pasted into it. Damage here is no reason not to grade."""
    with suppress(ValueError, TypeError, AttributeError):
        drawn = [output.get("data", {}) for output in cell.get("outputs", [])]
        for bundle in [*drawn, *cell.get("attachments", {}).values()]:
            if (png := b64decode("".join(bundle.get("image/png", "")))).startswith(PNG):
                yield png


def _helpers(code: str, beside: Beside) -> dict[str, bytes]:
    """The files that the code names, and those that they name in turn."""
    files, unread, size = dict[str, bytes](), [code], 0
    while unread:
        for name in _named(unread.pop(), [name for name in beside if name not in files]):
            files[name] = beside[name]()
            size += len(files[name])
            if size > LARGEST_FILE:
                raise Unreadable(f"its helper files are larger than {LARGEST_FILE // MB} MB")
            if name.endswith((".py", ".ipynb")):
                unread.append(files[name].decode(errors="replace"))
    return dict(sorted(files.items()))


def _named(code: str, names: list[str]) -> Iterator[str]:
    """A file is named in full, by an import, or by a pattern such as *.csv or {k}.csv."""
    words = set(re.findall(r"\w+", code))
    imported = set(re.findall(r"\w+", "\n".join(_IMPORT_LINE.findall(code))))
    patterns = set(re.findall(r"[*}](\.\w+)[\"']", code))
    for name in filter(_stays_inside, names):
        path = PurePosixPath(name)
        folders = path.parts[:-1]
        if folders and not words.issuperset(re.findall(r"\w+", folders[0])):
            continue
        is_imported = path.suffix == ".py" and not imported.isdisjoint([*folders[:1], path.stem])
        if is_imported or path.suffix in patterns or (path.suffix and path.name in code):
            yield name


def _stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    return not path.anchor and ".." not in path.parts
