"""Wherever a level is asked for, each of Speed's ten is taken by its number, and goes by its name."""

import io
import json

import pytest
from django.core.management import call_command

from games.matches.models import Match
from tests.support.matches import play

NAMES = {number: f"level {number}" for number in range(1, 11)} | {2: "easy", 6: "medium", 9: "hard"}
each_level = pytest.mark.parametrize(("number", "name"), NAMES.items())


@each_level
def test_simulate(cardgames, number, name):
    _, (line,), _ = cardgames("simulate", "speed", "--bots", f"{number},{name}")
    assert [player["name"] for player in json.loads(line)["players"]] == [name, name]


@each_level
def test_the_api_and_the_archive(client, db, number, name):
    call_command("apitoken", "robo", stdout=(token := io.StringIO()))
    headers = {"Authorization": f"Bearer {token.getvalue().strip()}"}
    reply = client.post("/api/v1/matches", {"game": "speed", "bot": number}, "application/json", headers=headers)
    play(match := Match.objects.get(pk=reply.json()["id"]))
    assert client.get(f"/matches/{match.id}/record.json").json()["players"][1]["name"] == name
    assert client.get("/replays/", {"player": name}).context["matches"] == [match]
    assert not client.get("/replays/", {"player": NAMES[number % 10 + 1]}).context["matches"]
