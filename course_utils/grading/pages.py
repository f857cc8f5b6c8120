"""The feedback pages and the class page. Jinja escapes everything that a student wrote."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .folder import Folder
from .gradebook import Grade, Gradebook
from .marks import Marks
from .rubrics import Item
from .spreadsheets import number_text
from .store import Store

STATIC = Path(__file__).with_name("static")
_BINS = 10

_pages = Environment(
    loader=FileSystemLoader([STATIC.with_name("templates"), STATIC]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_pages.filters["points"] = lambda number: "pending" if number is None else number_text(number)
# An essay typed into a code cell is broken into lines by hand. Lists and short lines stay.
_pages.filters["reflow"] = partial(re.compile(r"\n(?<=.{60}\n)(?![\s*•-]|\w[.)] )").sub, " ")


@dataclass(frozen=True)
class Links:
    """Where the class page points when it is a file in the grading folder."""

    store: Store
    live = False

    def person(self, grade: Grade) -> str:
        return f"feedback/{quote(grade.page)}"

    def figure(self, grade: Grade, question: str) -> str | None:
        path = self.store.figure(grade.hand_in.run, question)
        return f"{self.store.folder.name}/{quote(path.name)}" if path.exists() else None


@dataclass(frozen=True)
class Summary:
    """How the class did on one question. For a rubric, the mistakes are the lines most missed."""

    item: Item
    mean: float | None
    full: int
    marked: int
    pending: int
    mistakes: list[tuple[str, int]]


@dataclass(frozen=True)
class Spread:
    """The totals, counted in tenths of the points available."""

    counts: list[int]
    out_of: float
    median: float
    lowest: float
    highest: float


def render(template: str, **values: Any) -> str:
    return _pages.get_template(template).render(**values)


def feedback_page(grade: Grade, store: Store) -> str:
    """One student's page. It holds its own pictures, so it can be sent as it is."""
    paths = {q.name: store.figure(grade.hand_in.run, q.name) for q in grade.questions}
    figures = {name: b64encode(p.read_bytes()).decode() for name, p in paths.items() if p.exists()}
    by_id_alone = grade.outdated and not grade.hand_in.account and len(grade.person.hand_ins) > 1
    if by_id_alone or grade.marked_file:  # the marks may be another student's
        grade = replace(grade, marks=Marks())
    return render("feedback.html", grade=grade, figures=figures)


def class_page(folder: Folder, book: Gradebook) -> Iterator[str]:
    """The teacher's page as a file, piece by piece. Its pictures are links into the store."""
    template = _pages.get_template("class.html")
    return template.generate(links=Links(folder.store), pairs=_pairs, **class_facts(book))


def class_facts(book: Gradebook) -> dict[str, Any]:
    """What the class page shows, as a file or in `course mark`."""
    summaries = {
        name: [_summarise(item, book.grades_for(name)) for item in homework.questions]
        for name, homework in book.assignments.items()
    }
    final = sum(book.obstacle(grade) is None for grade in book.grades)
    return {"book": book, "summaries": summaries, "spread": _spread(book.grades), "final": final}


def _summarise(item: Item, grades: list[Grade]) -> Summary:
    known, wrong = [], Counter[str]()
    for grade in grades:
        answer, points = grade.result.answers.get(item.name), grade.points.get(item.name)
        if points is not None:
            known.append(points)
        if earned := grade.marks.lines.get(item.name):
            lines = zip(item.rubric, earned, strict=True)
            wrong.update(f"Lost points on: {one.text}" for one, n in lines if n < one.points)
        elif answer and answer.points is not None and answer.status != "correct":
            wrong[answer.message.partition("\n")[0] or answer.status.capitalize()] += 1
    mean = round(fmean(known), 1) if known else None
    pending = sum(grade.waits(item.name) for grade in grades)
    return Summary(item, mean, known.count(item.points), len(known), pending, wrong.most_common(3))


def _spread(grades: list[Grade]) -> Spread | None:
    totals = [total for grade in grades if (total := grade.total) is not None]
    if not totals or not (out_of := max(grade.out_of for grade in grades)):
        return None
    bins = Counter(min(int(_BINS * total / out_of), _BINS - 1) for total in totals)
    return Spread([bins[k] for k in range(_BINS)], out_of, median(totals), min(totals), max(totals))


def _pairs(questions: list[Item]) -> list[list[Item]]:
    """Each figure with the text about it; either may stand alone."""
    figures = {item.name: item for item in questions if item.kind == "figure"}
    texts = [item for item in questions if item.kind == "text"]
    pairs = [[figures[t.figure], t] if t.figure in figures else [t] for t in texts]
    return pairs + [[q] for q in figures.values() if all(t.figure != q.name for t in texts)]
