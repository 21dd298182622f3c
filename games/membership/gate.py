"""Turns outsiders away from a private site's pages and sockets, unless `routes` says otherwise."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control

from games.accounts.models import Player
from games.api import calls, tokens
from games.chat.models import Line
from games.membership import routes, views
from games.membership.outsiders import Outsider, outsider
from games.push.pages import MAX_TOPICS
from games.tournaments.models import Entrant, Tournament


class MembersOnlyMiddleware:
    """Not Django's LoginRequiredMiddleware, to which a guest is logged in and a bot's token is not."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if _is_guarded(request):
            # Or a proxy might keep a member's answer for the next stranger.
            patch_cache_control(response, private=True)
        return response

    def process_view(self, request: HttpRequest, view: Any, args: Any, route: dict[str, Any]) -> HttpResponse | None:
        if not (request.resolver_match and _is_guarded(request)):
            return None
        name = request.resolver_match.view_name
        if request.path.startswith("/api/"):
            return _refusal_of_call(request)
        token = tokens.presented(request.headers["Authorization"]) if "Authorization" in request.headers else None
        viewer = outsider(token.player if token else request.user)
        if viewer is None or _may_open(viewer, name, route):
            return None
        return views.turn_away(request, viewer, name, route)


def _is_guarded(request: HttpRequest) -> bool:
    return settings.PRIVATE and getattr(request.resolver_match, "view_name", "") not in routes.FOR_EVERYBODY


def _refusal_of_call(request: HttpRequest) -> HttpResponse | None:
    """The API tells a suspended bot so in its own way."""
    try:
        return None if tokens.presented(request.headers.get("Authorization", "")) else calls.bad_token()
    except (OperationalError, InterfaceError) as fault:
        return calls.unavailable(fault)


def _may_open(viewer: Outsider, name: str, route: dict[str, Any]) -> bool:
    if viewer.is_suspended:
        return name in routes.FOR_THE_SUSPENDED
    if name == "join_tournament" and Tournament.open_to_strangers().filter(pk=route["tournament_id"]).exists():
        return True
    if not viewer.tournaments:
        return False
    if name == "block":
        return _is_met_in(viewer.tournaments, route["player_id"])
    if name in routes.OF_A_TOURNAMENT:
        return route["tournament_id"] in viewer.tournaments
    if name in routes.OF_A_MATCH:
        return viewer.may_see(route["match_id"])
    return name in routes.FOR_GUESTS


def _is_met_in(tournaments: tuple[str, ...], player_id: int) -> bool:
    """The list of blocked players shows names, so a guest could otherwise count through every member's."""
    entered = Entrant.objects.filter(tournament__in=tournaments).values("player")
    spoke = Line.objects.filter(author=player_id, match__tournament__in=tournaments).values("author")
    return Player.objects.filter(Q(pk__in=entered) | Q(pk__in=spoke), pk=player_id).exists()


def may_connect(user: Player | None, scope: dict[str, Any]) -> bool:
    """A guest's socket may name only their tournaments and the matches of those, in its path and its topics."""
    if (viewer := outsider(user)) is None:
        return True
    # A topic about a tournament or a match is `KIND:ID...`. Its signature may be from when the site was public.
    topics = parse_qs(scope["query_string"].decode("latin-1")).get("follow", ())
    named = {*scope["url_route"]["kwargs"].values(), *(f"{topic}:".split(":")[1] for topic in topics)}
    return bool(viewer.tournaments) and len(named) <= MAX_TOPICS and all(map(viewer.may_see, named))
