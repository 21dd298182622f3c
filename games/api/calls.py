"""What every HTTP call of the bot API has in common: the token, the rate limit and the shape of an error."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from games.accounts import limits
from games.accounts.models import Player
from games.api import owners, tokens
from games.engine.game import AnyGame
from games.matches import seating
from games.rules import GAMES

logger = logging.getLogger(__name__)

CALLS, WITHIN_SECONDS = 1_000, 10
SHARED = "The bots of one owner count as one account."

CANNOT_SIT = {
    "suspended": (403, "This account, or its owner's, is suspended."),
    "blocked": (403, "You cannot play this opponent."),
    "not_invited": (403, "A bot may join only a match that another bot opened, or one that invites it."),
    "own_table": (409, "You already have a seat in this match."),
    "taken": (409, "The seat is taken, or the match is over."),
    "too_many": (
        429,
        f"An account may have {seating.MAX_OPEN} open tables and {seating.MAX_UNFINISHED} matches under way. {SHARED}",
    ),
}


def error(status: int, code: str, message: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"error": code, "message": message}, status=status, headers=headers)


def bad_token() -> HttpResponse:
    message = "Send a current token as `Authorization: Bearer TOKEN`."
    return error(401, "bad_token", message, {"WWW-Authenticate": "Bearer"})


def unavailable(fault: Exception) -> HttpResponse:
    logger.error("The database failed: %s", fault)
    return error(503, "unavailable", "The server cannot reach its database.", {"Retry-After": "5"})


def game_named(name: str) -> AnyGame:
    """Raises ValueError."""
    if name not in GAMES:
        raise ValueError(f"`game` must be one of {', '.join(GAMES)}")
    return GAMES[name]


def call(*methods: str) -> Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]:
    """The view is given the request and the bot. No cookie is read, so there is no forged request to guard against."""

    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @csrf_exempt
        @never_cache
        @wraps(view)
        def answer(request: HttpRequest, **route: Any) -> HttpResponse:
            if request.method not in methods:
                return error(405, "bad_method", f"Use {' or '.join(methods)}.", {"Allow": ", ".join(methods)})
            try:
                caller = _caller(request)
                return view(request, caller, **route) if isinstance(caller, Player) else caller
            except seating.CannotSit as refusal:
                status, message = CANNOT_SIT[refusal.cause]
                return error(status, refusal.cause, message)
            except (OperationalError, InterfaceError) as fault:
                return unavailable(fault)

        return answer

    return decorate


def _caller(request: HttpRequest) -> Player | HttpResponse:
    token = tokens.presented(request.headers.get("Authorization", ""))
    if token is None:
        return bad_token()
    if token.player.is_suspended:
        raise seating.CannotSit("suspended")
    if not limits.allow("api", owners.answerable_id(token.player), CALLS, WITHIN_SECONDS):
        message = f"An account may make {CALLS} calls in {WITHIN_SECONDS} seconds. {SHARED}"
        return error(429, "too_fast", message, {"Retry-After": str(WITHIN_SECONDS)})
    return token.player
