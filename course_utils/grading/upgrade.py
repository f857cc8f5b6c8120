"""Finding the person for a row of marks.csv that names none, as no row of format 1 does."""

import re
from base64 import b64encode
from contextlib import suppress
from functools import cache
from pathlib import Path

from markupsafe import escape

from ..exercises.ids import own_id
from ..files import digest
from .decisions import join
from .marks import KEY, Row, holds_anything
from .matching import NO_VERSION, ask_about
from .results import Result
from .roll import File, HandIn, Person, Roll
from .spreadsheets import as_typed, number_text, read_table
from .store import Store
from .systems import Listing, read_labels, recognise


def adopt_rows(roll: Roll, rows: list[Row], out: Path, store: Store) -> None:
    """Give each row the key of the person with its file, or else of a new person."""
    strays = [row for row in rows if row["file"] and row[KEY] not in roll.people]
    first_time = not roll.people
    for row in strays:
        known = [(p, one) for p, one in roll.hand_ins() if one.file.path == row["file"]]
        same = [(p, one) for p, one in known if one.version.startswith(row["version"])]
        keys = {person.key for person, _ in (same if row[KEY] else same or known)}
        if len(keys) == 1:
            row[KEY] = keys.pop()
    strays = [r for r in strays if r[KEY] not in roll.people and (first_time or holds_anything(r))]
    if not strays:
        return
    listing = Listing([row["file"] for row in strays])
    system = roll.system or recognise(listing)
    labels = read_labels(system, listing)
    roll.system = roll.system or (system if labels else "")
    reports, new = _Reports(out, store), {}
    for row in strays:
        if row["file"] not in new or row[KEY]:
            one = reports.hand_in(row)
            if label := labels.get(row["file"]):
                one.account, one.prefix, one.when = label.account, label.prefix, label.when
            new[row["file"]] = roll.add_person(one, row[KEY])
        row[KEY] = new[row["file"]].key

    marked = {row[KEY] for row in rows if holds_anything(row)}
    accounts: dict[str, Person] = {}
    for person in list(new.values()):  # format 1 had a row for each of a person's files
        if person.account:
            other = accounts.setdefault(person.account.key, person)
            if other is not person and not {person.key, other.key} <= marked:
                accounts[person.account.key] = join(roll, person, other, marked)
    if not first_time:
        ask_about(roll, [person for person in new.values() if person.key in roll.people], marked)


class _Reports:
    """Format 1 did not record whose each run was, but its reports show it."""

    def __init__(self, out: Path, store: Store) -> None:
        self.out, self.store = out, store
        self.runs = cache(store.released)
        self.grades: dict[str, Row] = {}
        with suppress(OSError, ValueError, KeyError):  # the teacher was free to edit or delete it
            header, rows = read_table(out / "grades.csv")
            named = [dict(zip(header, map(as_typed, row), strict=True)) for row in rows]
            self.grades = {row["file"]: row for row in named}

    def hand_in(self, row: Row) -> HandIn:
        grade = self.grades.get(row["file"], {})
        student = grade.get("student", row["student"])  # a spreadsheet makes 7 of "007"
        one = HandIn(File(row["file"]), row["version"], student=own_id(student))
        if "changed since you marked it" in grade.get("flags", ""):
            one.version = "changed"
        one.telling = bool(one.student) and one.version not in (*NO_VERSION, "changed")
        words = re.sub(r"[^\w-]+", "_", row["file"].removesuffix(".ipynb")).strip("_-")
        name = f"{words.encode()[:120].decode(errors='ignore')}-{digest(row['file'])[:6]}.html"
        path = self.out / "feedback" / name
        page = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
        fits = {
            key: self._fit(key, result, grade, page)
            for key, result in self.runs().items()
            if result.student == student and result.answers and (page or grade)
        }
        one.run = max(reversed(fits), key=fits.__getitem__, default="")
        if not one.run:
            reason = grade.get("status", "").partition(": ")[2]
            one.problem = reason or "its file is not in this folder; grade it again"
        return one

    def _fit(self, key: str, result: Result, grade: Row, page: str) -> int:
        """Minus the number of things in a run that the person's reports do not show."""
        shown = []
        for name, answer in result.answers.items():
            if answer.points is not None:
                shown.append(grade.get(name) == number_text(answer.points))
            shown.append(escape(answer.text) in page)
            if (figure := self.store.figure(key, name)).exists():
                shown.append(b64encode(figure.read_bytes()).decode() in page)
            elif f'alt="Your figure for {name}"' in page:
                shown.append(False)
            if not answer.text and f'<h2>Your {name}</h2>\n<p class="prose">' in page:
                shown.append(False)
        return -shown.count(False)
