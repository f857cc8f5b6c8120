"""What holds for each explorer. The numbers that they draw are tested lesson by lesson."""

import itertools
import re
from io import BytesIO

import numpy as np
import pytest
from matplotlib.legend import Legend
from matplotlib.text import Text
from PIL import Image

import course_utils as cu
from tests.explorers.moves import can_reach, ends_and_middle, moved, stops
from tests.explorers.predictions import CLAIMS, named_values, predict_and_answer

pytestmark = pytest.mark.slow

NUMBER = r"-?\d+(?:\.\d+)?"
FAULTS = {
    "not a number": r"(?i)(?<![a-z])(nan|inf)(?![a-z])",
    "negative zero": r"[-−]0(\.0+)?(?!\.?\d)",
    "a plural after 1": r"(?<![\d.])(?<!= )1 (noise )?(?!is\b)[a-z]+s\b",
    "a singular after another count": r"(?<![\d.])(0|[2-9]|\d\d+) (noise )?"
    r"(update|subset|input|coefficient|variable|bin|row|step)\b",
}


@pytest.fixture(scope="module", params=sorted(cu.explorers.ALL))
def name(request):
    return request.param


@pytest.fixture(scope="module")
def built(name):
    return cu.explorers.ALL[name]()


@pytest.fixture
def explorer(built):
    start = values_of(built)
    yield built
    moved(built, **start).redraw()


def values_of(explorer):
    return {name: control.value for name, control in explorer.controls.items()}


def settings_to_try(explorer):
    """Every stop of each control by itself, and every combination of ends and middles."""
    for name, control in explorer.controls.items():
        yield from (values_of(explorer) | {name: value} for value in stops(control))
    for values in itertools.product(*map(ends_and_middle, explorer.controls.values())):
        yield dict(zip(explorer.controls, values, strict=True))


def faults_in(report):
    return [fault for fault, pattern in FAULTS.items() if re.search(pattern, report)]


@pytest.mark.parametrize(
    ("report", "faults"),
    [
        ("b = (nan, nan).", ["not a number"]),
        ("F = inf, p = 0.", ["not a number"]),
        ("b = (-0.000, 1.000).", ["negative zero"]),
        ("It gives -0.", ["negative zero"]),
        ("After 1 updates.", ["a plural after 1"]),
        ("After 10 update.", ["a singular after another count"]),
        ("1 update, 21 updates, information -0.01, -0.5 and 1e-05.", []),
    ],
)
def test_the_faults_of_a_readout_are_recognised(report, faults):
    assert faults_in(report) == faults


def test_a_readout_opens_with_the_controls_exact_values_and_is_well_written(explorer):
    limits = [ax.axis() for ax in explorer.figure.axes]
    for values in settings_to_try(explorer):
        report = explorer._update(**values)  # without the cost of drawing a frame
        assert not faults_in(report), report
        opening = re.sub(r"(?i)group \d", "", report.partition(". ")[0]).lower()
        words = [value.lower() for value in values.values() if isinstance(value, str)]
        numbers = [value for value in values.values() if not isinstance(value, str)]
        assert all(word in opening for word in words), report
        named = [float(number) for number in re.findall(NUMBER, opening)]
        assert named == pytest.approx(numbers, abs=1e-9), report
    assert [ax.axis() for ax in explorer.figure.axes] == limits


def test_each_control_changes_the_picture_and_moving_back_restores_it(explorer):
    first = bytes(explorer.image.value)
    for name, control in explorer.controls.items():
        start, frames = control.value, set()
        assert can_reach(control, start), name
        for value in ends_and_middle(control):
            control.value = value
            frames.add(bytes(explorer.image.value))
        assert len(frames) == len(ends_and_middle(control)), name
        control.value = start
        assert bytes(explorer.image.value) == first, name


@pytest.mark.parametrize("place", [0, 1, -1])
def test_a_live_frame_is_the_whole_figure_drawn_afresh(explorer, place):
    """Fails if an artist changes but was not passed through `moving`, or overhangs the frame."""
    for control in explorer.controls.values():
        control.value = ends_and_middle(control)[place]
    figure = explorer.figure
    live = np.asarray(Image.open(BytesIO(explorer.image.value)), dtype=int)
    figure.canvas.draw()
    afresh = np.asarray(figure.canvas.buffer_rgba(), dtype=int)[..., :3]
    assert np.mean(np.abs(live - afresh).max(axis=2) > 60) < 0.004

    boxes = [figure.get_tightbbox().transformed(figure.dpi_scale_trans)]
    moving = [a for a in explorer.artists.values() if isinstance(a, Text | Legend)]
    boxes += [words.get_window_extent() for words in moving if words.get_visible()]
    assert not figure.legends, "in the still picture it would land on the caption"
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_a_value_that_the_lesson_names_is_a_stop_of_its_slider(name, explorer):
    sliders = {control.description.split()[-1]: control for control in explorer.controls.values()}
    for symbol, value in named_values(predict_and_answer(name)):
        assert symbol not in sliders or can_reach(sliders[symbol], value), (symbol, value)


def test_the_readout_gives_the_answers_numbers_but_not_at_the_start(name, explorer):
    start, text = values_of(explorer), predict_and_answer(name)
    still = f"{explorer.report} {explorer.alt}"
    for quoted, values, readout in CLAIMS[name]:
        assert quoted in text
        assert all(can_reach(explorer.controls[key], value) for key, value in values.items())
        assert re.search(readout, moved(explorer, **start | values).report), explorer.report
        assert not re.search(readout, still), still


def test_a_curtain_hides_half_a_panel_at_the_start_and_can_be_drawn_right_back(explorer):
    if curtain := explorer.artists.get("curtain"):
        assert curtain.get_visible() and curtain.get_width() > 0.5
        shown = []
        for values in itertools.product(*map(ends_and_middle, explorer.controls.values())):
            explorer._update(**dict(zip(explorer.controls, values, strict=True)))
            shown.append(curtain.get_visible())
        assert not all(shown)
