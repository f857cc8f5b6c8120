"""The results already computed, kept in the output folder so that a run can resume.

A run is KEY.json (the result) and KEY-QUESTION.png for each figure.
Format 1 has no "format" field. Nothing here is ever deleted.
"""

import json
import secrets
import site
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from ..files import digest, write_atomically
from ..locations import PACKAGE
from .limits import Limits
from .results import Answer, Result
from .work import Work

FORMAT = 2
# In format 1, a function that printed or warned was taken for a call to the course's package.
_DOUBTFUL = "This one is for you to write: use NumPy, not course_utils."
_TO_BE_CHECKED = Answer("waiting", "Your teacher will check this answer again.", None)


class Store:
    """A result is reused while the work, the limits, the homework and the packages are the same."""

    def __init__(
        self, out: Path, limits: Limits | None = None, own_homework: Sequence[Path] = ()
    ) -> None:
        self.folder = out / "runs"
        self._limits, self._own_homework = limits or Limits(), own_homework

    @cached_property
    def seed(self) -> int:
        """Draws the inputs that students have not seen."""
        file = self.folder / "seed"
        if not file.exists():
            write_atomically(file, str(secrets.randbits(63)))
        return int(file.read_text())

    @cached_property
    def _setting(self) -> str:
        sources = [*sorted(PACKAGE.rglob("*.py")), *self._own_homework]
        files = [(path.name, digest(path.read_bytes())) for path in sources]
        folders = map(Path, [*site.getsitepackages(), site.getusersitepackages()])
        installed = sorted(path.name for folder in folders for path in folder.glob("*.dist-info"))
        return digest([self.seed, asdict(self._limits), files, installed])

    def key(self, work: Work) -> str:
        """The name under which the result of this work is kept."""
        content = list(map(digest, [*work.pictures, *work.files.values()]))
        names = [list(work.files), work.documents]
        return digest([self._setting, work.code, work.prose, names, content])[:24]

    def figure(self, key: str, question: str) -> Path:
        """Where a figure is kept."""
        return self.folder / f"{key}-{question}.png"

    def load(self, key: str) -> Result | None:
        """The stored result, in any format, or None if there is none."""
        stored = _read(self.folder / f"{key}.json")
        if stored is None:
            return None
        result = Result.from_plain(stored)
        if "format" in stored:
            return result
        doubtful = [name for name, one in result.answers.items() if one.message == _DOUBTFUL]
        flags = [f"{name} needs the notebook graded again, or your mark" for name in doubtful]
        answers = result.answers | dict.fromkeys(doubtful, _TO_BE_CHECKED)
        return replace(result, answers=answers, flags=result.flags + flags)

    def released(self) -> dict[str, Result]:
        """The results in format 1, by key, the oldest first."""
        found = {}
        for path in sorted(self.folder.glob("*.json"), key=lambda path: path.stat().st_mtime):
            stored = _read(path) or {}
            if "answers" in stored and "format" not in stored and (result := self.load(path.stem)):
                found[path.stem] = result
        return found

    def save(self, key: str, result: Result, figures: dict[str, bytes]) -> None:
        """The result goes last, so a stored run is always complete."""
        for question, png in figures.items():
            write_atomically(self.figure(key, question), png)
        text = json.dumps({"format": FORMAT, **asdict(result)})
        write_atomically(self.folder / f"{key}.json", text)


def _read(path: Path) -> dict | None:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
