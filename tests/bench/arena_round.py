"""What a whole round costs, with its reads and writes. It fills the database, so arena.py gives it a scratch one."""

from collections import Counter
from functools import partial
from random import Random
from unittest.mock import patch

from django.db import connection, transaction

from games.accounts.models import Block, Player
from games.push import presence
from games.tournaments import rounds, services
from games.tournaments.formats import arena
from games.tournaments.models import Entrant, Tournament
from tests.bench.arena_cost import SIZES, least_times, ordinary, row


@transaction.atomic
def filled(size):
    """With people, who cost more reads than programs, and a block for each. No limit on its size is asked."""
    luck, names = Random(size), [f"p{size}n{number}" for number in range(size)]
    players = Player.objects.bulk_create(Player(username=name, folded_name=name, name_shape=name) for name in names)
    Block.objects.bulk_create(Block(blocker=players[n], blocked=players[n - 1]) for n in range(size))
    terms = {"name": "Large", "game": "speed", "format": "arena", "options": {}}
    tournament, free = services.store(Tournament(organiser=players[0], **terms)), ordinary(size, luck).free
    entrants = Entrant.objects.bulk_create(
        Entrant(tournament=tournament, player=players[one.id], points=one.points, wins=one.wins) for one in free
    )
    for one in free:
        entrants[one.id].last_opponent = None if one.last_opponent is None else entrants[one.last_opponent]
    Entrant.objects.bulk_update(entrants, ["last_opponent"], batch_size=200)
    services.start(tournament)
    return tournament


def choose(tournament):
    free = list(rounds._free(tournament).select_related("player"))
    assert len(arena.pair(rounds.field_of(tournament, free))) == len(free) // 2


@transaction.atomic
def choose_and_seat(tournament):
    rounds.pair_up(tournament)
    assert tournament.pairings.count() == rounds.MATCHES_A_ROUND
    transaction.set_rollback(True)


def of_the_round(repeats):
    tournaments = {size: filled(size) for size in SIZES}
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")
    # Everybody has a page open, so the round must also ask who is playing elsewhere.
    with patch.object(presence, "members", lambda room: Counter(socket=1)):
        return {
            job.__name__: row(least_times({size: partial(job, one) for size, one in tournaments.items()}, repeats))
            for job in (choose, choose_and_seat)
        }
