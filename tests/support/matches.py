"""Players and matches for tests, written straight to the database."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from games.accounts.models import Player
from games.engine import bots, clocks, referee, shuffle
from games.engine.game import Search
from games.engine.state import fold, stamp
from games.lifecycle import followups, operations
from games.lifecycle.start import start_match
from games.matches import log
from games.matches.models import Event, Match
from games.replays.records import heading_of, pack
from games.rules import GAMES
from tests.support.server import PASSWORD

# The bots' luck follows the times in the log, so how long the seating really took must not count.
READY_AT = 1_000


def make_player(name, **fields):
    return Player.objects.create_user(name, password=PASSWORD, **fields)


@transaction.atomic  # Or a running server could load the table before its seed is set.
def make_match(host, opponent=None, game="speed", options=None, seed=None, **terms):
    """An open table, or with an opponent (a player or a bot's level) one that waits for both to say ready."""
    match = start_match(GAMES[game], options or {}, host, opponent, **terms)
    # Never left to chance, so that a test passes always or never.
    match.seed = f"{1000 + Match.objects.count() if seed is None else seed:064x}"
    match.save(update_fields=["seed"])
    # A match counts from a whole second, so seating can fall just after READY_AT. The log's own manager would refuse.
    QuerySet(Event).filter(match=match, at__gt=READY_AT).update(at=READY_AT)
    return match


def play(match, until=lambda state: False, levels=("hard", "medium")):
    """Bots play both seats on a simulated clock, to the end or until the state is as wanted. Returns that state."""
    state, dealer, entries = log.current_state(match), shuffle.dealer(match.seed), []
    while not state.result and not until(state):
        now = clocks.next_clock(state).at
        plans = [(seat, plan) for seat in (0, 1) if (plan := bots.next_plan(state, seat, levels[seat], match.seed))]
        seat, plan = min(plans, key=lambda planned: planned[1].at, default=(None, None))
        if plan and plan.at < now:
            now = max(plan.at, state.at, READY_AT)
            move = plan.move.run() if isinstance(plan.move, Search) else plan.move
            events = referee.decide(state, seat, move, now, dealer)
        else:
            events = clocks.due_events(state, now, dealer)
        new = stamp(state, events, now)
        state, entries = fold(state, new), entries + new
    try:
        if entries:
            operations.append(match.id, entries)
    except IntegrityError:
        if not match.events.filter(seq=entries[0].seq).exists():
            raise
        return play(match, until, levels)  # A server has logged a ping meanwhile.
    match.refresh_from_db()
    return state


def played_match(*arguments, until=lambda state: False, **terms):
    """`make_match`, and then `play`."""
    play(match := make_match(*arguments, **terms), until)
    return match


def record_of(match):
    return pack(heading_of(match)).unpack()


def is_dealt(state):
    return state.board is not None


def follow_up():
    """What a server's worker would do now."""
    for row in followups.due():
        followups.attempt(row)
