"""Every state that a row of marks.csv has had, so that an old copy cannot undo newer marks.

A spreadsheet saves the whole file as it was when opened. Each row carries its `revision`, and the
history knows that revision's cells, so the teacher's edits can be told from what is merely old.
"""

import json
import os
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from .marks import KEY, TO_CHECK, Row, same_cell
from .spreadsheets import read_number


def revision_of(row: Row) -> int:
    return int(read_number(row.get("revision", "")) or 0)


class History:
    """A file of JSON lines that only grows. A later line for a revision replaces an earlier one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._states: dict[str, dict[int, Row]] = defaultdict(dict)
        self._unsaved: dict[tuple[str, int], Row] = {}
        self._read_up_to = 0

    def load(self) -> None:
        """Read what has been added, and forget what was not saved."""
        self._unsaved = {}
        size = self.path.stat().st_size if self.path.exists() else 0
        if size < self._read_up_to:
            self._states.clear()
            self._read_up_to = 0
        if size > self._read_up_to:
            with self.path.open("rb") as stream:
                stream.seek(self._read_up_to)
                for line in stream:
                    with suppress(ValueError):  # a crash can cut a line short
                        entry = json.loads(line)
                        self._states[entry["person"]][entry["revision"]] = entry["cells"]
            self._read_up_to = size

    def catch_up(self, row: Row, columns: list[str], absent: list[str]) -> bool:
        """Bring a row up to date, keeping its edits. True if it had lost marks.

        `absent` lists the columns that the file lacks, which says nothing about their cells.
        """
        states, revision = self._states[row[KEY]], revision_of(row)
        last = max(states, default=0)
        base = states.get(revision, {})
        lost = {name: base[name] for name in absent if name in base}
        row |= lost
        if revision >= last or not states:
            return bool(lost)
        if revision >= 0:
            self.note(row, columns)
        newer, theirs = states[last], dict(row)
        edited = [n for n in columns if not same_cell(row.get(n, ""), base.get(n, ""))]
        row |= {name: newer.get(name, "") for name in columns if name not in edited}
        clashes = [
            f"{name} was {newer[name]!r}, and a copy of marks.csv that had not seen that "
            f"made it {row.get(name, '')!r}"
            for name in edited
            if name in newer
            and not any(same_cell(newer[name], other.get(name, "")) for other in (base, row))
        ]
        if not edited and (row["version"] or not base):
            row["version"] = newer.get("version", "")
        row[TO_CHECK] = "; ".join(filter(None, [row.get(TO_CHECK, ""), *clashes]))
        row["revision"] = str(last + 1)
        return any(not same_cell(row.get(name, ""), theirs.get(name, "")) for name in columns)

    def emptied(self, row: Row, columns: list[str]) -> Row:
        """The latest cells that the row no longer has."""
        states = self._states[row[KEY]]
        latest = states[max(states)] if states else {}
        return {n: latest[n] for n in columns if n in latest and not row.get(n, "").strip()}

    def note(self, row: Row, columns: list[str]) -> None:
        """Remember the row as its revision now stands."""
        cells = {name: row[name] for name in columns if row.get(name)}
        cells |= {"version": row["version"]} if cells else {}
        revision, states = revision_of(row), self._states[row[KEY]]
        if cells != states.get(revision, None if revision else {}):
            self._unsaved[row[KEY], revision] = cells

    def save(self) -> None:
        if not self._unsaved:
            return
        time = datetime.now().isoformat(timespec="seconds")
        entries = [
            {"time": time, "person": key, "revision": revision, "cells": cells}
            for (key, revision), cells in self._unsaved.items()
        ]
        with self.path.open("a", encoding="ascii") as stream:
            stream.write("".join(f"\n{json.dumps(entry)}" for entry in entries))
            stream.flush()
            os.fsync(stream.fileno())
        self.load()
