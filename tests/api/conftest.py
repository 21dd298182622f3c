import json

import pytest
from django.test import Client

from games.accounts.models import Player
from games.api import tokens


def ask(key, method="GET", path="", body=None, under="matches"):
    """The status, and the body or the error's code."""
    data = body if isinstance(body, bytes) else json.dumps(body)
    client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {key}"})
    reply = client.generic(method, f"/api/v1/{under}{path}", data, "application/json")
    assert not reply.cookies
    if reply.status_code >= 400:
        assert set(reply.json()) == {"error", "message"}
        assert reply.json()["message"]
        return reply.status_code, reply.json()["error"]
    return reply.status_code, reply.json()


def make_bot(name):
    bot = Player.objects.create_user(name, kind=Player.Kind.BOT)
    bot.key = tokens.issue(bot)
    return bot


@pytest.fixture
def robo(db):
    return make_bot("robo")


@pytest.fixture
def tinman(db):
    return make_bot("tinman")
