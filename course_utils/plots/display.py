"""How a figure appears in a notebook: a sharp picture with a description."""

from io import BytesIO
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from PIL import Image

from .style import DPI, SHOWN_DPI, STYLE


def describe(figure: Figure) -> str:
    """Alt text from the titles, which state each panel's point, and the axis labels."""
    parts = [figure.get_suptitle()]
    for ax in figure.axes:
        parts += [ax.get_title("left"), ax.get_title()]
        if ax.get_xlabel() and ax.get_ylabel():
            parts.append(f"({ax.get_ylabel()} against {ax.get_xlabel()})")
    text = " ".join(". ".join(filter(None, parts)).replace(". (", " (").split())
    return text.translate(str.maketrans("", "", "$\\{}")) or "A figure"


def picture(figure: Figure, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and the metadata that show a figure as a PNG."""
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=DPI, bbox_inches="tight")
    width = round(Image.open(buffer).width * SHOWN_DPI / DPI)
    data = {"image/png": buffer.getvalue(), "text/plain": f"<{alt}>"}
    return data, {"image/png": {"width": width, "alt": alt}}


def use_style() -> None:
    """Give all later figures the course's style and, in a notebook, alt text."""
    from IPython import get_ipython

    mpl.rcParams.update(STYLE)
    if shell := get_ipython():
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type(Figure, lambda figure: picture(figure, describe(figure)))
