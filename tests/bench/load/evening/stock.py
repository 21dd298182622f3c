"""What is in the database before an evening. This runs in the shell of `Server.run`."""

import logging
from itertools import pairwise
from unittest.mock import patch

from django.db import transaction
from django.db.models import Count

from games.accounts.models import Player
from games.engine import clocks
from games.engine.bots import next_plan
from games.engine.cards import SEATS
from games.engine.verify import verify
from games.matches.models import Event
from games.replays.records import store
from games.rules.speed.moves import Play
from tests.support.matches import make_match, played_match
from tests.support.table import Table

# More than a match of Speed has without its misplays.
PLAIN_EVENTS = 100


def long_record(seed, events):
    """The cards run out after some 50 events, so the rest are misplays, as an imported record may have."""
    table = Table("speed", seed=f"{seed:064x}", timed=False).deal()
    # A record may be longer than a match that is played here.
    with patch.object(clocks, "MAX_EVENTS", 2 * events):
        while not table.state.result:
            table.wait(800)
            for seat in SEATS:
                if not (plan := next_plan(table.state, seat, "easy", table.seed)):
                    continue
                view = table.view(seat)
                legal = table.game.visibility.legal(view, seat)
                fitting = {move.cards[0] for move in legal if getattr(move, "pile", 1) == 0}
                wrong = [card for card in view.hands[seat] if card and card not in fitting]
                for number in range(min(events // 20, events - PLAIN_EVENTS - len(table.log)) if wrong else 0):
                    table.send(seat, Play(0, (wrong[number % len(wrong)],), view.tops[0]))
                    table.now += 800
                table.send(seat, plan.move)
    assert events - PLAIN_EVENTS <= len(table.log) <= events, len(table.log)
    return verify(table.record())


def long_replays(count, events):
    matches = [store(long_record(seed, events), imported=True, listed=False) for seed in range(count)]
    return [f"/matches/{match.id}/replay/" for match in matches]


@transaction.atomic
def history(names):
    """So that the pages of the idle site have rows to show."""
    logging.disable(logging.INFO)
    players = list(Player.objects.filter(username__in=names))
    for host, opponent in pairwise(players):
        played_match(host, opponent, rated=True, listed=True)


def quiet_table(names):
    """Unlisted, or the evening's watchers would sit down at it too."""
    players = Player.objects.filter(username__in=names)
    return make_match(*players, options={"timed": False}, listed=False).get_absolute_url()


def incidents():
    events = Event.objects.filter(match__imported=False, type__in=("misplayed", "paused"))
    counts = dict(events.values_list("type").annotate(Count("pk")).order_by())
    return {"misplays": counts.get("misplayed", 0), "pauses": counts.get("paused", 0)}
