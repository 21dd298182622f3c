from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from games.accounts.models import Player
from games.configuration.lists import no_lists, sees_lists
from games.matches.access import match_or_404
from games.matches.models import Match
from games.ratings.models import RatingChange, Standing
from games.ratings.paging import Page, page_of
from games.rules import GAMES

PLACES_A_PAGE = 50


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    if not sees_lists(request):
        return no_lists(request)
    game = GAMES.get(request.GET.get("game", next(iter(GAMES))))
    if game is None:
        raise Http404
    ladder = _ladder(game.name)
    own = ladder.filter(player=request.user.pk).first() if request.user.pk else None
    page = page_of(request, ladder.select_related("player"), PLACES_A_PAGE)
    context = {
        "games": GAMES.values(),
        "game": game,
        "page": page,
        "places": _places(page),
        "own": own,
        "own_place": _place(own) if own and not own.provisional else None,
    }
    return render(request, "ratings/leaderboard.html", context)


@require_safe
def match_ratings(request: HttpRequest, match_id: str) -> HttpResponse:
    return render(request, "ratings/_match_ratings.html", both_ratings(match_or_404(request, match_id), request.user))


def both_ratings(match: Match, viewer: object) -> dict[str, object]:
    """Both players' ratings, the viewer's first: as they stand before the match, and after it with their changes."""
    walkover = None
    rows: list[tuple[Player, Standing | RatingChange]]
    if match.status == Match.Status.ENDED:
        changes = match.rating_changes.filter(is_refund=False, restores=0).select_related("standing__player")
        rows = [(change.standing.player, change) for change in changes.order_by("id")]
        walkover = match.results.filter(is_walkover=True).select_related("player", "opponent").first()
    else:
        players = Player.objects.filter(seats__match=match).order_by("pk")
        standings = {each.player_id: each for each in Standing.objects.filter(player__in=players, game=match.game)}
        rows = [(player, standings.get(player.pk, Standing())) for player in players]
    rows.sort(key=lambda row: row[0] != viewer)
    return {"match": match, "rows": rows, "walkover": walkover, "user": viewer}


def _ladder(game_name: str) -> QuerySet[Standing]:
    """Settled ratings, best first, and then the provisional ones. Deleted and suspended players are left out."""
    standings = Standing.objects.filter(game=game_name, rated_matches__gt=0, player__kind=Player.Kind.PERSON)
    return standings.exclude(player__suspended_until__gt=timezone.now()).order_by("provisional", "-rating", "id")


def _place(standing: Standing) -> int:
    """Equal ratings share a place, and the next one is as many places lower: 1, 2, 2, 4."""
    # Django writes `provisional=False` as NOT provisional, for which SQLite would not use the index.
    return _ladder(standing.game).filter(provisional__in=[False], rating__gt=standing.rating).count() + 1


def _places(page: Page[Standing]) -> list[tuple[int | None, Standing]]:
    places: dict[int, int] = {}
    if page.skipped and not page.rows[0].provisional:
        # The first row may be level with rows of earlier pages.
        places[page.rows[0].rating] = _place(page.rows[0])
    return [
        (None if standing.provisional else places.setdefault(standing.rating, row), standing)
        for row, standing in enumerate(page.rows, page.skipped + 1)
    ]
