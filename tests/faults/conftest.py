"""Real servers, harmed in mid-match. Each test ends with `finish`, which asserts that nothing was lost."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.support import bots
from tests.support.server import Server
from tests.support.services import Postgres, Redis, cluster_variables, free_port

# Dealt, and with the countdown behind it: the match's clock is set back by the time that would have taken.
# It gets a lease, or any process's sweep might take it up before its players arrive.
UNDER_WAY = """
from datetime import timedelta
from django.db import transaction
from django.utils import timezone
from games.live.registry import LEASE
with transaction.atomic():
    match = make_match(occupant("north"), occupant(opponent), seed=seed)
    state = play(match, until=lambda state: state.phase == "playing")
    now, ms = timezone.now(), timedelta(milliseconds=1)
    Match.objects.filter(pk=match.pk).update(created_at=now - state.at * ms, wake_at=now + LEASE * ms)
result = match.id
"""
# A deal that seldom stalls, since each stall takes 1.5 s.
SEED = 69


def new_server(folder, **variables):
    server = Server(folder, **variables)
    server.port = free_port()
    return server


@pytest.fixture(scope="module")
def lone(tmp_path_factory):
    """One process on SQLite."""
    with new_server(tmp_path_factory.mktemp("lone")) as server:
        server.keys = {name: bots.token(server, name) for name in ("north", "south")}
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as service:
        yield service


@pytest.fixture(scope="session")
def redis():
    with Redis() as service:
        yield service


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, postgres, redis):
    """Two processes, started at the same moment on an empty database."""
    variables = cluster_variables(postgres, redis)
    servers = [new_server(tmp_path_factory.mktemp(name), **variables) for name in "ab"]
    with ExitStack() as stack:
        with ThreadPoolExecutor() as threads:
            a, b = threads.map(stack.enter_context, servers)
        a.keys = b.keys = {name: bots.token(a, name) for name in ("north", "south")}
        yield SimpleNamespace(a=a, b=b, logged_at_start=a.log + b.log)


class Game:
    """A match of Speed. `north` and `south` are the servers that each player tries; `south` may be a bot's level."""

    def __init__(self, north, south, **options):
        self.server = north[0]
        self.id = self.server.run(UNDER_WAY, opponent=south if isinstance(south, str) else "south", seed=SEED)
        seats = {"north": north} | ({} if isinstance(south, str) else {"south": south})
        self.players = [
            bots.Bot(self.server.keys[name], self.id, *servers, **options) for name, servers in seats.items()
        ]

    async def moves(self, count):
        """Waits until every player has been shown so many more changes of the cards."""

        def views(player):
            return len({str(state["view"]) for state in player.states})

        before = [views(player) for player in self.players]
        await bots.until(lambda: all(views(p) >= n + count for p, n in zip(self.players, before, strict=True)))
        assert not any(player.state["result"] for player in self.players)

    async def refused(self, error):
        await bots.until(lambda: any(error in player.refusals for player in self.players))

    async def finish(self, server=None):
        """Returns the types of the match's events."""
        async with asyncio.timeout(120):
            await asyncio.gather(*(player.task for player in self.players))
        events = bots.audit(server or self.server, self.id, self.players)
        assert events[-1]["reason"] == "out_of_cards"
        return [event["type"] for event in events]


@pytest.fixture
async def new_game():
    games = []

    def new_game(north, south, **options):
        games.append(Game(north, south, **options))
        return games[-1]

    yield new_game
    for game in games:
        for player in game.players:
            player.task.cancel()


@pytest.fixture
def mid_match(new_game):
    async def mid_match(north, south):
        await (game := new_game(north, south)).moves(4)
        return game

    return mid_match
