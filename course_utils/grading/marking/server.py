"""The server of `course mark`. It answers only its own pages, on this computer, with its token."""

import json
import secrets
from pathlib import PurePosixPath
from types import TracebackType
from typing import Any
from urllib.parse import quote

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, Finish, HTTPError, RequestHandler

from ..exports import canvas_export, feedback_export, feedback_zip, kept_worksheet, moodle_export
from ..folder import Conflict, Folder
from ..gradebook import Grade
from ..pages import STATIC, feedback_page, render
from ..work import LARGEST_FILE
from .actions import ACTIONS, keep_worksheet
from .session import Session
from .views import Views, shown_as

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_ASSETS = {".css": "text/css", ".js": "text/javascript"}


def listen(folder: Folder, port: int) -> Session:
    """Start serving on the running event loop. Port 0 takes any that is free."""
    sockets = bind_sockets(port, "127.0.0.1")
    session = Session(folder, sockets[0].getsockname()[1])
    routes: dict[str, type[RequestHandler]] = {
        "": _Class,
        "mark/([^/]+)/([^/]*)": _Answer,
        "person/([^/]+)": _Person,
        "feedback/([^/]+)": _Feedback,
        "back": _HandBack,
        "download/([^/]+)": _Download,
        "figure/([^/]+)/([^/]+)": _Figure,
        "file/([^/]+)": _File,
        "static/([^/]+)": _Asset,
        "do/([^/]+)": _Action,
    }
    application = Application(
        [(f"/[^/]+/{path}", handler) for path, handler in routes.items()],
        default_handler_class=_Handler,
        log_function=lambda handler: None,  # an address holds the token
        session=session,
    )
    HTTPServer(application, max_body_size=LARGEST_FILE).add_sockets(sockets)
    return session


class _Handler(RequestHandler):
    @property
    def session(self) -> Session:
        return self.settings["session"]

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        request, session = self.request, self.session
        own = f"http://{request.host}"
        if (
            request.host not in (f"127.0.0.1:{session.port}", f"localhost:{session.port}")
            or request.headers.get("Origin", own) != own
            or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        ):
            raise HTTPError(403)
        if session.entrance and _is_secret(request.path, session.entrance):
            session.entrance = ""
            self.redirect(session.root)
            raise Finish
        if not _is_secret(request.path[: len(session.root)], session.root):
            raise HTTPError(403)
        session.note_request()

    def get(self, *parts: str) -> None:
        self.write(self.content(*parts))

    def content(self, *parts: Any) -> str | bytes:
        raise HTTPError(404)

    def views(self) -> Views:
        return Views(self.session, self.session.book())

    def grade(self, key: str) -> Grade:
        if (grade := self.session.book().by_key.get(key)) is None:
            raise HTTPError(404)
        return grade

    def save_as(self, name: str) -> None:
        self.set_header(
            "Content-Disposition", f"attachment; filename*=UTF-8''{quote(name, safe='')}"
        )

    def log_exception(
        self, typ: type[BaseException] | None, value: BaseException | None, tb: TracebackType | None
    ) -> None:
        if not isinstance(value, HTTPError | ValueError | OSError):  # the page tells of those
            super().log_exception(typ, value, tb)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", [None, None])[1]
        message = {
            403: "Open the address that `course mark` printed. Each start has a new one.",
            404: "The class has no such page.",
        }.get(status_code, str(error))
        if isinstance(error, ValueError):
            self.set_status(409 if isinstance(error, Conflict) else 400)
        if self.request.method == "POST":
            self.write({"error": message, "cells": getattr(error, "cells", {})})
        elif status_code == 403:
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(message)
        else:
            self.write(
                render("problem.html", links=self.session.links, progress=[], notes=[message])
            )


def _is_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _page(text: str) -> bytes:
    return text.encode(errors="replace")  # JSON lets a notebook hold half a character


class _Class(_Handler):
    def content(self, *parts: Any) -> bytes:
        return _page(self.views().the_class())


class _Answer(_Handler):
    def get(self, *parts: str) -> None:
        (question, key), views = parts, self.views()
        if question not in views.items:
            raise HTTPError(404)
        if not key:
            self.redirect(views.first_to_mark(question))
        elif (grade := views.book.by_key.get(key)) and question in [
            q.name for q in grade.questions
        ]:
            self.write(_page(views.answer(question, grade)))
        else:
            raise HTTPError(404)


class _Person(_Handler):
    def content(self, *parts: Any) -> bytes:
        grade = self.grade(*parts)
        return _page(self.views().person(grade))


class _HandBack(_Handler):
    def content(self, *parts: Any) -> bytes:
        return _page(self.views().hand_back())


class _Feedback(_Handler):
    def content(self, *parts: Any) -> bytes:
        policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox"
        self.set_header("Content-Security-Policy", policy)
        return _page(feedback_page(self.grade(*parts), self.session.folder.store))


class _Download(_Handler):
    """Made afresh, so never behind the marks."""

    def content(self, *parts: Any) -> bytes:
        (name,), folder, book = parts, self.session.folder, self.session.book()
        if name == "grades.csv":
            content = _page("\ufeff" + book.csv())
        elif name == "canvas.csv" and book.roll.canvas:
            content = _page(canvas_export(book).text)
        elif name == "moodle.csv" and book.roll.worksheet:
            content = _page(moodle_export(book, kept_worksheet(folder, book)).text)
        elif name == "feedback.zip":
            content = feedback_zip(feedback_export(book), folder)
        else:
            raise HTTPError(404)
        self.set_header("Content-Type", "text/csv" if name.endswith("csv") else "application/zip")
        self.save_as(name)
        return content


class _Figure(_Handler):
    def content(self, *parts: Any) -> bytes:
        run, question = parts
        grades = self.session.book().by_key.values()
        if not any(g.hand_in.run == run and question in g.result.answers for g in grades):
            raise HTTPError(404)
        png = self.session.folder.store.figure(run, question).read_bytes()
        self.set_header("Content-Type", "image/png")
        self.set_header("Cache-Control", "private, max-age=3600")  # a run never changes
        return png


class _File(_Handler):
    def content(self, *parts: Any) -> bytes:
        hand_ins = self.session.book().roll.hand_ins()
        files = (file for _, one in hand_ins for file in [one.file, *one.attachments])
        if (file := next((file for file in files if file.content == parts[0]), None)) is None:
            raise HTTPError(404)
        content = self.session.folder.copies.read(file.content)
        kind = shown_as(content)
        if kind:  # a browser's PDF viewer needs its own scripts, and the pages frame it
            self.set_header("Content-Security-Policy", "frame-ancestors 'self'")
        else:
            self.save_as(PurePosixPath(file.path).name)
        self.set_header("Content-Type", kind or "application/octet-stream")
        return content


class _Asset(_Handler):
    def content(self, *parts: Any) -> bytes:
        if (
            path := next((path for path in STATIC.iterdir() if path.name == parts[0]), None)
        ) is None:
            raise HTTPError(404)
        self.set_header("Content-Type", f"{_ASSETS[path.suffix]}; charset=utf-8")
        return path.read_bytes()


class _Action(_Handler):
    def post(self, name: str) -> None:
        if name == "keep_worksheet":
            about = self.get_query_argument("name"), self.get_query_argument("grade_column", "")
            reply = keep_worksheet(self.session, self.request.body, *about)
        elif name in ACTIONS:
            reply = ACTIONS[name](self.session, **json.loads(self.request.body))
        else:
            raise HTTPError(404)
        self.write(reply)
