import pytest
from channels.db import database_sync_to_async

from games.engine.moves import SayReady
from games.matches import log
from tests.support.matches import make_match


class Sitting:
    """A socket's part at a table, without the socket."""

    round_trip = None

    def __init__(self, table, seat):
        self.table, self.seat, self.shown, self.refusals = table, seat, [], []
        table.watch(self)

    def show(self, entries):
        self.shown += entries

    def send(self, move):
        self.table.submit(self.seat, move, self.refusals.append)

    @property
    def errors(self):
        return [refusal.error for refusal in self.refusals]


@pytest.fixture
def sit():
    return Sitting


@pytest.fixture
def begin(registry, ada, bob):
    """A dealt match with both players at it. Speed's 3-2-1 has run."""

    async def begin(game="speed", seed=1, **options):
        match = await database_sync_to_async(make_match)(ada, bob, game, options, seed)
        registry.clock.catch_up()
        table = await registry.table(match.id)
        sittings = Sitting(table, 0), Sitting(table, 1)
        for sitting in sittings:
            sitting.send(SayReady(""))
        await registry.clock.advance(3000 if game == "speed" else 0)
        return table, *sittings

    return begin


@pytest.fixture
def stored():
    return database_sync_to_async(lambda table: log.read(table.terms.id, table.terms.game))
