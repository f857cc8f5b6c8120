"""The learner's handle on the exercises of one lesson."""

import inspect
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from IPython.display import display

from ..core import check_choice
from . import lessons
from .questions import NOTEBOOK_SEED, FunctionQuestion, Question
from .verdict import Verdict

LESSONS = [module.name for module in iter_modules(lessons.__path__)]


class QuestionSet:
    """Questions by name, with their hints."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions: dict[str, Any] = {question.name: question for question in questions}
        self._hints_seen = dict.fromkeys(self.questions, 0)

    def hint(self, name: str) -> None:
        """Show one more hint each time this is called."""
        hints = self._question(name).hints
        seen = self._hints_seen[name] = min(self._hints_seen[name] + 1, len(hints))
        text = [f"**Hint {k + 1} of {len(hints)}.** {hints[k]}" for k in range(seen)]
        if seen < len(hints):
            text.append("*Run this again for another hint.*")
        _show("\n\n".join(text) or "This question has no hints.")

    def _question(self, name: str) -> Any:
        return self.questions[check_choice("The question's name", name, self.questions)]


class Exercises(QuestionSet):
    """`check(name, function)`, `hint(name)` and `solution(name)`."""

    def check(self, name: str, answer: Any) -> Verdict:
        """Try your function on several inputs, and say what is wrong if anything is."""
        question = self._question(name)
        return question.judge(question.collect(answer, NOTEBOOK_SEED, None), NOTEBOOK_SEED, None)

    def solution(self, name: str) -> None:
        """Show a solution: the very code that your answer is compared with."""
        _show(f"```python\n{solution_source(self._question(name))}```")


def for_lesson(lesson: str) -> Exercises:
    """The exercises of a lesson.

    >>> for_lesson("ridge").check("ridge_svd", lambda Z, y, lam: None)
    ridge_svd: not attempted yet.
    """
    check_choice("lesson", lesson, LESSONS)
    return Exercises(import_module(f"{lessons.__name__}.{lesson}").QUESTIONS)


def solution_source(question: FunctionQuestion) -> str:
    """The solution as a learner can paste it: its source, less the type annotations."""
    import ast

    source = inspect.getsource(question.solution)
    function: Any = ast.parse(source).body[0]
    for argument in [*function.args.args, *function.args.kwonlyargs]:
        argument.annotation = None
    body = source.splitlines(keepends=True)[function.body[0].lineno - 1 :]
    return f"def {function.name}({ast.unparse(function.args)}):\n{''.join(body)}"


def _show(text: str) -> None:
    display({"text/markdown": text, "text/plain": text}, raw=True)
