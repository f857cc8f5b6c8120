"""A homework as marking needs it: questions, points and rubric lines, as plain data."""

import re
from dataclasses import dataclass
from typing import Any, Self

_POINTS = r"(?P<points>\d+(?:[.,]\d+)?)"
_UNIT = r"\s*(?:points?|pts?|marks?|p)\.?"
_FORMS = [
    rf"{_POINTS}(?:{_UNIT})?\s*:\s+(?P<text>.+)",
    rf"{_POINTS}{_UNIT}\s+[-–]?\s*(?P<text>.+)",
    rf"[(\[]{_POINTS}(?:{_UNIT})?[)\]]:?\s*(?P<text>.+)",
    rf"(?P<text>.+?)\s*[(\[]{_POINTS}{_UNIT}[)\]]\.?",
]


@dataclass(frozen=True)
class Line:
    """One line of a rubric. With no points it is only guidance."""

    points: float
    text: str


@dataclass(frozen=True)
class Item:
    """A question. `kind` is "automatic", "figure" or "text"; a text may be about a `figure`."""

    name: str
    points: float
    kind: str
    figure: str
    rubric: list[Line]

    @property
    def by_teacher(self) -> bool:
        return self.kind != "automatic"

    def total(self, earned: list[float]) -> float:
        """Lines may be alternatives that add up to more than the question."""
        return min(round(sum(earned), 4), self.points)


@dataclass(frozen=True)
class Homework:
    title: str
    questions: list[Item]

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        questions = [
            Item(**{**item, "rubric": [Line(**line) for line in item["rubric"]]})
            for item in stored["questions"]
        ]
        return cls(stored["title"], questions)


def read_rubric(lines: list[str], points: float) -> list[Line]:
    """Lines that state no points share those that are left, or else a last line holds them.

    >>> [(line.points, line.text) for line in read_rubric(["3: a title.", "Axes", "Units"], 5)]
    [(3.0, 'a title.'), (1.0, 'Axes'), (1.0, 'Units')]
    """
    stated, texts = {}, []
    for k, line in enumerate(lines):
        matches = (re.fullmatch(form, line.strip(), re.DOTALL | re.IGNORECASE) for form in _FORMS)
        if found := next(filter(None, matches), None):
            stated[k] = float(found["points"].replace(",", "."))
        texts.append(found["text"] if found else line)
    left = max(round(points - sum(stated.values()), 4), 0)
    if left and len(stated) == len(texts):
        texts.append("The answer as a whole.")
    unstated = [k for k in range(len(texts)) if k not in stated]
    for count, k in enumerate(unstated):
        stated[k] = round(left / (len(unstated) - count), 2)
        left = round(left - stated[k], 4)
    return [Line(stated[k], text) for k, text in enumerate(texts)]
