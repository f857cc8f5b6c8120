"""Questions that the teacher marks: a figure or a text."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from inspect import cleandoc
from io import BytesIO
from typing import Any

import numpy as np

from .questions import Question, Record
from .verdict import Verdict

MOST_CHARACTERS = 20_000
PLACEHOLDER_TEXT = "Write your answer here."


@dataclass(frozen=True, kw_only=True)
class MarkedQuestion(Question):
    """`rubric` lists what earns the points, as in "2: labelled axes."

    Lines without points share those that are left. Students see it, so it holds no answers.
    """

    rubric: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class TextQuestion(MarkedQuestion):
    """A written answer. The teacher sees it beside the answer to the question named `figure`."""

    figure: str | None = None

    def collect(self, answer: Any, seed: int, data: Any) -> Record:
        """The text, without the placeholder."""
        if answer is None or answer is ...:
            return {}
        if not isinstance(answer, str):
            return {"error": "TypeError: pass your text as a string."}
        text = cleandoc(answer.replace(PLACEHOLDER_TEXT, "")).strip()
        if len(text) > MOST_CHARACTERS:
            return {"error": f"ValueError: the limit is {MOST_CHARACTERS:,} characters."}
        return {"text": text} if text else {}

    def _judge(self, record: Record, seed: int, data: Any) -> Verdict:
        words = len(record["text"].split())
        return Verdict(self.name, "handed in", f"Your teacher will mark these {words} words.")


@dataclass(frozen=True, kw_only=True)
class FigureQuestion(MarkedQuestion):
    """A Matplotlib figure, or any of its Axes."""

    def collect(self, answer: Any, seed: int, data: Any) -> Record:
        """The figure as a PNG, and whether its axes have labels."""
        from matplotlib.figure import Figure

        if answer is None or answer is ...:
            return {}
        if isinstance(answer, list | tuple | np.ndarray) and len(answer):
            answer = np.ravel(np.array(answer, dtype=object)[0])[0]
        figure = getattr(answer, "figure", None)
        if not isinstance(figure, Figure):
            return {"error": "TypeError: pass the Figure, as in `fig, ax = plt.subplots()`."}
        if not any(ax.has_data() for ax in figure.axes):
            return {}
        png = BytesIO()
        dpi = min(110, 1600 / figure.get_size_inches().max())
        figure.savefig(png, format="png", dpi=dpi, bbox_inches="tight")  # as a notebook shows it
        x = figure.get_supxlabel() or any(ax.get_xlabel() for ax in figure.axes)
        y = figure.get_supylabel() or any(ax.get_ylabel() for ax in figure.axes)
        return {"png": b64encode(png.getvalue()).decode(), "labelled": bool(x and y)}

    def _judge(self, record: Record, seed: int, data: Any) -> Verdict:
        advice = "" if record["labelled"] else " An axis has no label."
        return Verdict(self.name, "handed in", f"Your teacher will mark this figure.{advice}")
