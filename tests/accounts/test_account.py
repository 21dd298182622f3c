import pytest
from channels.db import database_sync_to_async
from django.contrib.auth import get_user
from django.test import Client

from games.accounts.models import Block, Player
from games.matches import log
from tests.support.matches import PASSWORD, make_match, make_player, play

NEW = "a quite new password"
PAGES = ["", "password/", "email/", "name/", "data.json", "delete/"]


@pytest.mark.parametrize("page", PAGES)
def test_visitors_must_log_in_and_guests_sign_up(client, db, page):
    assert client.get(f"/accounts/{page}").url.startswith("/accounts/login/")
    client.force_login(make_player("Guest0000001", kind="guest"))
    assert client.post(f"/accounts/{page}").url.startswith("/accounts/signup/")


@pytest.mark.parametrize("page", ["password/", "email/", "delete/"])
def test_a_change_needs_the_password(client, ada, page):
    client.force_login(ada)
    before = list(Player.objects.values())
    reply = client.post(f"/accounts/{page}", {"password": "wrong", "new_password": NEW, "email": "x@example.org"})
    assert "not your password" in reply.text
    assert list(Player.objects.values()) == before


def test_a_new_password_logs_out_everywhere_else(client, ada):
    elsewhere = Client()
    client.force_login(ada), elsewhere.force_login(ada)
    client.post("/accounts/password/", {"password": PASSWORD, "new_password": NEW})
    assert get_user(client).check_password(NEW)
    assert not get_user(elsewhere).is_authenticated


def test_the_download_has_the_account_and_no_password(client, ada, bob):
    client.force_login(ada)
    client.post("/accounts/email/", {"password": PASSWORD, "email": "ada@example.org"})
    Block.objects.create(blocker=ada, blocked=bob)
    reply = client.get("/accounts/data.json")
    assert reply.json()["account"].items() >= {"name": "ada", "email": "ada@example.org", "blocks": ["bob"]}.items()
    assert ada.password not in reply.text


def test_deleting_resigns_erases_the_name_and_leaves_the_opponent_their_matches(client, ada, bob):
    finished, running, open_table = make_match(ada, bob), make_match(ada, bob), make_match(ada)
    play(finished), play(running, until=lambda state: state.phase == "playing")
    client.force_login(ada)
    client.post("/accounts/delete/", {"password": PASSWORD})

    results = [log.current_state(match).result for match in (running, open_table)]
    assert [(result.winner, result.reason) for result in results] == [(1, "resigned"), (None, "abandoned")]
    assert "ada" not in str(list(Player.objects.values("username", "folded_name", "name_shape", "email")))
    assert not get_user(client).is_authenticated
    assert "Deleted player" in client.get(finished.get_absolute_url()).text
    assert make_player("ada").pk != ada.pk


async def test_logging_out_closes_that_logins_sockets_and_no_others(connect, ada, bob):
    match = await database_sync_to_async(make_match)(ada, bob)
    path = f"/matches/{match.id}/socket/"
    here, elsewhere = await connect(path, ada), await connect(path, ada)
    await database_sync_to_async(here.client.post)("/accounts/logout/")
    assert await here.closed() == 4001
    await elsewhere.send_to("nonsense")
    assert await elsewhere.until('data-error="malformed"')


async def test_a_new_password_closes_every_socket(connect, ada):
    here, elsewhere = await connect("/socket/", ada), await connect("/socket/", ada)
    await elsewhere.until("connected")
    await database_sync_to_async(here.client.post)("/accounts/password/", {"password": PASSWORD, "new_password": NEW})
    assert await elsewhere.closed() == 4001
