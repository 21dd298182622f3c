"""What visitors and the log are told when the database, or a proxy in front, is at fault."""

import logging
import shutil
from types import SimpleNamespace

import pytest
from django.contrib.sessions.middleware import SessionMiddleware
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.db.backends.utils import CursorWrapper
from django.test import Client

from cardgames import proxies
from cardgames.logs import Formatter, OnceAMinute
from games.push import origin
from tests.support.sockets import Browser

SITE = "https://cards.example.org"


def failing_with(error):
    def fail(*args, **kwargs):
        raise error

    return fail


@pytest.mark.parametrize(
    ("where", "error", "status"),
    [
        ((CursorWrapper, "execute"), OperationalError("locked"), 503),
        ((SessionMiddleware, "process_request"), OperationalError("locked"), 503),
        ((SessionMiddleware, "process_request"), KeyError("bug"), 500),
    ],
)
def test_an_error_page_is_headed_with_its_own_status(db, monkeypatch, where, error, status):
    with monkeypatch.context() as broken:
        broken.setattr(*where, failing_with(error))
        reply = Client(raise_request_exception=False).get("/leaderboard/")
    assert (reply.status_code, "Retry-After" in reply) == (status, status == 503)
    assert f"Error {status}" in reply.text


def test_a_health_check_leaves_no_row(client, db):
    assert client.get("/healthz").json()["database"] == "ok"
    assert not Session.objects.exists()


def test_a_disk_with_no_room_is_unhealthy_before_any_write_fails(client, db, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=0))
    # PostgreSQL's files are not in the data folder.
    assert client.get("/healthz").json()["database"] == ("failing" if connection.vendor == "sqlite" else "ok")


@pytest.mark.parametrize(
    ("site", "host", "on_the_page", "in_the_log"),
    [
        ("", "cards.example.org", "must set CARDGAMES_URL", "set CARDGAMES_URL"),
        (SITE, "upstream", "the Host header", "must pass on their Host"),
        (SITE, "up_stream", "the Host header", "must pass on their Host"),
    ],
)
def test_a_wrong_host_is_blamed_on_the_variable_only_if_that_is_unset(
    client, settings, caplog, site, host, on_the_page, in_the_log
):
    settings.SITE_URL = site
    reply = client.get("/", headers={"Host": host})
    assert reply.status_code == 400
    assert on_the_page in reply.text
    assert in_the_log in Formatter().format(caplog.records[0])


@pytest.mark.parametrize(("page_at", "expired"), [("https://testserver", False), ("http://testserver", True)])
def test_a_form_from_an_unknown_origin_is_not_said_to_have_expired(db, page_at, expired):
    reply = Client(enforce_csrf_checks=True).post("/accounts/login/", headers={"Origin": page_at})
    assert reply.status_code == 403
    assert ("expired" in reply.text, "CARDGAMES_URL" in reply.text) == (expired, not expired)


@pytest.fixture
def warnings(caplog, monkeypatch):
    for module in (proxies, origin):
        monkeypatch.setattr(module.logger, "filters", [])
    return lambda: caplog.messages


FORWARDED = {"x-forwarded-for": "192.0.2.1", "x-forwarded-proto": "https"}


@pytest.mark.parametrize(
    ("count", "path", "headers", "cause"),
    [
        (1, "/", FORWARDED | {"sec-fetch-mode": "navigate"}, None),
        (1, "/", FORWARDED | {"x-forwarded-proto": "http"}, None),
        (1, "/healthz", {}, None),
        (0, "/", {}, None),
        (0, "/", FORWARDED, "set CARDGAMES_PROXIES"),
        (2, "/", FORWARDED, "CARDGAMES_PROXIES is 2, but a request's X-Forwarded-For listed 1"),
        (1, "/socket/", FORWARDED | {"sec-websocket-key": "x"}, "Upgrade and Connection"),
        (1, "/", FORWARDED | {"x-forwarded-proto": "http", "sec-fetch-mode": "navigate"}, "X-Forwarded-Proto"),
    ],
)
async def test_the_log_names_what_a_proxy_got_wrong(settings, warnings, count, path, headers, cause):
    async def application(scope, receive, send):
        pass

    settings.PROXIES, settings.SITE_URL = count, SITE
    lines = [(name.encode(), value.encode()) for name, value in headers.items()]
    await proxies.BehindProxies(application)({"type": "http", "path": path, "headers": lines}, None, None)
    assert [cause in warning for warning in warnings()] == ([True] if cause else [])


async def test_the_log_names_the_origin_of_a_refused_socket(transactional_db, warnings):
    browser = Browser("/socket/", origin=SITE)
    assert not (await browser.connect(timeout=20))[0]
    await browser.disconnect()
    (warning,) = warnings()
    assert SITE in warning


def test_such_a_warning_is_not_repeated_for_every_request():
    seldom = OnceAMinute()
    records = [logging.makeLogRecord({"msg": kind, "args": (n,)}) for n, kind in enumerate(["a %d", "a %d", "b %d"])]
    assert [seldom.filter(record) for record in records] == [True, False, True]
