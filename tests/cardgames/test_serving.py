"""Proxies, static files and the log."""

import gzip
import logging

import pytest
from django.db import OperationalError
from django.templatetags.static import static

from cardgames import static_files
from cardgames.logs import Formatter
from cardgames.proxies import BehindProxies
from tests.support.secret_paths import SECRET, secret_paths


async def seen(kind, *headers):
    scopes = []

    async def application(scope, receive, send):
        scopes.append(scope)

    lines = [(b"x-forwarded-" + name.encode(), value.encode()) for name, value in headers]
    scope = {"type": kind, "path": "/", "client": ["127.0.0.1", 1], "headers": lines}
    await BehindProxies(application)(scope, None, None)
    return scopes[0]["client"][0], scopes[0]["scheme"]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "client"),
    [
        (0, ["192.0.2.1"], "127.0.0.1"),
        (1, ["forged, 192.0.2.1"], "192.0.2.1"),
        (1, ["192.0.2.9", "192.0.2.1:5000"], "192.0.2.1"),
        (1, ["[2001:db8::1]:5000"], "2001:db8::1"),
        (2, ["192.0.2.9, 2001:db8::1, 10.0.0.1"], "2001:db8::1"),
        (2, ["192.0.2.1"], "127.0.0.1"),
        (1, ["junk"], "127.0.0.1"),
        (1, [], "127.0.0.1"),
    ],
)
@pytest.mark.parametrize("kind", ["http", "websocket"])
async def test_only_what_our_own_proxies_added_is_believed(settings, kind, proxies, forwarded, client):
    settings.PROXIES = proxies
    assert (await seen(kind, *(("for", line) for line in forwarded)))[0] == client


@pytest.mark.parametrize(
    ("proxies", "address", "forwarded", "secure"),
    [(0, "", "https", ""), (1, "", "https", "s"), (1, "https://a", "https, http", ""), (0, "https://a", "http", "s")],
)
async def test_the_scheme(settings, proxies, address, forwarded, secure):
    settings.PROXIES, settings.SITE_URL = proxies, address
    assert (await seen("http", ("proto", forwarded)))[1] == f"http{secure}"
    assert (await seen("websocket", ("proto", forwarded)))[1] == f"ws{secure}"


def test_a_static_file_is_compressed_and_cached_for_good(client, settings):
    source = (settings.ASSETS / "static/js/site.js").read_bytes()
    reply = client.get(static("js/site.js"), headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(reply.content) == client.get(static("js/site.js")).content == source
    assert "immutable" in reply["Cache-Control"]
    assert "javascript" in reply["Content-Type"]


def test_a_change_to_an_imported_module_moves_every_address(client, settings, tmp_path, request):
    request.addfinalizer(static_files.snapshot.cache_clear)
    settings.STATICFILES_DIRS = [tmp_path]
    (tmp_path / "main.js").write_text('import "./part.js";')
    addresses = []
    for text in ("old", "new"):
        (tmp_path / "part.js").write_text(text)
        static_files.snapshot.cache_clear()
        addresses.append(static("main.js").replace("main", "part"))
    assert [client.get(address)["Cache-Control"] for address in addresses] == ["no-cache", static_files.FOR_GOOD]
    assert client.get(addresses[1]).content == b"new"


def test_a_page_from_before_an_upgrade_learns_the_new_fingerprint(client):
    reply = client.head("/static/0123456789ab/js/socket.js")
    assert (reply.status_code, static("js/socket.js")) == (200, f"/static/{reply['Site-Fingerprint']}/js/socket.js")


@pytest.mark.parametrize(("debug", "content", "caching"), [(True, b"new", "no-cache"), (False, b"old", "immutable")])
def test_an_edit_is_served_at_once_only_in_development(client, settings, tmp_path, request, debug, content, caching):
    request.addfinalizer(static_files.snapshot.cache_clear)
    static_files.snapshot.cache_clear()
    settings.DEBUG, settings.STATICFILES_DIRS = debug, [tmp_path]
    (tmp_path / "main.js").write_text("old")
    assert client.get(address := static("main.js")).content == b"old"
    (tmp_path / "main.js").write_text("new")
    assert client.get(address).content == content
    assert caching in client.get(address)["Cache-Control"]


@pytest.mark.parametrize("path", ["", "js", "../manage.py", "%2e%2e/manage.py", "%00", "a%0ab"])
def test_nothing_else_is_served_from_there(client, path):
    assert client.get(f"/static/{path}").status_code == 404


def test_pages_are_compressed(client, db):
    assert b"<html" in gzip.decompress(client.get("/rules/speed/", headers={"Accept-Encoding": "gzip"}).content)


def logged(message, error=None):
    exc_info = error and (type(error), error, None)
    return Formatter().format(logging.LogRecord("x", logging.ERROR, "", 0, "%s", (message,), exc_info))


def test_the_log_keeps_out_reset_links_and_forged_lines():
    assert logged("Failed: /accounts/reset/MQ/abc-123/").endswith("Failed: /accounts/reset/...")
    assert logged("one\ntwo\x1b[2J").endswith("one two?[2J")


def test_the_log_keeps_out_every_secret_in_a_path():
    for path in secret_paths():
        assert SECRET not in logged(f"Failed: {path}") + logged(f"Referer https://cards.example.org{path} is not ours")


def test_an_outage_takes_one_line_and_a_bug_its_traceback():
    assert logged("Failed", OperationalError("database\nis locked")).endswith("Failed: database is locked")
    assert logged("Failed", KeyError("pile")).endswith("Failed\nKeyError: 'pile'")
