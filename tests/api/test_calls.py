import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.utils import timezone

from games.accounts.models import Block, Player
from games.api import calls, tokens
from games.api.models import Token
from games.lifecycle import operations
from games.matches import seating
from games.matches.models import Match
from tests.api.conftest import ask
from tests.support.configuration import configure
from tests.support.matches import make_match, make_player


def apitoken(name):
    call_command("apitoken", name, stdout=(out := io.StringIO()))
    return out.getvalue().strip()


def test_apitoken_makes_the_account_and_keeps_only_a_digest(db):
    key = apitoken("robo")
    bot = Player.objects.get(username="robo")
    assert bot.is_bot
    assert not bot.has_usable_password()
    assert key.removeprefix(tokens.PREFIX) not in str(Token.objects.values().get())
    assert ask(key) == (200, {"playing": [], "invited": []})


def test_a_new_token_revokes_the_old_one(robo):
    key = apitoken("ROBO")
    assert (ask(key)[0], ask(robo.key)) == (200, (401, "bad_token"))


@pytest.mark.parametrize("name", ["ada", "ADA", "hard", "", "a b", "x" * 200, "a\0b", "ab\udcff"])
def test_apitoken_refuses_a_persons_name_and_one_that_nobody_may_have(ada, name):
    with pytest.raises(CommandError):
        apitoken(name)
    assert not Token.objects.exists()


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer x", "Bearer \0é", "Basic KEY", "KEY"])
def test_only_a_bearer_token_counts(client, robo, header):
    client.force_login(robo)
    reply = client.get("/api/v1/matches", headers={"Authorization": header.replace("KEY", robo.key)})
    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


def test_an_opened_match_is_public_and_unrated(robo):
    status, body = ask(robo.key, "POST", body={"game": "speed", "options": {"jokers": True}})
    match = Match.objects.get()
    assert (status, body) == (201, {"id": match.id})
    assert (match.listed, match.rated, match.options["jokers"], match.options["timed"]) == (True, False, True, True)
    assert [(seat.number, seat.name, seat.is_bot) for seat in match.seats.all()] == [(0, "robo", True)]


@pytest.mark.parametrize(("level", "name"), [("easy", "easy"), (4, "level 4"), ("4", "level 4"), (5, "hard")])
def test_a_built_in_bot_sits_down_at_once(robo, level, name):
    ask(robo.key, "POST", body={"game": "dash", "bot": level})
    assert [seat.recorded_name for seat in Match.objects.get(status="running").seats.all()] == ["robo", name]


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"{", b"\xff", b"[" * 100_000, b'{"game": "\\ud800"}', [], {}),
        *({"game": game} for game in ("chess", "speed\0", 1, None, ["speed"])),
        *({"game": "speed", "bot": bot} for bot in ("", "robo", 11, ["easy"])),
        *({"game": "dash", "bot": bot} for bot in (0, 6, -1, 10**30, True, False, 4.0, "4.0", "program")),
        *({"game": "dash", "options": options} for options in ([], {"doubles": True}, {"timed": 1}, {"\0": True})),
        {"game": "speed", "rated": True},
        b'{"game": "speed", "options": {"timed": ' + b"[" * 100_000,
    ],
    ids=lambda body: ascii(body)[:50],
)
def test_bad_input_opens_nothing(robo, body):
    assert ask(robo.key, "POST", body=body) == (400, "bad_input")
    assert not Match.objects.exists()


def test_the_list_has_unfinished_matches_and_open_challenges(robo, tinman, ada):
    waiting, running, over = make_match(robo), make_match(tinman, robo), make_match(robo, "easy")
    challenge, withdrawn = make_match(ada, invited=robo), make_match(ada, invited=robo)
    make_match(ada, invited=tinman)
    operations.stop(over)
    operations.cancel(withdrawn)
    lists = ask(robo.key)[1]
    assert (set(lists["playing"]), lists["invited"]) == ({waiting.id, running.id}, [challenge.id])


def test_a_bot_joins_another_bots_match_once(robo, tinman):
    match = make_match(robo)
    assert ask(robo.key, "POST", f"/{match.id}/join") == (409, "own_table")
    assert ask(tinman.key, "POST", f"/{match.id}/join") == (200, {"id": match.id})
    assert ask(apitoken("third"), "POST", f"/{match.id}/join") == (409, "taken")


def test_a_persons_table_needs_an_invitation_and_is_then_unrated(robo, tinman, ada):
    table, challenge = make_match(ada), make_match(ada, invited=robo, rated=True)
    assert ask(robo.key, "POST", f"/{table.id}/join") == (403, "not_invited")
    assert ask(tinman.key, "POST", f"/{challenge.id}/join") == (403, "not_invited")
    assert ask(robo.key, "POST", f"/{challenge.id}/join")[0] == 200
    assert not Match.objects.get(pk=challenge.id).rated


def test_a_table_is_its_hosts_whoever_sits_in_the_first_seat(robo, ada):
    match = make_match(ada, "easy", host_seat=1)
    assert ask(robo.key, "POST", f"/{match.id}/join") == (403, "not_invited")


def test_a_block_keeps_a_bot_out(robo, ada):
    challenge = make_match(ada, invited=robo)
    Block.objects.create(blocker=ada, blocked=robo)
    assert ask(robo.key, "POST", f"/{challenge.id}/join") == (403, "blocked")


def test_every_wrong_address_and_method_is_answered_in_json(robo):
    for path in ("/aaaaaaaaaaaa/join", "/%00/join", "/", "/x"):
        assert ask(robo.key, "POST", path) == (404, "not_found")
    assert ask(robo.key, "DELETE") == (405, "bad_method")


def test_a_suspended_bot_may_do_nothing(robo):
    Player.objects.update(suspended_until=timezone.now() + timedelta(days=1))
    assert ask(robo.key) == (403, "suspended")


def test_open_tables_and_calls_are_limited(robo, tinman, monkeypatch):
    answers = [ask(robo.key, "POST", body={"game": "speed"}) for _ in range(seating.MAX_OPEN + 1)]
    assert (answers[-2][0], answers[-1]) == (201, (429, "too_many"))
    monkeypatch.setattr(calls, "CALLS", len(answers))
    assert (ask(robo.key), ask(tinman.key)[0]) == ((429, "too_fast"), 200)


def test_an_outage_is_answered_in_json(robo, monkeypatch):
    def locked(*_):
        raise OperationalError("database is locked")

    monkeypatch.setattr("games.api.views.start_match", locked)
    assert ask(robo.key, "POST", body={"game": "speed"}) == (503, "unavailable")


@pytest.mark.parametrize("private", [False, True])
def test_so_is_an_outage_in_which_the_token_cannot_be_read(robo, monkeypatch, settings, private):
    def gone(*_):
        raise OperationalError("the connection is lost")

    settings.PRIVATE = private
    monkeypatch.setattr(tokens, "presented", gone)
    assert ask(robo.key) == (503, "unavailable")


def test_a_guests_offer_lapses_when_guests_are_turned_off(robo):
    rematch = make_match(make_player("Zoe", kind=Player.Kind.GUEST), invited=robo)
    assert ask(robo.key)[1]["invited"] == [rematch.id]
    configure(guests=False)
    assert ask(robo.key, "POST", f"/{rematch.id}/join") == (409, "taken")
    assert ask(robo.key)[1]["invited"] == []


def test_a_correspondence_table_gives_up_no_live_one(robo):
    live = [make_match(robo) for _ in range(seating.MAX_OPEN)]
    Match.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert ask(robo.key, "POST", body={"game": "dash", "options": {"correspondence": True}})[0] == 201
    assert len(ask(robo.key)[1]["playing"]) == len(live) + 1
