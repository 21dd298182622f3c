"""The day's Speed deal."""

import logging
import secrets
from concurrent.futures.process import BrokenProcessPool
from datetime import date
from functools import partial
from typing import Any

import msgspec

from games.daily.choosing import GAME, choose_deal, shuffled_deal
from games.daily.models import Deal
from games.engine import codec
from games.engine.openings import DailyOrigin, Opening
from games.matches.models import Match
from games.pool import lanes

logger = logging.getLogger(__name__)

# Only a win is ranked, so it is a level that most people beat.
LEVEL = 3
# Seconds that the day's first player waits for the pool. After that, any shuffle will do.
LONGEST_WAIT = 4


def deal_of(day: date) -> Deal:
    """Whoever asks first makes it, from a secret that is kept nowhere. That may wait, so hold no transaction open."""
    if deal := Deal.objects.filter(date=day).first():
        return deal
    return Deal.objects.get_or_create(date=day, defaults={"level": LEVEL, "dealt": _choose()})[0]


def opening_of(deal: Deal) -> Opening:
    return Opening(DailyOrigin(deal.date), (codec.event_from_dict(GAME, deal.dealt),))


def day_of(match: Match) -> date:
    """Of a match that has a day's deal."""
    return msgspec.convert(match.origin, DailyOrigin).date


def _choose() -> dict[str, Any]:
    secret = secrets.token_hex(32)
    choice = lanes.current.get().background.submit(partial(choose_deal, secret, LEVEL))
    try:
        return choice.result(LONGEST_WAIT)
    except (TimeoutError, BrokenProcessPool):
        choice.cancel()
        logger.info("The pool is busy, so the day's deal is a plain shuffle")
        return shuffled_deal(secret)
