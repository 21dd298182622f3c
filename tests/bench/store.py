"""Fills an empty database as a busy site would, far quicker than by playing.

Every table that a list reads is filled. The logs are not, so these matches have no replays to watch.
"""

import random
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.spelling import folded, shape
from games.chat.forms import PHRASES
from games.chat.models import Line
from games.matches.models import Match, Seat
from games.ratings import skill
from games.ratings.models import PROVISIONAL_ABOVE, Outcome, RatingChange, Result, Standing
from games.rules import GAMES

REGULAR, RIVAL = "regular", "rival"
MATCHES_A_PLAYER = 20
AT_ONCE = 2_000
OUTCOMES = {0: (Outcome.WIN, Outcome.LOSS), 1: (Outcome.LOSS, Outcome.WIN), None: (Outcome.DRAW, Outcome.DRAW)}
# No two of these look alike, so neither do two names.
DIGITS = str.maketrans("01", "ab")


def fill(matches):
    """Rated, finished matches. REGULAR plays a tenth of them, and a tenth of those against RIVAL."""
    dice = random.Random(0)
    names = [REGULAR, RIVAL, *(f"member{number}".translate(DIGITS) for number in range(matches // MATCHES_A_PLAYER))]
    players = [Player(username=name, folded_name=folded(name), name_shape=shape(name)) for name in names]
    regular, rival, *crowd = Player.objects.bulk_create(players)
    standings = {(player, game): Standing(player=player, game=game) for player in players for game in GAMES}
    Standing.objects.bulk_create(standings.values())
    first_day = timezone.now() - timedelta(days=1, minutes=matches)
    for start in range(0, matches, AT_ONCE):
        rows = {Match: [], Seat: [], Result: [], RatingChange: [], Line: []}
        for number in range(start, min(start + AT_ONCE, matches)):
            first, second = dice.sample(crowd, 2)
            pair = (regular if number % 10 == 0 else first, rival if number % 100 == 0 else second)
            for row in _one_match(pair, standings, first_day + timedelta(minutes=number), dice):
                rows[type(row)].append(row)
        with transaction.atomic():
            for model, made in rows.items():
                model.objects.bulk_create(made)
    with transaction.atomic():
        for standing in standings.values():
            standing.save()
    if connection.vendor == "postgresql":
        # It would do this by itself within a minute.
        connection.cursor().execute("VACUUM ANALYZE")


def _one_match(pair, standings, at, dice):
    game, winner = dice.choice(list(GAMES.values())), dice.choice([0, 0, 0, 1, 1, 1, None])
    match = Match(
        id=f"{dice.getrandbits(48):012x}",
        game=game.name,
        options=game.options({}),
        created_at=at,
        listed=dice.random() < 0.8,
        rated=True,
        status=Match.Status.ENDED,
        ended_at=at + timedelta(minutes=1),
        winner=winner,
        reason="deadlock" if winner is None else "out_of_cards",
        has_replay=True,
    )
    yield match
    yield Line(match=match, author=pair[0], text=dice.choice(PHRASES), created_at=at)
    both, outcomes = [standings[player, game.name] for player in pair], OUTCOMES[winner]
    for seat, (standing, shift) in enumerate(zip(both, skill.shifts(*both, outcomes[0]), strict=True)):
        standing.count(outcomes[seat])
        standing.rated_matches += 1
        standing.rating += shift.points
        standing.uncertainty += shift.uncertainty
        standing.provisional = standing.uncertainty > PROVISIONAL_ABOVE
        yield Seat(match=match, number=seat, player=pair[seat])
        yield RatingChange(
            standing=standing,
            match=match,
            points=shift.points,
            uncertainty_change=shift.uncertainty,
            rating=standing.rating,
            provisional=standing.provisional,
            created_at=match.ended_at,
        )
        yield Result(
            match=match,
            player=pair[seat],
            opponent=pair[1 - seat],
            outcome=outcomes[seat],
            points=shift.points,
            winning_ms=dice.randrange(15_000, 90_000) if game.real_time and seat == winner else None,
            game=game.name,
            listed=match.listed,
        )
