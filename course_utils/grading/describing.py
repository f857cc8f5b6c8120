"""From a homework's code to the plain description that the class's record keeps."""

from ..exercises.assignment import Assignment
from ..exercises.marked import FigureQuestion, MarkedQuestion, TextQuestion
from ..exercises.questions import Question
from .rubrics import Homework, Item, read_rubric


def describe(assignment: Assignment) -> Homework:
    return Homework(assignment.title, list(map(_item, assignment.questions)))


def _item(question: Question) -> Item:
    if not isinstance(question, MarkedQuestion):
        return Item(question.name, question.points, "automatic", "", [])
    kind = "figure" if isinstance(question, FigureQuestion) else "text"
    figure = question.figure or "" if isinstance(question, TextQuestion) else ""
    lines = [question.rubric] if isinstance(question.rubric, str) else list(question.rubric)
    return Item(question.name, question.points, kind, figure, read_rubric(lines, question.points))
