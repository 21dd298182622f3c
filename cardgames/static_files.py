"""Static files, compressed in memory and cached for good, with no build step.

Every address starts with one fingerprint of all the files, rather than each name having its own: modules import each
other by relative path, so an upgrade then changes the addresses of imports too. It covers the templates as well,
and every file's answer names it, so that an open page can tell that it is out of date.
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

FOR_GOOD = "public, max-age=31536000, immutable"
ADDRESS = re.compile(r"(?:([0-9a-f]{12})/)?(.*)", re.DOTALL)
# Python's own table, since the system's is wrong about scripts on some Windows machines.
TYPES = mimetypes.MimeTypes()


class Edition(NamedTuple):
    fingerprint: str
    files: dict[str, bytes]


@cache
def edition() -> Edition:
    files: dict[str, bytes] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list([".*", "*~"]):
            files.setdefault(Path(name).as_posix(), Path(storage.path(name)).read_bytes())
    digest = hashlib.sha256()
    folder = settings.ASSETS / "templates"
    templates = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.html")}
    for name, content in sorted((templates | files).items()):
        digest.update(b"%s %d %s" % (name.encode(), len(content), content))
    return Edition(digest.hexdigest()[:12], files)


class Storage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(f"{edition().fingerprint}/{name}")


def serve(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        prefix = str(settings.STATIC_URL)
        address = request.path.startswith(prefix) and ADDRESS.fullmatch(request.path.removeprefix(prefix))
        return _file(request, *address.groups()) if address else get_response(request)

    return middleware


def _file(request: HttpRequest, fingerprint: str | None, name: str) -> HttpResponse:
    if name not in edition().files:
        return HttpResponseNotFound("No such file.", content_type="text/plain")
    if request.method not in ("GET", "HEAD"):
        return HttpResponseNotAllowed(["GET", "HEAD"])
    kind = TYPES.guess_type(name)[0] or "application/octet-stream"
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if kind.endswith(("/css", "/javascript", "/plain")) else kind,
        # A page from before an upgrade gets today's file, but must not keep it under yesterday's address.
        "Cache-Control": FOR_GOOD if fingerprint == edition().fingerprint else "no-cache",
        "Site-Fingerprint": edition().fingerprint,
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    content = edition().files[name]
    if "gzip" in request.headers.get("Accept-Encoding", "") and len(_compressed(name)) < len(content):
        content, headers["Content-Encoding"] = _compressed(name), "gzip"
    return HttpResponse(content, headers=headers | {"Content-Length": str(len(content))})


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(edition().files[name], mtime=0)
