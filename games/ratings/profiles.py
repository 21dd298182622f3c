"""What a profile shows of a player's ratings and results."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Q
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.models import Player
from games.engine.game import AnyGame
from games.ratings.graph import Graph, graph_of
from games.ratings.models import Outcome, Result, Standing
from games.ratings.paging import Page, page_of
from games.rules import GAMES

RESULTS_A_PAGE = 20


class Summary(NamedTuple):
    """How a player has done in one game."""

    game: AnyGame
    standing: Standing
    graph: Graph | None
    fastest: Result | None
    may_see_fastest: bool
    viewer_against: dict[str, int]
    """How often the viewer has had each outcome against them."""


def history(request: HttpRequest, player: Player, viewer: Player | None, *, shared_only: bool = False) -> Page[Result]:
    results = (
        player.results.filter(_open_to(viewer, player, shared_only)).select_related("match", "opponent").order_by("-id")
    )
    return page_of(request, results.prefetch_related("match__seats"), RESULTS_A_PAGE)


def _open_to(viewer: Player | None, player: Player, shared_only: bool) -> Q:
    """Unlisted matches are for their own players, and for staff unless they are private."""
    if shared_only:
        return Q(opponent=viewer) if viewer else Q(pk__in=[])
    if viewer is None:
        return Q(listed=True)
    if viewer == player:
        return Q()
    return (not_private() if viewer.is_staff else Q(listed=True)) | Q(opponent=viewer)


def not_private() -> Q:
    """Of results."""
    return Q(match__private_until=None) | Q(match__private_until__lte=timezone.now())


def summaries(player: Player, viewer: Player | None, *, shared_only: bool = False) -> list[Summary]:
    standings = {standing.game: standing for standing in player.standings.all()}
    against: dict[str, Counter[str]] = {name: Counter() for name in GAMES}
    if viewer and viewer != player:
        meetings = (
            viewer.results.filter(opponent=player, match__origin__isnull=True)
            .exclude(outcome=Outcome.NONE)
            .values_list("game", "outcome")
            .annotate(times=Count("*"))
        )
        for name, outcome, times in meetings:
            against[name][outcome] = times
    found = []
    for name, game in GAMES.items():
        standing = standings.get(name) or Standing(player=player, game=name)
        wins = player.results.filter(game=name, winning_ms__isnull=False)
        fastest = wins.order_by("winning_ms").first() if game.real_time else None
        may_see = bool(fastest and wins.filter(_open_to(viewer, player, shared_only), pk=fastest.pk).exists())
        graph = graph_of(standing) if standing.rated_matches else None
        found.append(Summary(game, standing, graph, fastest, may_see, dict(against[name])))
    return found
