from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from games.accounts.models import Player
from games.matches.models import Match
from games.ratings.models import RatingChange, Standing
from games.ratings.paging import page_of
from games.rules import GAMES

PLACES_A_PAGE = 50


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    game = GAMES.get(request.GET.get("game", next(iter(GAMES))))
    if game is None:
        raise Http404
    ladder = _ladder(game.name)
    own = ladder.filter(player=request.user.pk).first() if request.user.pk else None
    context = {
        "games": GAMES.values(),
        "game": game,
        "page": page_of(request, ladder.select_related("player"), PLACES_A_PAGE),
        "own": own,
        "own_place": _place(own) if own and not own.provisional else None,
    }
    return render(request, "ratings/leaderboard.html", context)


@require_safe
def match_ratings(request: HttpRequest, match_id: str) -> HttpResponse:
    """Both players' ratings, the viewer's first: as they stand before the match, and after it with their changes."""
    match = get_object_or_404(Match, pk=match_id)
    rows: list[tuple[Player, Standing | RatingChange]]
    if match.status == Match.Status.ENDED:
        changes = match.rating_changes.filter(is_refund=False, restores=0).select_related("standing__player")
        rows = [(change.standing.player, change) for change in changes.order_by("id")]
    else:
        players = Player.objects.filter(seats__match=match).order_by("pk")
        standings = {each.player_id: each for each in Standing.objects.filter(player__in=players, game=match.game)}
        rows = [(player, standings.get(player.pk, Standing())) for player in players]
    rows.sort(key=lambda row: row[0] != request.user)
    return render(request, "ratings/_both.html", {"match": match, "rows": rows})


def _ladder(game_name: str) -> QuerySet[Standing]:
    """Settled ratings, best first, and then the provisional ones. Deleted and suspended players are left out."""
    standings = Standing.objects.filter(game=game_name, rated_matches__gt=0, player__kind=Player.Kind.PERSON)
    return standings.exclude(player__suspended_until__gt=timezone.now()).order_by("provisional", "-rating", "id")


def _place(standing: Standing) -> int:
    ahead = Q(rating__gt=standing.rating) | Q(id__lt=standing.pk)
    # Django writes `provisional=False` as NOT provisional, for which SQLite would not use the index.
    settled = _ladder(standing.game).filter(provisional__in=[False])
    return settled.filter(ahead, rating__gte=standing.rating).count() + 1
