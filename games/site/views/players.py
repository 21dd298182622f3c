from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from games.accounts.decorators import signed_up
from games.accounts.models import Block, Player
from games.configuration.lists import no_lists, sees_lists
from games.lobby.services import may_invite
from games.matches import seating
from games.matches.models import Match
from games.ratings import profiles
from games.ratings.paging import page_of
from games.rules import GAMES
from games.tournaments import careers

LATEST_TOURNAMENTS = 5


@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player, viewer = _player_and_viewer(request, name)
    is_other = viewer is not None and viewer != player
    shared_only = viewer != player and not sees_lists(request)
    entries = [] if shared_only else list(careers.results(player, viewer)[: LATEST_TOURNAMENTS + 1])
    summaries = profiles.summaries(player, viewer, shared_only=shared_only)
    playing = seating.live_at(player, Match.Status.RUNNING).filter(listed=True).order_by("created_at")
    context = {
        "player": player,
        "is_own": viewer == player,
        "is_other": is_other,
        "is_blocked": is_other and Block.objects.filter(blocker=viewer, blocked=player).exists(),
        # A visitor is asked to log in on the way.
        "may_challenge": viewer is None or may_invite(viewer, player),
        "playing": None if shared_only else playing.last(),
        "shared_only": shared_only,
        "games": GAMES.values(),
        "summaries": summaries,
        "has_rating": any(summary.standing.rated_matches for summary in summaries),
        "page": profiles.history(request, player, viewer, shared_only=shared_only),
        "entries": entries[:LATEST_TOURNAMENTS],
        "has_more_entries": len(entries) > LATEST_TOURNAMENTS,
    }
    return render(request, "site/profile.html", context)


@require_safe
def tournaments(request: HttpRequest, name: str) -> HttpResponse:
    player, viewer = _player_and_viewer(request, name)
    if viewer != player and not sees_lists(request):
        return no_lists(request)
    page = page_of(request, careers.results(player, viewer), profiles.RESULTS_A_PAGE)
    return render(request, "site/profile_tournaments.html", {"player": player, "page": page})


def _player_and_viewer(request: HttpRequest, name: str) -> tuple[Player, Player | None]:
    player = get_object_or_404(Player.objects.named(name), kind__in=[Player.Kind.PERSON, Player.Kind.BOT])
    return player, request.user if isinstance(request.user, Player) else None


@signed_up
def account(request: HttpRequest, player: Player) -> HttpResponse:
    return render(request, "site/account.html")
