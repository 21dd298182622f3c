"""Challenging a player by name, and the notices that reach a player on any page."""

from datetime import timedelta

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts.decorators import signed_up
from games.accounts.models import Player
from games.engine.game import AnyGame
from games.lobby import lists, rematches, services
from games.lobby.forms import ChallengeForm
from games.lobby.guests import known_player
from games.lobby.models import Decline
from games.lobby.services import Refused
from games.lobby.views.shortcuts import action, fragment, game_or_404, go_to_new_table, pace
from games.matches.models import Match
from games.push import presence
from games.push.consumers import player_topic
from games.ratings import daily_limit
from games.rules import GAMES

# The page shows a few at a time, and only it knows which have been dismissed.
NOTICES_SENT = 50
DECLINE_SHOWN_FOR = timedelta(seconds=6)
# Its host is seldom there to see it.
CORRESPONDENCE_DECLINE_SHOWN_FOR = timedelta(days=3)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@signed_up
def challenge(request: HttpRequest, player: Player, name: str, game: str) -> HttpResponse:
    """Not for guests, who cost nothing to make, so that a block would not keep one away."""
    rulebook = game_or_404(game)
    opponent = get_object_or_404(Player.objects.named(name), kind__in=(Player.Kind.PERSON, Player.Kind.BOT))
    if request.method == "POST":
        return _send(request, player, opponent, rulebook)
    form = ChallengeForm(request, rulebook, opponent=opponent)
    context = {
        "opponent": opponent,
        "form": form,
        "games": GAMES.values(),
        "possible": services.may_invite(player, opponent),
        "limit_ends": form.casual_reason == Match.CasualReason.DAILY_LIMIT and daily_limit.day_ends(),
        "online": bool(presence.members(player_topic(opponent.pk))),
    }
    return render(request, "lobby/challenge.html", context)


@action
def _send(request: HttpRequest, player: Player, opponent: Player, game: AnyGame) -> HttpResponse:
    form = ChallengeForm(request, game, submitted=True, opponent=opponent)
    if not form.is_valid():
        raise Refused(form.fault)
    pace(player)
    match = services.offer(player, game, form.options, listed=True, rated=form.is_rated, invited=opponent)
    form.remember()
    return go_to_new_table(request, match)


@require_safe
@never_cache
def notices(request: HttpRequest) -> HttpResponse:
    """`at` is the table whose page asks, and which speaks for itself and for its rematch."""
    player, here = known_player(request), request.GET.get("at", "")
    if player is None:
        return HttpResponse(status=204)
    # A tournament has a notice of its own.
    filled = services.awaiting(player).filter(tournament="").exclude(seats__label__gt="")
    invited = lists.reserved_ids(player)
    now = timezone.now()
    is_news = Q(at__gt=now - DECLINE_SHOWN_FOR) | Q(match__correspondence=True)
    declined = Decline.objects.filter(is_news, host=player, at__gt=now - CORRESPONDENCE_DECLINE_SHOWN_FOR)
    match_ids = [*declined.values_list("pk", flat=True), *filled.values_list("pk", flat=True), *invited[-NOTICES_SENT:]]
    shown = Match.objects.filter(pk=here).first() if here.isalnum() else None
    rematch = shown and rematches.after(shown)
    rows = lists.rows([match_id for match_id in match_ids if match_id not in (here, rematch and rematch.id)])
    if shown and shown.status == Match.Status.RUNNING and not shown.correspondence:
        rows = [row for row in rows if not row.match.correspondence]  # They can wait for the end of a live match.
    return fragment(request, "lobby/_notices.html", {"rows": rows, "viewer_id": player.pk})
