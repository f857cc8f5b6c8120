"""What comes back from a kernel: plain data, read with no trust in its form."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

from ..exercises.ids import LONGEST_ID, PLACEHOLDER_ID, comparable_id
from .limits import MB

LONGEST_MESSAGE = 16 * MB
DIED = "the kernel died"
_MOST_SHEETS = 1000


@dataclass
class Run:
    """What came of a notebook. Cells are counted among the code cells, from 0."""

    homework: str | None = None
    student: str = ""
    records: dict[str, Any] = field(default_factory=dict)  # None if checking never finished
    other_homework: list[str] = field(default_factory=list)  # also answered, and not counted
    other_students: list[str] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)
    stopped: str | None = None  # why the notebook did not reach its end


def read_records(records: IO[bytes], run: Run) -> None:
    """Keep the answers of the homework, and the id, under which most were handed in.

    So a look at another homework or another id changes nothing. Of equals, the last opened counts.
    """
    sheets = _sheets(records)
    if not sheets:
        return
    sizes = Counter[str]()
    for (homework, _), answers in reversed(sheets.items()):
        sizes[homework] = max(sizes[homework], len(answers))
    run.homework = max(sizes, key=sizes.__getitem__)
    run.other_homework = [name for name in +sizes if name != run.homework]

    by_id = {key[1]: answers for key, answers in sheets.items() if key[0] == run.homework}

    def weight(student: str) -> tuple[bool, int]:
        answers = len(by_id[student])
        return answers > 0 and comparable_id(student) != PLACEHOLDER_ID, answers

    *others, run.student = sorted(by_id, key=weight)
    run.other_students = [other for other in others if comparable_id(other) != PLACEHOLDER_ID]
    for student in [*others, run.student]:
        run.records |= by_id[student]


def _sheets(records: IO[bytes]) -> dict[tuple[str, str], dict[str, Any]]:
    """The last answer to each question, by homework and id. Senseless lines are passed over."""
    sheets: dict[tuple[str, str], dict[str, Any]] = {}
    spellings: dict[str, str] = {}
    while len(sheets) < _MOST_SHEETS and (line := records.readline(LONGEST_MESSAGE)):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            message = json.loads(line)
            student = str(message["student"])[:LONGEST_ID]
            student = spellings.setdefault(comparable_id(student), student)
            answers = sheets.setdefault((str(message["homework"])[:100], student), {})
            answers[str(message["question"])] = message.get("record")
    return sheets
