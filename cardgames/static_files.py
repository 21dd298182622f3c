"""Static files, compressed and cached for good, with no build step.

Every address starts with one fingerprint of all the files, rather than each name having its own: modules import each
other by relative path, so an upgrade then changes the addresses of imports too. It covers the templates as well,
and every file's answer names it, so that an open page can tell that it is out of date.

Not ServeStatic: it compresses only in a build step (through GZipMiddleware, Chromium got a file's first 8 KiB), and
between an upgrade and the restart it sends new files, cut to their old length, under addresses cached for good.
"""

import gzip
import hashlib
import mimetypes
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseNotFound

SAFE = ("GET", "HEAD")
FOR_GOOD = "public, max-age=31536000, immutable"
ADDRESS = re.compile(rf"{settings.STATIC_URL}(?:([0-9a-f]{{12}})/)?(.*)", re.DOTALL)
# Python's own table, since the system's is wrong about scripts on some Windows machines.
TYPES = mimetypes.MimeTypes()


class Snapshot(NamedTuple):
    fingerprint: str
    files: dict[str, bytes]


@cache
def snapshot() -> Snapshot:
    files, folder = _read_files(), settings.ASSETS / "templates"
    templates = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.html")}
    return Snapshot(hashlib.sha256(ascii(sorted((templates | files).items())).encode()).hexdigest()[:12], files)


class Storage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(f"{snapshot().fingerprint}/{name}")


def serve(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """For whatever calls Django directly. A server's requests get `answer` from cardgames/admission.py."""

    def middleware(request: HttpRequest) -> HttpResponse:
        encodings = request.headers.get("Accept-Encoding", "")
        return answer(request.method or "", request.path, encodings) or get_response(request)

    return middleware


def answer(method: str, path: str, encodings: str) -> HttpResponse | None:
    """None for any other path. It works from memory, so the event loop may call it."""
    if not (address := ADDRESS.fullmatch(path)):
        return None
    if method not in SAFE:
        return HttpResponseNotAllowed(SAFE)
    fingerprint, name = address.groups()
    files = _read_files() if settings.DEBUG else snapshot().files
    if name not in files:
        return HttpResponseNotFound("No such file.", content_type="text/plain")
    kind = TYPES.guess_type(name)[0] or "application/octet-stream"
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if kind.endswith(("/css", "/javascript", "/plain")) else kind,
        # A page from before an upgrade gets today's file, but must not keep it under yesterday's address.
        "Cache-Control": FOR_GOOD if fingerprint == snapshot().fingerprint and not settings.DEBUG else "no-cache",
        "Site-Fingerprint": snapshot().fingerprint,
        "X-Content-Type-Options": "nosniff",
        "Vary": "Accept-Encoding",
    }
    content = files[name]
    if re.search(r"\bgzip\b", encodings) and len(packed := _gzipped(content)) < len(content):
        content, headers["Content-Encoding"] = packed, "gzip"
    return HttpResponse(content, headers=headers | {"Content-Length": str(len(content))})


@cache
def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)


def _read_files() -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list([".*", "*~"]):
            files.setdefault(Path(name).as_posix(), Path(storage.path(name)).read_bytes())
    return files
