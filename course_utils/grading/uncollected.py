"""Looking in a file for an essay or a figure that did not reach `hw.answer`.

Whatever is found only sends the question to the teacher, so the search is generous.
"""

import re
from functools import cache

from ..locations import NOTEBOOKS
from .work import Work, read_work

_STRING_OR_COMMENT = re.compile(r"""(?s:"{3}(.*?)"{3}|'{3}(.*?)'{3})|"(.*?)"|'(.*?)'|#(.*)""")
_WORDS = re.compile(r"\w\W* \W*\w|[^\x00-\x7f]{4}")  # some scripts have no spaces
_DRAWING = re.compile(r"\bplt\b|matplotlib|seaborn|\.plot|!\[|<img")


def own_words(work: Work, errors: dict[int, str]) -> str:
    """The student's own Markdown, strings, comments, and code cells that are not Python."""
    not_python = [work.code[cell] for cell, error in errors.items() if "SyntaxError" in error]
    passages = [*work.prose, *not_python, *_passages(work.code)]
    lines = dict.fromkeys(line for line in _own(passages) if _WORDS.search(line))
    return "\n".join(lines)


def may_hold_a_figure(work: Work) -> bool:
    """Whether the file has a picture, or lines of the student's own that draw or link one."""
    return bool(work.pictures) or any(map(_DRAWING.search, _own([*work.code, *work.prose])))


def _passages(code: list[str]) -> list[str]:
    return ["".join(parts) for source in code for parts in _STRING_OR_COMMENT.findall(source)]


def _own(texts: list[str]) -> list[str]:
    return [line for line in _lines(texts) if line not in _handed_out()]


def _lines(texts: list[str]) -> list[str]:
    return [line.strip() for text in texts for line in text.splitlines()]


@cache
def _handed_out() -> set[str]:
    """Every line of the course's blank homework notebooks."""
    blanks = [read_work(path.read_bytes()) for path in NOTEBOOKS.glob("*_homework_*.ipynb")]
    return {line for w in blanks for line in _lines([*w.code, *w.prose, *_passages(w.code)])}
