"""The day's Speed deal."""

import secrets
from datetime import date

import msgspec

from games.daily.models import Deal
from games.engine import codec, shuffle
from games.engine.cards import deck
from games.engine.openings import DailyOrigin, Opening
from games.matches.models import Match
from games.rules import GAMES

GAME = GAMES["speed"]
# Only a win is ranked, so it is a level that most people beat.
LEVEL = 3


def deal_of(day: date) -> Deal:
    """Whoever asks first makes it, from a secret that is kept nowhere."""
    return Deal.objects.get_or_create(date=day, defaults={"level": LEVEL, "dealt": _shuffle})[0]


def opening_of(deal: Deal) -> Opening:
    return Opening(DailyOrigin(deal.date), (codec.event_from_dict(GAME, deal.dealt),))


def day_of(match: Match) -> date:
    """Of a match that has a day's deal."""
    return msgspec.convert(match.origin, DailyOrigin).date


def _shuffle() -> dict[str, object]:
    cards = shuffle.shuffled(secrets.token_hex(32), ("", ""), 0, deck(GAME.defaults["jokers"]))
    return codec.event_to_dict(GAME.rules.deal(GAME.defaults, cards))
