"""Noticing when a learner's function hands its job to a library."""

import linecache
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

# By module, with the name that a learner knows. A teacher's own file is loaded as the last.
READY_MADE = {
    "course_utils": "course_utils",
    "sklearn": "scikit-learn",
    "statsmodels": "statsmodels",
    "own_homework": "the homework's own file",
}

# The parts of a library that only show or load something. The grader's output sink is in the first.
_SHOWING_MODULES = tuple(f"course_utils.{name}" for name in ("grading", "plots", "explorers"))
_SHOWING_FUNCTIONS = {"__repr__", "__str__", "_repr_html_", "plot"}
_LOADING_FUNCTIONS = {"<module>", "__getattr__", "__del__"}


@contextmanager
def watching(used: dict[str, str], allowed: Collection[str]) -> Iterator[None]:
    """Enter in `used` each library that the block calls, with the line of code that called it.

    `allowed` names libraries and functions that may be called. Only the call that enters a
    library is judged, and not what the library does from there.
    """

    def note(frame: FrameType, *_: Any) -> None:
        library = _library(frame)
        if library and library not in used and _is_entry(frame) and _computes(frame, allowed):
            used[library] = _calling_line(frame)

    previous = sys.gettrace()
    sys.settrace(note)  # `note` returns None, so lines are not traced
    try:
        yield
    finally:
        sys.settrace(previous)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _library(frame: FrameType) -> str | None:
    package = _module(frame).partition(".")[0]
    return package if package in READY_MADE and frame.f_globals is not globals() else None


def _callers(frame: FrameType) -> Iterator[FrameType]:
    """The frames that led to this one, back to the learner's function."""
    caller = frame.f_back
    while caller is not None and _module(caller) != f"{__package__}.calling":
        yield caller
        caller = caller.f_back


def _is_entry(frame: FrameType) -> bool:
    return not any(map(_library, _callers(frame)))


def _computes(frame: FrameType, allowed: Collection[str]) -> bool:
    if _module(frame).startswith(_SHOWING_MODULES) or _library(frame) in allowed:
        return False
    return frame.f_code.co_name not in {*_SHOWING_FUNCTIONS, *_LOADING_FUNCTIONS, *allowed}


def _calling_line(frame: FrameType) -> str:
    """The line of the learner's function at which the library was entered."""
    for caller in list(_callers(frame))[-1:]:
        return linecache.getline(caller.f_code.co_filename, caller.f_lineno).strip()
    return ""
