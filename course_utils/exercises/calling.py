"""Calling a learner's function, and noticing if it hands the work to a library."""

import copy
from collections.abc import Callable
from typing import Any

from .own_work import watching
from .plain import to_plain


def call_on_cases(function: Callable[..., Any], cases: list[tuple]) -> dict[str, Any]:
    """The function's plain "outputs" and any library it "used", or the "error" that it raised."""
    outputs, used = [], dict[str, str]()
    try:
        for case in cases:
            arguments = copy.deepcopy(case)
            with watching(used, ()):
                output = function(*arguments)
            outputs.append(to_plain(output))
    except NotImplementedError:
        return {}
    except Exception as error:
        return {"error": describe_error(error, function)}
    if all(output is None for output in outputs):
        return {}
    return {"outputs": outputs, "used": sorted(used)}


def describe_error(error: Exception, function: Any = None) -> str:
    """The error in one line, with the learner's line of code if that is known."""
    import traceback

    source = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == source and frame.line]
    where = f" (at the line: {lines[-1]})" if lines else ""
    return f"{type(error).__name__}: {str(error)[:300]}{where}"
