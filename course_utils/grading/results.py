"""The automatic result of a submission, as it is stored and shown."""

from dataclasses import dataclass, field, fields
from typing import Any, Self


@dataclass(frozen=True)
class Answer:
    """`points` is None while it waits for the teacher.

    The status is then "handed in", or "waiting" if it did not reach `hw.answer` or needs a missing
    module. A waiting essay's `text` is whatever the student wrote anywhere in the file.
    """

    status: str
    message: str
    points: float | None
    text: str = ""


@dataclass(frozen=True)
class Result:
    """A submission's automatic result. It has no answers if it could not be graded.

    `trouble` says that the fault was the grading computer's. Such a result is never stored.
    """

    problem: str = ""
    homework: str = ""
    student: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    cell_errors: dict[int, str] = field(default_factory=dict)  # by position among the code cells
    trouble: bool = False

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        """The inverse of `asdict`, after a trip through JSON."""
        known = {one.name: plain[one.name] for one in fields(cls) if one.name in plain}
        known["answers"] = {name: Answer(**answer) for name, answer in plain["answers"].items()}
        known["cell_errors"] = {int(k): error for k, error in plain.get("cell_errors", {}).items()}
        return cls(**known)
