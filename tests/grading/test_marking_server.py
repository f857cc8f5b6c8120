"""What the server of `course mark` refuses, and what it does when others write to the folder."""

import asyncio
import json
import re
import threading
from concurrent.futures import Future
from http.client import HTTPConnection
from pathlib import Path

import pytest

from course_utils.grading import marks
from course_utils.grading.folder import Folder
from course_utils.grading.marking.server import listen
from tests.grading.classes import by_name, course, grade, mark, notebook, says, table, write_class

MARKUP = "<img src=x onerror=alert(1)>"
ANN, BO = "Ann_1_assignsubmission_file/hw.ipynb", f"{MARKUP}_2_assignsubmission_file/hw.ipynb"


class Client:
    def __init__(self, session):
        self.session = session

    def ask(self, path, body=None, root=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.session.port)
        address = (self.session.root if root is None else root) + path
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("POST" if body else "GET", address, body and json.dumps(body), named)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def grade(self, name):
        return next(g for g in Folder(Path("out")).book().grades if g.name == name)

    def save(self, one, cells, seen=None, **headers):
        body = {"person": one.key, "version": one.hand_in.version, "cells": cells}
        return self.ask("do/save", body | {"seen": seen or {}}, **headers)


@pytest.fixture
def client(out):
    with_markup = notebook(MARKUP, description=says(MARKUP))
    output = {"output_type": "display_data", "data": {"text/html": MARKUP}}
    with_markup["cells"][0]["outputs"] = [output]
    with_markup["cells"].append({"cell_type": "markdown", "source": MARKUP + "\ud83d"})
    files = {
        ANN: notebook("ann"),
        ANN.replace("ipynb", "pdf"): b"%PDF-1.4",
        BO: json.dumps(with_markup).encode(),
        BO.replace("ipynb", "html"): MARKUP.encode(),
        BO.replace("ipynb", "png"): f"<svg>{MARKUP}".encode(),
    }
    grade(write_class(Path("in"), files), out)
    started, stop = Future(), Future()

    async def serve():
        started.set_result(session := listen(Folder(out), 0))
        await asyncio.wrap_future(stop)
        session.finish()

    thread = threading.Thread(target=asyncio.run, args=[serve()])
    thread.start()
    yield Client(started.result())
    stop.set_result(None)
    thread.join()


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        {"root": "/"},
        {"root": "/" + "x" * 32 + "/"},
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_only_its_own_pages_with_the_token_get_in(client, change):
    assert client.ask("").status == 200
    for path in ["", "download/grades.csv", "static/main.js", "nowhere"]:
        response = client.ask(path, **change)
        assert response.status == 403 and client.session.root not in response.text
    assert client.save(client.grade("Ann"), {"description": "3"}, **change).status == 403
    assert client.grade("Ann").pending


def test_the_address_for_the_browser_works_once(client):
    entrance = client.session.entrance
    assert client.ask("", root=entrance).getheader("Location") == client.session.root
    assert client.ask("", root=entrance).status == 403


@pytest.mark.parametrize(
    "path",
    ["static/..%2Fpages.py", "file/..%2Froll.json", "download/marks.csv", "figure/..%2F..%2Fa/b"],
)
def test_only_the_classs_own_files_are_served(client, path):
    assert client.ask(path).status == 404


def test_a_students_markup_stays_text_on_every_page(client):
    one = client.grade(MARKUP)
    client.save(one, {"description comment": MARKUP, "comment": f"</textarea>{MARKUP}"})
    paths = ["", "back", f"mark/description/{client.grade('Ann').key}"]
    for path in paths + [
        f"{page}/{one.key}" for page in ("person", "feedback", "mark/description")
    ]:
        response = client.ask(path)
        assert "&lt;img src=x" in response.text and MARKUP not in response.text
        assert "default-src 'none'" in response.getheader("Content-Security-Policy")
    for file, _ in one.files():
        response = client.ask(f"file/{file.content}")
        assert response.getheader("Content-Type") == "application/octet-stream"
        assert response.getheader("Content-Disposition").startswith("attachment")


def test_a_pdf_opens_from_the_persons_page(client):
    page = client.ask(f"person/{client.grade('Ann').key}").text
    (link,) = re.findall(r'href="([^"]+)"[^>]*>Ann[^<]+\.pdf', page)
    assert client.ask("", root=link).getheader("Content-Type") == "application/pdf"


def test_hidden_names_are_not_in_the_page(client):
    path = f"mark/description/{client.grade('Ann').key}"
    assert re.search(r"\bAnn\b", client.ask(path).text)
    client.ask("do/hide_names", {"hide": "yes"})
    assert not re.search(r"\b[Aa]nn\b", client.ask(path).text.replace(client.session.root, ""))


def test_edits_in_the_file_and_in_the_page_are_both_kept(client, out):
    ann = client.grade("Ann")
    assert client.save(ann, {"description": "3"}).status == 200
    mark(out, {ANN: {"scatter": "2", "mine": "x"}})
    assert json.loads(client.save(ann, {"mean": "0"}).text)["show"]["total"] == "9"
    refused = client.save(ann, {"scatter": "1"})
    assert refused.status == 409 and json.loads(refused.text)["cells"] == {"scatter": "2"}
    (row,) = [row for row in table(out / "marks.csv") if row["file"] == ANN]
    assert [row[name] for name in ("description", "scatter", "mean", "mine")] == [*"320x"]


def test_marks_for_work_that_has_since_been_replaced_are_refused(client, out):
    ann = client.grade("Ann")
    grade(write_class(Path("in"), {ANN: notebook("ann", mean="")}), out)
    assert client.save(ann, {"description": "3"}).status == 409


def test_marks_given_while_the_class_is_graded_again_are_all_kept(client, out):
    ann, done = client.grade("Ann"), threading.Event()

    def regrade():
        try:
            for k in range(3):
                grade(write_class(Path("in"), {f"{k}.ipynb": notebook(f"s{k}")}), out)
        finally:
            done.set()

    threading.Thread(target=regrade).start()
    said = ""
    while not done.is_set():  # each save stands on the last, so a lost one is a conflict
        assert client.save(ann, {"comment": said + "x"}, {"comment": said}).status == 200
        said += "x"
    assert said and client.grade("Ann").marks.comment == said and len(by_name(out)) == 5


@pytest.mark.parametrize(
    ("cells", "cause"),
    [({"description": "4"}, "from 0 to 3"), ({"file": "x"}, "no column"), ({"mean": 1}, "text")],
)
def test_a_bad_mark_is_refused_and_changes_nothing(client, out, cells, cause):
    before = (out / "marks.csv").read_bytes()
    assert cause in client.save(client.grade("Ann"), cells).text
    assert (out / "marks.csv").read_bytes() == before and client.ask("").status == 200


def test_a_failed_write_is_reported_and_leaves_no_trace(client, monkeypatch):
    def held_open(path, content):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(marks, "write_atomically", held_open)
        assert "close it there" in client.save(client.grade("Ann"), {"description": "3"}).text
    assert json.loads(client.save(client.grade("Ann"), {"mean": "0"}).text)["show"]["total"] == "4"


def test_a_damaged_marks_file_is_named_on_the_page_until_it_is_mended(client, out):
    mark(out, {ANN: {"description": "lots"}})
    assert "lots" in client.ask("").text and client.ask("").status == 400
    mark(out, {ANN: {"description": "1"}})
    assert client.ask("").status == 200


def test_an_essay_in_an_online_text_is_shown_beside_the_rubric(client, out):
    files = {
        "Cy_3_assignsubmission_file/hw.ipynb": notebook("cy", description=""),
        "Cy_3_assignsubmission_onlinetext/onlinetext.html": b"<p>It rises steeply.</p>",
    }
    grade(write_class(Path("in"), files), out)
    page = client.ask(f"mark/description/{client.grade('Cy').key}").text
    assert "&lt;p&gt;It rises steeply." in page


def test_a_folder_with_no_class_is_refused(out):
    assert "holds no class" in course("mark", out, fails=True) and not out.exists()
