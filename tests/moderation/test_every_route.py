"""Every route of the site, fetched and posted to by six kinds of people. A new route fails until it has a line here.

The player and the opponent share a running and a finished match, and the player has a table open. The opponent has
said something, been reported for it, been warned,
and has set up a tournament and joined it. Whatever a route names is the opponent's.
"""

import re

import pytest
from django.core.cache import cache
from django.db import transaction
from django.urls import URLResolver, get_resolver

from games.accounts.models import Player, Sheet
from games.accounts.passwords import reset_path
from games.daily.days import today
from games.daily.models import Puzzle
from games.moderation import decisions
from games.moderation.models import Kind
from games.moderation.proposals import Proposal
from tests.moderation.routes import ANSWERS, POSTED
from tests.support.daily import STORED
from tests.support.invitations import make_invitation
from tests.support.matches import make_match, make_player
from tests.support.owned_bots import own_bot
from tests.support.pages import browser_of
from tests.support.tournaments import make_tournament


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield re.sub(r"<\w+:", "<", prefix + str(pattern.pattern).lstrip("^"))


def test_every_route_has_an_expectation():
    expected = {re.sub("<(open|running|finished)>", "<match_id>", route) for route in ANSWERS}
    assert set(routes(get_resolver().url_patterns)) == expected


@pytest.fixture
def names(ada, bob, mia, running, finished, insult, case):
    (action,) = decisions.decide(mia, [Proposal(Kind.WARN, bob)], "Be kind")
    sanction = action.sanctions.get()
    uidb64, token = reset_path(bob).split("/")[-3:-1]
    rows = {"case": case, "sanction": sanction, "player": bob, "match": running, "line": insult, "action": action}
    rows |= {"invitation": make_invitation(), "sheet": Sheet.objects.create(title="7b")}
    tournament = make_tournament(bob, [bob], listed=True)
    return {
        **{f"{name}/<object_id>": f"{name}/{row.pk}" for name, row in rows.items()},
        **{f"<{name}_id>": row.pk for name, row in rows.items()},
        "<open>": make_match(ada).id,
        "<running>": running.id,
        "<finished>": finished.id,
        "<puzzle_id>": Puzzle.objects.create(date=today(), data=STORED).pk,
        "<seq>": finished.events.get(type="started").seq,
        "<tournament_id>": tournament.id,
        "<entrant_id>": tournament.entrants.get().pk,
        "tournament/<object_id>": f"tournament/{tournament.pk}",
        "<bot_id>": own_bot(bob, "robo").pk,
        "<code>": tournament.code,
        "<game>": "speed",
        "<size>": "small",
        "<key>": "nobodys",
        "<name>": "bob",
        "<uidb64>": uidb64,
        "<token>": token,
    }


def path_of(route, names):
    for name, value in names.items():
        route = route.replace(name, str(value))
    return route


def ask(client, method, path, data, **options):
    """Whatever the request changed is undone."""
    cache.clear()
    login = client.cookies.get("sessionid") and client.cookies["sessionid"].value
    with transaction.atomic():
        response = getattr(client, method)(path, data, **options)
        transaction.set_rollback(True)
    client.cookies.clear()
    if login:
        client.cookies["sessionid"] = login
    return response


def answer(client, method, path, data):
    """The status, or where somebody is sent to get an account."""
    response = ask(client, method, path, data)
    door = re.match(r"/\w+/(login|signup)/\?next", response.get("Location", ""))
    return door[1] if door else str(response.status_code)


@pytest.mark.slow
def test_every_route_answers_everybody_as_expected(names, ada, bob, mia, boss):
    guest = make_player("Guest1", kind=Player.Kind.GUEST)
    clients = [browser_of(player) for player in (None, guest, ada, bob, mia, boss)]
    wrong = []
    for route, expectations in ANSWERS.items():
        path = path_of(route, names)
        for method, data, expected in zip(("get", "post"), ({}, POSTED.get(route, {})), expectations, strict=True):
            got = [answer(client, method, path, data) for client in clients]
            if got != expected.split() * (6 // len(expected.split())):
                wrong.append(f"{method} {route}: {' '.join(got)}, not {expected}")
    assert not wrong, "\n".join(wrong)
