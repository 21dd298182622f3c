"""The calls with which a program makes, joins, leaves, starts and ends a tournament."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from games.accounts.models import Player
from games.api import allowances
from games.api.calls import call, error, game_named
from games.chat.text import clean
from games.engine.codec import in_words
from games.rules import GAMES
from games.tournaments import entries, services
from games.tournaments.formats import FORMATS
from games.tournaments.models import Tournament
from games.tournaments.refusals import Cause, Refused

MAX_NAME = Tournament._meta.get_field("name").max_length or 0

STATUSES: dict[Cause, int] = {
    "suspended": 403,
    "needs_account": 403,
    "no_bots": 403,
    "removed": 403,
    "too_few": 409,
    "over": 409,
    "started": 409,
    "full": 409,
    "too_many_unfinished": 429,
    "too_many_today": 429,
}


class Terms(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    game: str
    format: str
    options: dict[str, Any] | None = None
    minutes: int | None = None


@call("POST")
def make(request: HttpRequest, bot: Player) -> HttpResponse:
    try:
        tournament = _proposed(msgspec.json.decode(request.body, type=Terms), bot)
    except msgspec.DecodeError as fault:
        example = f'{{"name": "Bots at noon", "game": "{next(iter(GAMES))}", "format": "{next(iter(FORMATS))}"}}'
        return error(400, "bad_input", f"Send JSON such as {example}: {in_words(fault)}.")
    except (ValueError, RecursionError) as fault:
        return error(400, "bad_input", str(fault))
    try:
        with transaction.atomic():
            allowances.admit_tournament(bot)
            services.set_up(tournament)
    except Refused as refusal:
        return _refused(refusal, tournament)
    return JsonResponse({"id": tournament.id}, status=201)


def _about_one(view: Callable[[Player, Tournament], HttpResponse | None]) -> Callable[..., HttpResponse]:
    """A view that returns nothing has done what was asked."""

    @wraps(view)
    def answer(request: HttpRequest, bot: Player, tournament_id: str) -> HttpResponse:
        tournament = Tournament.objects.filter(pk=tournament_id, taken_down=False).first()
        if tournament is None:
            return error(404, "not_found", "There is no such tournament.")
        try:
            return view(bot, tournament) or JsonResponse({"id": tournament.id})
        except Refused as refusal:
            return _refused(refusal, tournament)

    return answer


@call("GET")
@_about_one
def show(bot: Player, tournament: Tournament) -> HttpResponse:
    status, match_id = tournament.entrants.filter(player=bot).values_list("status", "match").first() or (None, None)
    ends_at = tournament.ends_at if tournament.is_pairing else None
    return JsonResponse(
        {
            **{field: getattr(tournament, field) for field in ("id", "name", "game", "format", "options", "state")},
            "ends_in": ends_at and max(round((ends_at - timezone.now()).total_seconds() * 1000), 0),
            "status": status,
            "match": match_id,
        }
    )


@call("POST")
@_about_one
def join(bot: Player, tournament: Tournament) -> None:
    entries.join(tournament, bot)


@call("POST")
@_about_one
def leave(bot: Player, tournament: Tournament) -> None:
    entries.leave(tournament, bot)


@call("POST")
@_about_one
def start(bot: Player, tournament: Tournament) -> HttpResponse | None:
    return _as_organiser(bot, tournament, services.start)


@call("POST")
@_about_one
def end(bot: Player, tournament: Tournament) -> HttpResponse | None:
    return _as_organiser(bot, tournament, services.end)


def _as_organiser(bot: Player, tournament: Tournament, action: Callable[[Tournament], None]) -> HttpResponse | None:
    if tournament.organiser_id != bot.pk:
        return error(403, "not_organiser", "Only its organiser may start or end a tournament.")
    action(tournament)
    return None


def _proposed(terms: Terms, organiser: Player) -> Tournament:
    """Unsaved. Raises ValueError."""
    name, chosen = clean(terms.name), terms.options or {}
    if not 0 < len(name) <= MAX_NAME:
        raise ValueError(f"`name` must have 1 to {MAX_NAME} characters that can be seen")
    game = game_named(terms.game)
    if terms.format not in FORMATS:
        raise ValueError(f"`format` must be one of {', '.join(FORMATS)}")
    if terms.minutes is not None and not services.SHORTEST <= terms.minutes <= services.LONGEST:
        raise ValueError(f"`minutes` must be from {services.SHORTEST} to {services.LONGEST}")
    if chosen.get("timed") is False or chosen.get("correspondence") is True:
        raise ValueError("a tournament is always timed, and never correspondence")
    return Tournament(
        name=name,
        organiser=organiser,
        game=game.name,
        options=game.options(chosen),
        format=terms.format,
        minutes=terms.minutes,
        listed=True,
        admits_bots=True,
    )


def _refused(refusal: Refused, tournament: Tournament) -> HttpResponse:
    return error(STATUSES[refusal.cause], refusal.cause, refusal.explain(tournament))
