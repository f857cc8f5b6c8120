"""Moodle's offline grading worksheet, read by its English headers or else by Moodle's layout."""

import re
from collections import defaultdict
from html import escape
from pathlib import Path

from .spreadsheets import as_text, read_number, read_table
from .systems import Account


class Worksheet:
    """`grade` and `comments` are positions of columns. `name` is what messages call the file."""

    def __init__(self, path: Path, grade_column: str = "", name: str = "") -> None:
        self.name = name or str(path)
        self.header, self.rows = read_table(path, self.name)
        self._names = [name.casefold() for name in self.header]
        self._identifier = self._column("identifier", 0)
        ids = [re.findall(r"\d+", row[self._identifier]) for row in self.rows]
        if not self.rows or any(len(found) != 1 for found in ids):
            raise ValueError(
                f"{self.name} is not a Moodle grading worksheet: under one row of headers, each "
                'row should start with an identifier such as "Participant 123".'
            )
        self.ids = [found[0] for found in ids]
        if grade_column and grade_column not in self.header:
            raise ValueError(f"{self.name} has no column {grade_column!r}, only {self.header}.")
        self.grade = self.header.index(grade_column) if grade_column else self._grade_column()
        self.maximum = self._maximum()
        dates = [k for k, name in enumerate(self.header) if _is_date(name)]
        comments = self._column("feedback comments", dates[-1] + 1 if dates else len(self.header))
        self.comments = comments if comments < len(self.header) else None
        english = "identifier" in self._names
        self._full_name = self._column("full name", 1 if self.grade > 1 and not english else -1)

    def rows_of(self, accounts: list[Account]) -> dict[str, list[int] | str]:
        """For each account's key, its rows, or else why it has none. A team has a row for each."""
        teams = self._team_column(accounts)
        positions = {number: k for k, number in enumerate(self.ids)}
        members = defaultdict(list)
        for k, row in enumerate(self.rows if teams >= 0 else []):
            for spelling in _spellings(row[teams]):
                members[spelling].append(k)
        found: dict[str, list[int] | str] = {}
        for account in accounts:
            own = positions.get(account.id)
            if teams >= 0:
                found[account.key] = self._team_rows(account, teams, members, own)
            elif own is None:
                found[account.key] = "not in the worksheet"
            elif not self._is_called(own, account.name):
                name = self.rows[own][self._full_name]
                found[account.key] = f"in the worksheet, participant {account.id} is {name}"
            else:
                found[account.key] = [own]
        return found

    def enrolled(self, accounts: list[Account]) -> list[Account]:
        """Everyone in the worksheet, or every team. Those among `accounts` are given as there."""
        if (teams := self._team_column(accounts)) >= 0:
            known = {_plain(account.name): account for account in accounts}
            names = dict.fromkeys(row[teams] for row in self.rows)
            return [known.get(_plain(name), Account("moodle", "", name)) for name in names]
        column = self._full_name if self._full_name >= 0 else self._identifier
        pairs = zip(self.ids, self.rows, strict=True)
        return [Account("moodle", number, row[column]) for number, row in pairs]

    def _team_column(self, accounts: list[Account]) -> int:
        """Moodle adds it, between the status and the grade, only for teams. Otherwise -1."""
        if "group" in self._names:
            return self._names.index("group")
        names = {_plain(account.name) for account in accounts} - {""}
        hits = [
            len(names.intersection(s for row in self.rows for s in _spellings(row[k])))
            + sum(
                any(n.startswith(f"{team}-") for n in names)
                for team in {_plain(row[k]) for row in self.rows if k > 1}
            )
            for k in range(self.grade)
        ]
        best = hits.index(max(hits)) if hits else 0
        return best if best > 1 and best != self._full_name else -1

    def _team_rows(
        self, account: Account, teams: int, members: dict[str, list[int]], k: int | None
    ) -> list[int] | str:
        name = _plain(account.name)
        if name not in members and k is not None:  # up to Moodle 4.0: team-member_participant
            team = _plain(self.rows[k][teams])
            name = team if name.startswith(f"{team}-") else name
        rows = members.get(name, [])
        if len({self.rows[k][teams] for k in rows}) > 1:
            return "two teams in the worksheet have its name"
        return rows or "the worksheet is for teams, and has none of its name"

    def _is_called(self, k: int, name: str) -> bool:
        """The number in a file's name may be a team's, or from another assignment."""
        if self._full_name < 0 or not name:
            return True
        row = self.rows[k]
        blind = _plain(row[self._identifier]).startswith(_plain(name)[:6])
        words = [set(re.findall(r"\w+", _plain(one))) for one in (name, row[self._full_name])]
        return blind or not words[1] or bool(words[0] & words[1])

    def _column(self, english: str, otherwise: int) -> int:
        return self._names.index(english) if english in self._names else otherwise

    def _cells(self, column: int) -> set[str]:
        return {row[column].strip() for row in self.rows if column < len(row)}

    def _grade_column(self) -> int:
        """The word in "Last modified (grade)", or else the column before the maximum or scale."""
        bracketed = {"grade", *re.findall(r"\((.+)\)", "\n".join(self._names))}
        found = [k for k, name in enumerate(self._names) if name in bracketed] or [
            k
            for k in range(1, len(self.header))
            if len(after := self._cells(k + 1)) == 1
            and ("\n" in min(after) or read_number(min(after)) is not None)
            and ("\n" in min(after) or all(map(_is_grade, self._cells(k))))
        ]
        if len(found) != 1:
            raise ValueError(f"Which column of {self.name} is the grade? Give --grade-column.")
        return found[0]

    def _maximum(self) -> float | None:
        """After the grade comes its maximum or, for a scale, the same labels in each row."""
        column = self._column("maximum grade", self._column("scale", self.grade + 1))
        if column >= len(self.header) or _is_date(self.header[column]):
            return None
        cells = self._cells(column)
        numbers = set(map(read_number, cells))
        if numbers == {None} and len(cells) == 1 and "maximum grade" not in self._names:
            raise ValueError(
                f"{self.name} is for a scale: {self.header[column]!r} holds no maximum grade. "
                "Set the assignment's grade to points, and download the worksheet again."
            )
        if len(numbers) > 1 or not (maximum := numbers.pop()) or maximum < 0:
            raise ValueError(f"{self.header[column]!r} in {self.name} must hold one number.")
        return maximum


def as_comment(html: str) -> str:
    """Moodle shows a comment as HTML, so a character reference can stand for a formula's sign."""
    text = html.lstrip()
    return html if as_text(html) == html or not text else f"&#{ord(text[0])};{text[1:]}"


def comment_html(text: str) -> str:
    """A comment as the teacher typed it.

    >>> comment_html("-2 for lateness\\nx < y")
    '&#45;2 for lateness<br>x &lt; y'
    """
    return as_comment("<br>".join(escape(text, quote=False).splitlines()))


def _plain(name: str) -> str:
    """A name without what Moodle drops from a file's name."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", name).replace("_", " ").casefold().split())


def _spellings(name: str) -> set[str]:
    return {_plain(name), _plain(escape(name, quote=False))}


def _is_date(header: str) -> bool:
    return header.endswith((")", "）"))


def _is_grade(cell: str) -> bool:
    return not cell or read_number(cell) is not None
