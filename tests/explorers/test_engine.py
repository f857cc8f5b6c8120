"""The explorer engine itself."""

import gc

import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import course_utils as cu
from course_utils.explorers.controls import slider
from course_utils.explorers.engine import Explorer


@pytest.mark.slow
def test_two_explorers_never_affect_each_other():
    one, other = cu.explorers.ridge.prior(), cu.explorers.ridge.prior()
    before = bytes(other.image.value)
    control = next(iter(one.controls.values()))
    control.value = control.value / 2
    assert bytes(other.image.value) == before != bytes(one.image.value)


@pytest.mark.slow
def test_a_dropped_explorer_leaves_no_widget_open():
    gc.collect()
    before = set(open_widgets)
    cu.explorers.ridge.prior()
    gc.collect()
    assert set(open_widgets) <= before


@pytest.mark.slow
def test_it_shows_as_widgets_a_picture_and_stable_text():
    data, again = (cu.explorers.ridge.prior()._repr_mimebundle_()[0] for _ in range(2))
    assert "application/vnd.jupyter.widget-view+json" in data
    assert data["image/png"].startswith(b"\x89PNG") and data["text/plain"] == again["text/plain"]


def test_an_error_in_a_move_is_shown_and_raised():
    explorer = Explorer("test", {"x": slider("x", 0, 2, 1)}).start(lambda x: f"{1 / x}")
    with pytest.raises(ZeroDivisionError):
        explorer.controls["x"].value = 0
    assert "This explorer failed" in explorer.image.report
