"""A player's page."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from games.accounts.models import Block, Player
from games.engine.game import AnyGame
from games.matches.models import Match, Seat
from games.ratings.graph import Graph, graph_of
from games.ratings.models import Outcome, Result, Standing
from games.ratings.paging import page_of
from games.rules import GAMES

RESULTS_A_PAGE = 20


class Form(NamedTuple):
    """How a player has done in one game."""

    game: AnyGame
    standing: Standing
    graph: Graph | None
    fastest: Result | None
    may_see_fastest: bool
    viewer_against: dict[str, int]
    """How often the viewer has had each outcome against them."""


@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(Player.objects.named(name), kind__in=[Player.Kind.PERSON, Player.Kind.BOT])
    viewer = request.user if isinstance(request.user, Player) else None
    is_other = viewer is not None and viewer != player
    history = player.results.filter(_open_to(viewer, player)).select_related("match", "opponent").order_by("-id")
    seated = Exists(Seat.objects.filter(match=OuterRef("pk"), player=player))
    context = {
        "player": player,
        "is_own": viewer == player,
        "is_other": is_other,
        "is_blocked": is_other and Block.objects.filter(blocker=viewer, blocked=player).exists(),
        "playing": Match.objects.filter(seated, status=Match.Status.RUNNING, listed=True).order_by("created_at").last(),
        "forms": _forms(player, viewer),
        "page": page_of(request, history, RESULTS_A_PAGE),
    }
    return render(request, "ratings/profile.html", context)


def _open_to(viewer: Player | None, player: Player) -> Q:
    """Link-only matches are for their own players, and for staff."""
    if viewer is None:
        return Q(listed=True)
    return Q() if viewer == player or viewer.is_staff else Q(listed=True) | Q(opponent=viewer)


def _forms(player: Player, viewer: Player | None) -> list[Form]:
    standings = {standing.game: standing for standing in player.standings.all()}
    against: dict[str, Counter[str]] = {name: Counter() for name in GAMES}
    if viewer and viewer != player:
        meetings = (
            viewer.results.filter(opponent=player)
            .exclude(outcome=Outcome.NONE)
            .values_list("game", "outcome")
            .annotate(times=Count("*"))
        )
        for name, outcome, times in meetings:
            against[name][outcome] = times
    forms = []
    for name, game in GAMES.items():
        standing = standings.get(name) or Standing(player=player, game=name)
        wins = player.results.filter(game=name, winning_ms__isnull=False)
        fastest = wins.order_by("winning_ms").first() if game.races else None
        may_see = bool(fastest and wins.filter(_open_to(viewer, player), pk=fastest.pk).exists())
        graph = graph_of(standing) if standing.rated_matches else None
        forms.append(Form(game, standing, graph, fastest, may_see, dict(against[name])))
    return forms
