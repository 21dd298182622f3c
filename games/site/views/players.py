from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from games.accounts.decorators import signed_up
from games.accounts.models import Block, Player
from games.lobby.services import may_invite
from games.matches.models import Match, Seat
from games.ratings import profiles
from games.rules import GAMES


@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(Player.objects.named(name), kind__in=[Player.Kind.PERSON, Player.Kind.BOT])
    viewer = request.user if isinstance(request.user, Player) else None
    is_other = viewer is not None and viewer != player
    seated = Exists(Seat.objects.filter(match=OuterRef("pk"), player=player))
    summaries = profiles.summaries(player, viewer)
    context = {
        "player": player,
        "is_own": viewer == player,
        "is_other": is_other,
        "is_blocked": is_other and Block.objects.filter(blocker=viewer, blocked=player).exists(),
        # A visitor is asked to log in on the way.
        "may_challenge": viewer is None or may_invite(viewer, player),
        "playing": Match.objects.filter(seated, status=Match.Status.RUNNING, listed=True).order_by("created_at").last(),
        "games": GAMES.values(),
        "summaries": summaries,
        "has_rating": any(summary.standing.rated_matches for summary in summaries),
        "page": profiles.history(request, player, viewer),
    }
    return render(request, "site/profile.html", context)


@signed_up
def account(request: HttpRequest, player: Player) -> HttpResponse:
    return render(request, "site/account.html")
