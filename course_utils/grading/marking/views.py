"""What each page of `course mark` shows."""

import json
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..exports import canvas_export, enrolled, feedback_export, kept_worksheet, moodle_export
from ..gradebook import OTHER_VERSION, Grade, Gradebook
from ..pages import class_facts, render
from ..roll import File
from ..rubrics import Item
from ..spreadsheets import number_text
from ..systems import TITLES
from ..work import PNG, Unreadable, read_work
from .session import Session

_MOST_OFFERED = 300  # earlier comments
_MOST_DOCUMENTS = 5
_LONGEST_TEXT = 50_000  # characters of a cell or a file that are shown
_TEXT_FILES = (".txt", ".md", ".py", ".html", ".htm", ".tex", ".r")
# A student's file opens in the browser only if its first bytes show it to be one of these.
_SHOWN = {b"%PDF-": "application/pdf", PNG: "image/png", b"\xff\xd8\xff": "image/jpeg"}


def shown_as(content: bytes) -> str | None:
    """The media type under which a browser may open a file."""
    return next((kind for start, kind in _SHOWN.items() if content.startswith(start)), None)


@dataclass(frozen=True)
class Cell:
    """A cell of a student's notebook. `number` counts the code cells from 1; others have 0."""

    source: str
    number: int = 0
    error: str = ""


@dataclass(frozen=True)
class Progress:
    item: Item
    done: int
    count: int


class Views:
    """The pages, for the grades as they stand at one moment."""

    def __init__(self, session: Session, book: Gradebook) -> None:
        self.session, self.book, self.links = session, book, session.links
        questions = [q for one in book.assignments.values() for q in one.questions]
        self.items = {item.name: item for item in reversed(questions) if item.by_teacher}
        self.progress = [self._progress(item) for item in reversed(self.items.values())]

    def the_class(self) -> str:
        return self._page("live_class.html", **class_facts(self.book), next_step=self._next_step())

    def first_to_mark(self, question: str) -> str:
        """The address of the first unmarked answer, or else of the first."""
        queue = self._queue(question)
        grade = next((one for one in queue if one.waits(question)), queue[0])
        return self.links.question(question, grade)

    def answer(self, question: str, grade: Grade) -> str:
        by_name = {item.name: item for item in grade.questions if item.by_teacher}
        item, queue = by_name[question], self._queue(question, grade)
        place = queue.index(grade)
        waiting = (one for one in queue[place + 1 :] + queue[:place] if one.waits(question))
        comments = (one.marks.comments.get(question, "") for one in queue if one is not grade)
        lines = Counter(line.strip() for text in comments for line in text.splitlines())
        return self._page(
            "answer.html",
            grade=grade,
            item=item,
            shown=[by_name[name] for name in (item.figure, question) if name in by_name],
            queue=queue,
            place=place,
            unmarked=next(waiting, None),
            next_step=self._next_step(but=question),
            documents=self._documents(grade, [question]),
            offered=[line for line, _ in lines.most_common(_MOST_OFFERED) if line],
            twins=[g for g in self.book.same_answer.get((grade.key, question), []) if g != grade],
        )

    def person(self, grade: Grade) -> str:
        book, grades = self.book, self.book.grades
        place = grades.index(grade) if grade in grades else None
        taken = {one.person.account.key for one in book.by_key.values() if one.person.account}
        cells, pictures = self._notebook(grade)
        return self._page(
            "person.html",
            grade=grade,
            book=book,
            before=grades[place - 1] if place else None,
            after=grades[place + 1] if place is not None and place + 1 < len(grades) else None,
            absent=[a for a in enrolled(self.session.folder, book) if a.key not in taken],
            system=TITLES.get(book.roll.system, ""),
            documents=self._documents(grade, [q.name for q in grade.questions if q.by_teacher]),
            cells=cells,
            pictures=pictures,
        )

    def hand_back(self) -> str:
        book, folder = self.book, self.session.folder
        has_worksheet = bool(book.roll.worksheet)
        return self._page(
            "hand_back.html",
            book=book,
            path=folder.path,
            system=book.roll.system,
            moodle=moodle_export(book, kept_worksheet(folder, book)) if has_worksheet else None,
            canvas=canvas_export(book) if book.roll.canvas else None,
            feedback=feedback_export(book),
        )

    def figures(self, grade: Grade) -> dict[str, str]:
        """The numbers that a save changes, by the `data-show` of the elements that hold them."""
        total = "No total" if grade.total is None else number_text(round(grade.total, 2))
        shown = {"total": total, "so far": " so far" if grade.pending else ""}
        return shown | {f"done {one.item.name}": str(one.done) for one in self.progress}

    def _page(self, template: str, **values: Any) -> str:
        return render(
            template,
            links=self.links,
            progress=self.progress,
            notes=self.session.take_notes(),
            hidden=self.session.names_hidden,
            text_of=self._text_of,
            **values,
        )

    def _queue(self, question: str, also: Grade | None = None) -> list[Grade]:
        """Everyone who could answer. With names hidden, their order must not give them away."""
        queue = [grade for grade in self.book.grades if question in grade.result.answers]
        queue += [also] if also and also not in queue else []
        return sorted(queue, key=lambda grade: grade.key) if self.session.names_hidden else queue

    def _progress(self, item: Item) -> Progress:
        queue = self._queue(item.name)
        return Progress(item, sum(not grade.waits(item.name) for grade in queue), len(queue))

    def _next_step(self, but: str = "") -> tuple[str, str]:
        """What is left to do, as the words on a button and its address."""
        for one in self.progress:
            if one.done < one.count and one.item.name != but:
                return f"Mark {one.item.name}", self.links.question(one.item.name)
        for grade in self.book.grades:
            elsewhere = any(grade.waits(name) and name != but for name in grade.points)
            if grade.doubts or grade.total is None or grade in self.book.strays or elsewhere:
                return "See who is left", self.links.person(grade) if not but else self.links.root
        return "Hand back", f"{self.links.root}back"

    def _notebook(self, grade: Grade) -> tuple[list[Cell], list[str]]:
        """The cells as text, and the PNGs saved in the file. No other stored output is shown."""
        cells, pictures, number = [], [], 0
        with suppress(Unreadable, OSError):
            content = self.session.folder.copies.read(grade.hand_in.file.content)
            pictures = [b64encode(png).decode() for png in read_work(content).pictures[-20:]]
            for cell in json.loads(content)["cells"]:
                source = "".join(cell.get("source", ""))[:_LONGEST_TEXT]
                if cell["cell_type"] == "code":
                    number += 1
                    cells.append(Cell(source, number, grade.result.cell_errors.get(number - 1, "")))
                else:
                    cells.append(Cell(source))
        return [cell for cell in cells if cell.source.strip()], pictures

    def _documents(self, grade: Grade, questions: list[str]) -> list[tuple[File, str]]:
        """The PDFs and pictures that came with the work, if an answer may be in one of them."""
        answers = [grade.result.answers.get(name) for name in questions]
        if answers and all(answer and answer.status == "handed in" for answer in answers):
            return []
        copies = self.session.folder.copies
        files = [file for file, role in grade.files() if file.content and role != OTHER_VERSION]
        kinds = ((file, shown_as(copies.read(file.content))) for file in files)
        return list(islice(((file, kind) for file, kind in kinds if kind), _MOST_DOCUMENTS))

    def _text_of(self, file: File) -> str:
        """An online text or a helper file, to be shown as it is."""
        if not (file.content and file.path.lower().endswith(_TEXT_FILES)):
            return ""
        content = self.session.folder.copies.read(file.content)
        return content.decode(errors="replace")[:_LONGEST_TEXT]
