"""Calling a learner's function, and recording what it does as plain data."""

import copy
import dis
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import nullcontext
from itertools import islice
from typing import Any

from .own_work import watching
from .plain import MOST_VALUES, to_plain

# The instructions of a function that only holds a docstring, `pass`, `...` or `b = None`.
_IDLE = ("RESUME", "NOP", "POP_TOP", "LOAD_CONST", "LOAD_FAST", "STORE_FAST", "RETURN_")


def call_on_cases(
    function: Callable[..., Any], cases: list[tuple], allowed: Collection[str] | None
) -> dict[str, Any]:
    """The function's "outputs", up to the case in which it "raised"; or nothing, for a stub.

    Unless `allowed` is None, "used" holds any library that it called beyond those.
    """
    record: dict[str, Any] = {"outputs": [], "used": {}}
    try:
        for case in cases:
            arguments = copy.deepcopy(case)
            given = [getattr(getattr(x, "func", x), "__name__", "") for x in case if callable(x)]
            with nullcontext() if allowed is None else watching(record["used"], [*allowed, *given]):
                output = function(*arguments)
                if isinstance(output, Iterator):  # its work is done only when it is read
                    output = list(islice(output, MOST_VALUES + 1))
            record["outputs"].append(to_plain(output))
    except Exception as error:
        if isinstance(error, NotImplementedError) and not record["outputs"]:
            return {}
        return {**record, "raised": describe_error(error, function)}

    code = getattr(function, "__code__", None)
    if code is not None and all(output is None for output in record["outputs"]):
        if all(step.opname.startswith(_IDLE) for step in dis.get_instructions(code)):
            return {}
        record["prints"] = "print" in code.co_names
    return record


def describe_error(error: Exception, function: Any = None) -> str:
    """The error in one line, with the learner's line of code if that is known."""
    source = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == source and frame.line]
    where = f" (at the line: {lines[-1][:200]})" if lines else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}{where}"
