"""The part of an explorer that lives in the browser: the picture and its readout."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets


class Screen(anywidget.AnyWidget):
    """A JPEG `value` and its `report`, with the `positions` of the controls that they are for.

    The three travel in one message. `screen.js` compares the positions with the controls, and
    fades the picture whenever it has fallen behind them or the kernel has gone.
    """

    _esm = Path(__file__).with_suffix(".js")
    _css = Path(__file__).with_suffix(".css")

    value = traitlets.Bytes().tag(sync=True, to_json=lambda frame, _: b64encode(frame).decode())
    report = traitlets.Unicode().tag(sync=True)
    positions = traitlets.List[float]().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    inputs = traitlets.List[tuple[str, str]]().tag(sync=True)  # each control's id and moving trait

    def __init__(self, alt: str, controls: list[Any], **options: Any) -> None:
        self._moving = [(control, _moving_trait(control)) for control in controls]
        inputs = [(control.model_id, trait) for control, trait in self._moving]
        super().__init__(alt=alt, inputs=inputs, **options)
        self.on_msg(Screen._send_again)

    def show(self, frame: bytes, report: str) -> None:
        """Show what was drawn for the present positions of the controls."""
        with self.hold_sync():
            self.value, self.report = frame, report
            self.positions = [getattr(control, trait) for control, trait in self._moving]

    def _send_again(self, *_: Any) -> None:
        self.send_state(["value", "report", "positions"])


def _moving_trait(control: ipywidgets.Widget) -> str:
    """The browser knows a list of options by its index, and a plain slider by its value."""
    return "index" if control.has_trait("index") else "value"
