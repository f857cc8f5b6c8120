"""A curtain over the part of a panel that a slider has not reached."""

from collections.abc import Callable
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from .style import GREY

_ROOM_FOR_WORDS = 0.45  # as a share of the panel's width


class Curtain:
    """Hides one side of a panel's curves, so that they do not give a prediction away.

    It covers lines of the default zorder, between the heights `bottom` and `top`, which leave
    room for a legend. `moving` is the explorer's method of that name.
    """

    def __init__(
        self,
        ax: Axes,
        moving: Callable[[str, Any], Any],
        side: Literal["left", "right"],
        *,
        bottom: float = 0.01,
        top: float = 1.0,
    ) -> None:
        self._ax, self._edge = ax, 0.005 if side == "left" else 1.0
        place: Any = {"transform": ax.transAxes, "zorder": 2.2}
        cloth = Rectangle((0, bottom), 0, top - bottom, color="#F0F0F0", lw=0, **place)
        words = ax.text(0, (bottom + top) / 2, "move the slider\nto uncover", color=GREY, **place)
        words.set(ha="center", va="center", zorder=2.3)
        self._cloth = moving("curtain", ax.add_artist(cloth))
        self._words = moving("curtain's words", words)

    def open_to(self, x: float, *, last: bool = False) -> None:
        """Uncover the curves as far as x, or all of them if the slider is at its `last` stop."""
        at = (self._ax.transScale + self._ax.transLimits).transform((x, 1))[0]
        width = abs(at - self._edge)
        self._cloth.set(x=min(at, self._edge), width=width, visible=not last)
        self._words.set(x=(at + self._edge) / 2, visible=width > _ROOM_FOR_WORDS)
