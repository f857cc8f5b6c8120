"""The part of an explorer that lives in the browser: the picture and its readout."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .controls import moving_trait


class Screen(anywidget.AnyWidget):
    """Shows the JPEG `value` and its `report`.

    A trip to the kernel for every move would be too slow. So once an explorer is in view,
    `screen.js` asks for the frames along each slider, and shows them from memory during a drag.
    """

    _esm = Path(__file__).with_suffix(".js")
    _css = Path(__file__).with_suffix(".css")

    alt = traitlets.Unicode().tag(sync=True)
    inputs = traitlets.List(traitlets.Tuple()).tag(sync=True)  # each control's id and moving trait
    frame = traitlets.Dict().tag(sync=True)

    def __init__(self, alt: str, controls: list[Any], **options: Any) -> None:
        inputs = [(control.model_id, moving_trait(control)) for control in controls]
        super().__init__(alt=alt, inputs=inputs, **options)
        for control in controls:  # an echo would pull back a handle that has moved on
            setattr(control, f"_{moving_trait(control)}_metadata", {"echo_update": False})

    def show(self, positions: list[float], jpeg: bytes, report: str) -> None:
        """Show what was drawn for the present positions of the controls."""
        self.value, self.report = jpeg, report
        self.frame = _frame(positions, jpeg, report)

    def send_ahead(self, positions: list[float], jpeg: bytes, report: str) -> None:
        """Hand the browser a frame that it has asked for."""
        self.send(_frame(positions, jpeg, report))


def _frame(positions: list[float], jpeg: bytes, report: str) -> dict[str, Any]:
    source = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
    return {"positions": positions, "source": source, "report": report}
