from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from games.accounts.models import Player
from games.api import allowances, online
from games.api.calls import SHARED, call, error, game_named
from games.configuration.models import SiteSettings
from games.engine.codec import in_words
from games.lifecycle.start import start_match
from games.lobby import lists, services
from games.matches import seating
from games.matches.models import Match
from games.rules import GAMES


class Opening(msgspec.Struct, forbid_unknown_fields=True):
    game: str
    options: dict[str, Any] | None = None
    bot: str | int | None = None


@call("GET", "POST")
def matches(request: HttpRequest, bot: Player) -> HttpResponse:
    if request.method == "POST":
        return _open(request, bot)
    online.note_poll(bot.token)
    playing = seating.sitting_at(bot, Match.Status.OPEN, Match.Status.RUNNING)
    # Most polls find none, and need not look for blocks or at the settings.
    is_invited = Match.objects.filter(status=Match.Status.OPEN, invited=bot).exists()
    invited = lists.reserved_ids(bot, guests=SiteSettings.load().allows_guests) if is_invited else []
    return JsonResponse({"playing": _ids(playing), "invited": invited})


@call("POST")
def join(request: HttpRequest, bot: Player, match_id: str) -> HttpResponse:
    match = Match.objects.filter(pk=match_id, imported=False).first()
    if match is None:
        return error(404, "not_found", "There is no such match.")
    if match.invited_id != bot.pk and not match.host.is_bot:
        raise seating.CannotSit("not_invited")
    if match.seats.filter(player=bot).exists():
        raise seating.CannotSit("own_table")
    with transaction.atomic():
        allowances.admit(bot, correspondence=match.correspondence, host_id=match.host.player_id)
        services.join(match, bot)
    return JsonResponse({"id": match.id})


@csrf_exempt
def nowhere(request: HttpRequest) -> HttpResponse:
    return error(404, "not_found", "There is no such call, match or tournament.")


def _ids(found: QuerySet[Match]) -> list[str]:
    # Sorted here: asked for this order, SQLite would walk through every open table.
    return [pk for _, pk in sorted(found.values_list("created_at", "pk"))]


def _open(request: HttpRequest, bot: Player) -> HttpResponse:
    try:
        opening = msgspec.json.decode(request.body, type=Opening)
        game = game_named(opening.game)
        level = None if opening.bot is None else game.level(opening.bot)
        options = game.options(opening.options or {})
    except msgspec.DecodeError as fault:
        return error(400, "bad_input", f'Send JSON such as {{"game": "{next(iter(GAMES))}"}}: {in_words(fault)}.')
    except (ValueError, RecursionError) as fault:
        return error(400, "bad_input", str(fault))
    if not allowances.keeps_pace(bot):
        message = f"An account may open {allowances.TABLES_A_MINUTE} matches a minute. {SHARED}"
        return error(429, "too_fast", message, {"Retry-After": "60"})
    if "correspondence" not in options:
        services.make_room(bot)
    with transaction.atomic():
        allowances.admit(bot, correspondence="correspondence" in options, to_wait=level is None)
        match = start_match(game, options, bot, level)
    return JsonResponse({"id": match.id}, status=201)
