"""The puzzles that the whole site shares. The process pool finds one when it is wanted, and no page waits for that."""

import logging
import secrets
import threading
from concurrent.futures import Future
from datetime import date
from functools import partial

import msgspec
from django.core.cache import cache
from django.db import connections
from django.db.models import QuerySet

from games.accounts import limits
from games.accounts.models import Player
from games.daily import days
from games.daily.models import Puzzle
from games.pool import lanes
from games.rules import puzzles

logger = logging.getLogger(__name__)

NEW_PUZZLES_AN_HOUR = 240
MAX_PUZZLES = 10_000
# Seconds. A search that failed, or whose process died, is begun again after this long.
CLAIMED_FOR = 30
# A new puzzle's reason is none of the last so many.
VARIED_OVER = 2
# The commonest reason, and the first that a player learns.
TOO_PLAIN_FOR_A_DAY = "turns_target"


class NoMoreForNow(Exception):
    """The site has found as many puzzles as it may."""


def todays() -> Puzzle | None:
    """None while it is being found."""
    day = days.today()
    found = Puzzle.objects.filter(date=day)
    if not found.exists() and _claim(day):
        _find(day, {TOO_PLAIN_FOR_A_DAY, *_reasons(Puzzle.objects.filter(date=day - days.DAY))})
    return found.first()


def next_for(player: Player | None, after: Puzzle | None = None) -> Puzzle | None:
    """The day's, and then the oldest that they have not answered. None while it is being found. Raises NoMoreForNow."""
    left = Puzzle.objects.exclude(answers__player=player) if player else Puzzle.objects.all()
    left = left.exclude(pk=after.pk) if after else left
    if not (puzzle := todays()) or left.filter(pk=puzzle.pk).exists():
        return puzzle
    if not left.exists() and _claim(None):
        if Puzzle.objects.count() >= MAX_PUZZLES or not limits.allow("puzzle", "site", NEW_PUZZLES_AN_HOUR, 3600):
            cache.delete(_key(None))
            raise NoMoreForNow
        _find(None, _reasons(Puzzle.objects.order_by("-pk")[:VARIED_OVER]))
    return left.order_by("pk").first()


def _reasons(some: QuerySet[Puzzle]) -> set[str]:
    return {puzzle.position.reason for puzzle in some}


def _key(day: date | None) -> str:
    return f"finding-puzzle:{day}"


def _claim(day: date | None) -> bool:
    """So that many requests, in any process, begin one search."""
    return cache.add(_key(day), True, CLAIMED_FOR)


def _find(day: date | None, unless: set[str]) -> None:
    search = lanes.current.get().background.submit(partial(puzzles.find_puzzle, secrets.token_hex(), unless))
    search.add_done_callback(partial(_keep, day, threading.current_thread()))


def _keep(day: date | None, asker: threading.Thread, search: Future[puzzles.Puzzle]) -> None:
    if search.cancelled():
        return
    try:
        # If another process has stored the day's puzzle meanwhile, theirs stands.
        Puzzle.objects.bulk_create([Puzzle(date=day, data=msgspec.to_builtins(search.result()))], ignore_conflicts=True)
        cache.delete(_key(day))
    except Exception as error:
        logger.error("Cannot find a puzzle: %r", error)
    finally:
        # No request ends on the lane's thread, so nothing else would give its connection back.
        if threading.current_thread() is not asker:
            connections.close_all()
