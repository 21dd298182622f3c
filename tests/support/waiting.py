"""A site on which many correspondence matches are waiting."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player
from games.matches import log
from games.matches.models import Match, Seat, new_id
from tests.support.matches import is_dealt, make_match, play

BY_DAY = {"correspondence": True}
MATCHES_EACH = 10


def slow_match(host, opponent=None, **terms):
    return make_match(host, opponent, "dash", BY_DAY, **terms)


@transaction.atomic
def fill(running=0, open_tables=0, due_in=timedelta(hours=20)):
    """Copies of one dealt match, and open tables (listed, link and challenge in turn). Returns the copies' IDs."""
    first = Player.objects.count()
    people = [Player(username=f"far{first + number}") for number in range((running + open_tables) // MATCHES_EACH + 2)]
    for person in people:
        person.save()
    play(model := slow_match(*people[:2]), is_dealt)
    entries, due_at = log.read(model.id, model.rulebook), timezone.now() + due_in
    created_at = due_at - (model.wake_at - model.created_at)
    common = {"game": "dash", "options": model.options, "correspondence": True, "seed": model.seed}
    matches, seats, rows = [], [], []
    for number in range(running + open_tables):
        host, other = people[number // MATCHES_EACH :][:2]
        if number < running:
            match = Match(id=new_id(), status="running", created_at=created_at, wake_at=due_at, **common)
            sitters = [Seat(number=0, player=host, due_at=due_at), Seat(number=1, player=other, due_at=due_at)]
            rows += log.rows(match.id, entries)
        else:
            match = Match(id=new_id(), listed=number % 3 != 1, invited=other if number % 3 == 2 else None, **common)
            sitters = [Seat(number=0, player=host)]
        for seat in sitters:
            seat.match, seat.corresponding = match, True
        matches.append(match)
        seats += sitters
    Match.objects.bulk_create(matches, batch_size=500)
    Seat.objects.bulk_create(seats, batch_size=500)
    if rows:
        log.insert(rows)
    return [match.id for match in matches[:running]]
