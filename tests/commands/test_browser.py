"""`course lab` in a real browser, used as over a long evening."""

import json
import re
import time
from base64 import b64encode
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

import course_utils as cu
from course_utils.commands.copies import course_notebooks
from course_utils.explorers.engine import STILL_CAPTION
from course_utils.locations import NOTEBOOKS
from tests.browser import MINUTE, chromium, drag, menu, running_lab

pytestmark = pytest.mark.slow

# Lets a test lose the messages in either direction, as a dying connection does, and then cut it.
FAULTY_LINE = """
window.line = {sockets: [], loses: null};
window.WebSocket = class extends WebSocket {
  constructor(url, ...rest) {
    super(url, ...rest);
    if (url.includes("/channels")) line.sockets.push(this);
    this.addEventListener("message", e => line.loses === "replies" && e.stopImmediatePropagation());
  }
  send(data) { if (line.loses !== "moves") super.send(data); }
};
line.cut = () => { line.loses = null; line.sockets.forEach(socket => socket.close(4000)); };
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("home")) as lab:
        yield lab


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1300, "height": 900}) as context:
        yield context.new_page()


class Profiles:
    """A page with a running explorer of the lasso's profiles."""

    def __init__(self, lab, page, name):
        self.page, self.screen = page, page.locator(".course-screen")
        page.add_init_script(FAULTY_LINE)
        lab.write(name, "import course_utils as cu", "cu.explorers.lasso.profiles()")
        lab.open(page, name)
        menu(page, "Run", "Run All Cells")
        expect(self.screen).to_contain_text("s = ")

    def drag_to(self, share):
        drag(self.page, self.page.locator(".noUi-target"), share, steps=5)

    def expect_picture_for(self, s):
        explorer = cu.explorers.lasso.profiles()
        explorer.controls["s"].value = s
        expect(self.page.locator(".widget-readout")).to_have_text(f"{s:.2f}")
        expect(self.screen.locator(".report")).to_have_text(explorer.report)
        frame = b64encode(explorer.image.value).decode()
        expect(self.screen.locator("img")).to_have_attribute(
            "src", f"data:image/jpeg;base64,{frame}"
        )
        expect(self.screen.locator(".notice")).to_be_hidden()


@pytest.fixture(scope="module", autouse=True)
def left_open(lab, browser):
    """An explorer that stays open through the other tests, and the time when it was opened."""
    return Profiles(lab, browser.new_page(), "left_open.ipynb"), time.monotonic()


def test_the_server_wants_its_token_and_starts_without_warnings(lab):
    at_the_start = lab.log.read_text().partition(lab.address)[0]
    assert not re.search(r"\[[WEC] [^\]]*\] *\S", at_the_start)
    with pytest.raises(OSError, match="403"):
        build_opener(ProxyHandler({})).open(lab.url("api/contents").partition("?")[0])


def test_the_picture_follows_a_drag_across_a_lost_connection(lab, page):
    profiles = Profiles(lab, page, "lost.ipynb")
    for lost in ("replies", "moves"):
        page.evaluate(f"line.loses = '{lost}'")
        profiles.drag_to(1)
        expect(profiles.screen.get_by_text("Waiting for the kernel")).to_be_visible()
        page.evaluate("line.cut()")
        profiles.expect_picture_for(1)
        profiles.drag_to(0)
        profiles.expect_picture_for(0)
    menu(page, "Kernel", "Shut Down Kernel")


@pytest.mark.parametrize("end", ["Restart Kernel…", "Shut Down Kernel"])
def test_an_explorer_says_when_its_kernel_has_gone(lab, page, end):
    profiles = Profiles(lab, page, f"{end.split()[0]}.ipynb")
    menu(page, "Kernel", end)
    if end.endswith("…"):
        page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(profiles.screen.get_by_text("stopped or restarted")).to_be_visible()
    expect(profiles.screen).not_to_contain_text("s = ")


def test_doing_what_a_still_picture_says_gives_the_controls_in_a_fresh_kernel(lab, page):
    (lab.folder / "fresh.ipynb").write_bytes((NOTEBOOKS / "04_lasso.ipynb").read_bytes())
    lab.open(page, "fresh.ipynb")
    page.locator(".jp-CodeCell", has_text="explorers.lasso.descent").locator("img").click()
    menu(page, *re.search(r"choose (\w+) > (.+), and then run the cell", STILL_CAPTION).groups())
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".course-screen").last).to_contain_text("The solution is")
    menu(page, "Kernel", "Shut Down Kernel")


def test_the_lab_opens_lesson_1_the_first_time_and_then_where_the_learner_was(page, tmp_path):
    current = page.locator(".lm-DockPanel-tabBar .jp-mod-current")
    with running_lab(tmp_path) as lab:
        page.goto(lab.address)
        expect(current).to_have_text("01_introduction.ipynb")
        with page.expect_response(
            lambda reply: (
                "03_ridge" in (reply.request.post_data or "") and "workspaces" in reply.url
            )
        ):
            page.locator(".jp-DirListing-item", has_text="03_ridge").dblclick()
    with running_lab(tmp_path) as lab:
        page.goto(lab.address)
        expect(current).to_have_text("03_ridge.ipynb")


@pytest.mark.parametrize("name", [path.as_posix() for path in course_notebooks()])
def test_a_notebook_shows_its_pictures_runs_and_follows_its_sliders(lab, page, name):
    cells = json.loads((NOTEBOOKS / name).read_bytes())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    shown = [output.get("data", {}) for cell in code for output in cell["outputs"]]
    lesson = Path(name).stem.lstrip("0123456789_")
    explorers = sum(explorer.startswith(f"{lesson}.") for explorer in cu.explorers.ALL)

    lab.open(page, name)
    pictures = page.locator(".jp-RenderedImage img")
    expect(pictures).to_have_count(sum("image/png" in data for data in shown))

    # A new last cell tells when the run has ended. It runs only if no earlier cell fails.
    page.locator(".jp-Notebook-footer").click()
    page.locator(".jp-Cell .cm-content").last.fill("print('the', 'end')")
    menu(page, "Run", "Run All Cells")
    error = page.locator(".jp-OutputArea [data-mime-type='application/vnd.jupyter.stderr']")
    end = page.locator(".jp-OutputArea-output").get_by_text(re.compile(r"^the end\s*$"))
    end.or_(error).first.wait_for(timeout=5 * MINUTE)
    expect(error).to_have_count(0)

    live = page.locator(".jp-OutputArea-output .widget-vbox")
    expect(live).to_have_count(explorers)
    for explorer in live.all():
        picture, slider = explorer.locator("img"), explorer.locator(".noUi-target").first
        before = picture.get_attribute("src")
        handle = slider.locator(".noUi-handle")
        middle = (float(handle.get_attribute(f"aria-value{end}")) for end in ("min", "max"))
        is_low = float(handle.get_attribute("aria-valuenow")) < sum(middle) / 2
        drag(page, slider, 1 if is_low else 0)
        expect(picture).not_to_have_attribute("src", before)

    expect(page.locator(".course-screen.stale")).to_have_count(0)
    prose = "".join(page.locator(".jp-RenderedMarkdown").all_text_contents())
    assert "$" not in prose, "mathematics that was not rendered"
    expect(page.locator("mjx-merror")).to_have_count(0)
    expect(page.get_by_text("This explorer failed")).to_have_count(0)
    assert not re.search(r"encrypt|not trusted|Traceback|ping timeout", lab.log.read_text())

    page.keyboard.press("Control+s")
    copy = lab.folder / name
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    assert b"print('the', 'end')" in copy.read_bytes() and b"widget-view" not in copy.read_bytes()
    menu(page, "Kernel", "Shut Down Kernel")


def test_a_connection_holds_for_over_two_minutes(left_open):
    profiles, opened = left_open
    profiles.drag_to(0)
    profiles.expect_picture_for(0)
    profiles.page.wait_for_timeout(1000 * max(0, opened + 130 - time.monotonic()))
    profiles.drag_to(1)
    profiles.expect_picture_for(1)
    assert profiles.page.evaluate("line.sockets.every(socket => socket.readyState === 1)")
