"""Sorting a download's files. Each is a hand-in or an attachment, or is ignored for a reason."""

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from ..files import digest
from .roll import File, HandIn
from .submissions import Copies, Download
from .systems import Label
from .work import Unreadable, Work, read_work

EMPTY = f"f{digest(b'')[:10]}"  # the core version of a file with nothing in it
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm", ".zip")


def work_of(hand_in: HandIn, copies: Copies) -> Work:
    """The notebook and the files that it can open. Raises `Unreadable`."""
    if hand_in.file.problem:
        raise Unreadable(hand_in.file.problem)
    beside = {
        file.name: partial(copies.read, file.content)
        for file in hand_in.attachments
        if file.content and file.name
    }
    return read_work(copies.read(hand_in.file.content), beside)


def sort_files(download: Download, labels: dict[str, Label], copies: Copies) -> list[HandIn]:
    """The hand-ins. Files that belong to none are added to `download.ignored`."""
    sorter = _Sorter(copies, str(download.source))
    by_account, loose = defaultdict(list), []
    for path, file in download.files.items():
        label = labels.get(path)
        name = PurePosixPath(label.name if label else path).name
        if re.match(r"\.\S|~\$", name) and not name.lower().endswith(".ipynb"):
            download.ignored[path] = "a hidden file"
        elif label:
            by_account[label.account.key].append((replace(file, name=label.name), label))
        elif labels and name == "index.html":
            download.ignored[path] = "the learning system's list of the submissions"
        else:
            loose.append(replace(file, name=path))
    found = [one for files in by_account.values() for one in sorter.of_account(files)]
    return sorted([*found, *sorter.of_nobody(loose)], key=lambda one: one.file.path)


@dataclass
class _Sorter:
    copies: Copies
    source: str

    def of_account(self, files: list[tuple[File, Label]]) -> list[HandIn]:
        """A hand-in for each notebook of each attempt. Other attempts add to the last of those."""
        labels = {file.path: label for file, label in files}
        attempts = defaultdict(list)
        for file, label in sorted(files, key=lambda pair: (pair[1].when, pair[1].receipt)):
            attempts[label.attempt].append(file)
        notebooks = {attempt: self._notebooks(files) for attempt, files in attempts.items()}
        last = next((a for a in reversed(attempts) if notebooks[a]), next(reversed(attempts)))
        for attempt in [a for a in attempts if a != last and not notebooks[a]]:
            attempts[last] += attempts.pop(attempt)
        found = []
        for attempt, together in attempts.items():
            mains = notebooks[attempt] or [min(together, key=partial(_rank, labels))]
            others = [file for file in together if file not in mains]
            for main in mains:
                label = labels[main.path]
                one = self._hand_in(main, [f for f in others if not labels[f.path].receipt])
                if label.account.system == "canvas":
                    one.attachments += _first_names(one.attachments)
                one.attachments += [replace(f, name="") for f in others if labels[f.path].receipt]
                found.append(
                    replace(one, account=label.account, prefix=label.prefix, when=label.when)
                )
        return found

    def of_nobody(self, files: list[File]) -> list[HandIn]:
        """Without a system's label, a file joins a notebook only on evidence; else it is alone."""
        notebooks = [file for file in files if self._is_notebook(file)]
        homes = _own_folders([PurePosixPath(file.path) for file in notebooks])
        stems = {_stem(file.path): file.path for file in notebooks}
        attached, unclaimed = defaultdict(list), []
        for file in sorted(set(files) - set(notebooks), key=lambda file: file.path):
            home = next((homes[f] for f in PurePosixPath(file.path).parents if f in homes), None)
            if owner := stems.get(_stem(file.path), home):
                attached[owner].append(file)
            else:
                unclaimed.append(file)
        helpers = [file for file in unclaimed if not file.path.lower().endswith(_DOCUMENTS)]
        found = []
        for notebook in notebooks:
            own = attached[notebook.path]
            found.append(self._hand_in(notebook, [*own, *self._named(notebook, helpers)]))
        used = {file.path for one in found for file in one.attachments}
        return [*found, *(self._hand_in(file, []) for file in unclaimed if file.path not in used)]

    def _hand_in(self, main: File, others: list[File]) -> HandIn:
        one = HandIn(main, "", [_beside(main, file) for file in others], self.source)
        rest: list[object] = [sorted(file.content for file in others)]
        try:
            work = work_of(one, self.copies)
            core = f"v{digest(work.code)[:10]}"  # a letter, so that no spreadsheet sees a number
            rest.append(work.prose)
        except Unreadable:
            core = f"f{main.content[:10]}" if main.content else EMPTY
        return replace(one, version=f"{core}-{digest(rest)[:6]}")

    def _named(self, notebook: File, files: list[File]) -> list[File]:
        """The files that a notebook's code names."""
        near = [_beside(notebook, file) for file in files]
        try:
            named = work_of(HandIn(notebook, "", near), self.copies).files if near else {}
        except Unreadable:
            return []
        return [file for file, seen in zip(files, near, strict=True) if seen.name in named]

    def _notebooks(self, files: list[File]) -> list[File]:
        """One person's notebooks. Those that open no homework, such as lessons, come second."""
        notebooks = [file for file in files if self._is_notebook(file)]
        if len(notebooks) < 2:
            return notebooks
        return [file for file in notebooks if self._may_answer(file)] or notebooks[:1]

    def _is_notebook(self, file: File) -> bool:
        if file.path.lower().endswith(".ipynb"):
            return True
        try:
            return bool(work_of(HandIn(file, ""), self.copies).code)
        except Unreadable:
            return False

    def _may_answer(self, notebook: File) -> bool:
        try:
            return any("homework" in c for c in work_of(HandIn(notebook, ""), self.copies).code)
        except Unreadable:
            return True


def _rank(labels: dict[str, Label], file: File) -> tuple[bool, bool]:
    """Which file stands for a person who sent no notebook: a document, and never a receipt."""
    return labels[file.path].receipt, not file.path.lower().endswith(_DOCUMENTS)


def _beside(notebook: File, file: File) -> File:
    """The file, named as the notebook would open it."""
    folder = posixpath.dirname(notebook.name)
    return replace(file, name=file.name.removeprefix(f"{folder}/") if folder else file.name)


def _first_names(files: list[File]) -> list[File]:
    """Canvas calls a second upload of mine.py "mine-1.py", and the notebook does not."""
    renamed = [replace(file, name=re.sub(r"-\d+(\.\w+)$", r"\1", file.name)) for file in files]
    return [file for file in renamed if all(file.name != other.name for other in files)]


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0].casefold()


def _own_folders(notebooks: list[PurePosixPath]) -> dict[PurePosixPath, str]:
    """The folders that are one person's, with the notebook in each. `late/` may be anyone's."""
    counts = Counter(folder for path in notebooks for folder in path.parents)
    names = Counter(path.name for path in notebooks)
    alone = [path for path in notebooks if path.parent.name and counts[path.parent] == 1]
    one_each = len(alone) == len(notebooks) > 2
    homes = {}
    for path in alone:
        zips = [f for f in path.parents if f.suffix.lower() == ".zip" and counts[f] == 1]
        if zips or one_each or names[path.name] > 1:
            homes[zips[0] if zips else path.parent] = str(path)
    return homes
