"""How long a login lasts."""

from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.utils import timezone

from games.accounts import cleanup
from games.accounts.models import Player
from tests.support.server import Server
from tests.support.services import wait_until

DAY = timedelta(days=1)


@pytest.fixture
def days_pass(monkeypatch):
    def days_pass(days):
        later = timezone.now() + days * DAY
        monkeypatch.setattr(timezone, "now", lambda: later)

    return days_pass


@pytest.fixture
def guest(client, db):
    client.post("/play/speed/bot/", {"level": "easy"})
    return Player.objects.get()


def test_a_guest_who_keeps_coming_keeps_their_account_and_one_who_stays_away_does_not(client, guest, days_pass):
    for days in (1, 88, 2, 89):
        days_pass(days)
        page = client.get("/")
        assert page.context["user"] == guest
        assert page.cookies["sessionid"]["max-age"] == 90 * DAY.total_seconds()
    days_pass(91)
    assert client.get("/").context["user"].is_anonymous


def test_a_login_is_written_once_a_day_and_a_visit_never(client, guest, days_pass):
    def renewed():
        return "sessionid" in client.get("/").cookies

    assert not renewed()
    days_pass(1)
    assert [renewed(), renewed()] == [True, False]
    client.cookies.clear()
    assert not renewed()


def test_a_renewal_that_cannot_be_stored_spoils_no_page(client, guest, days_pass, monkeypatch):
    def fail(*args, **kwargs):
        raise OperationalError("database or disk is full")

    days_pass(1)
    with monkeypatch.context() as patch:
        patch.setattr(SessionStore, "save", fail)
        assert client.get("/").context["user"] == guest
    assert "sessionid" in client.get("/").cookies


def test_expired_logins_are_cleared_a_batch_at_a_time(client, guest, monkeypatch):
    monkeypatch.setattr(cleanup, "BATCH", 2)
    Session.objects.bulk_create(Session(f"old{n}", expire_date=timezone.now() - DAY) for n in range(3))
    assert [cleanup.clear_expired(), cleanup.clear_expired()] == [True, False]
    assert Session.objects.get().pk == client.session.session_key


@pytest.mark.process
def test_the_server_clears_them_by_itself(tmp_path):
    sessions = "from django.contrib.sessions.models import Session; rows = Session.objects; "
    with Server(tmp_path) as site:
        old, new = site.player("ada"), site.player("bob")
        site.stop()
        site.run(sessions + "rows.filter(pk=key).update(expire_date='2020-01-01T00:00Z')", key=old)
        site.start()
        wait_until(lambda: site.run(sessions + "result = [row.pk for row in rows.all()]") == [new])
