"""Challenging a player by name, and the notices that reach a player on any page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts.decorators import signed_up
from games.accounts.models import Player
from games.engine.game import AnyGame
from games.lobby import lists, rematches, services
from games.lobby.forms import ChallengeForm
from games.lobby.guests import known_player
from games.lobby.notices import match_ids, may_have_any
from games.lobby.services import Refused
from games.lobby.views.shortcuts import action, fragment, game_or_404, go_to_new_table, pace
from games.matches.models import Match
from games.push import presence
from games.push.consumers import player_topic
from games.ratings import daily_limit
from games.rules import GAMES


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
    rows, withheld = [], False
    here = here if here.isalnum() else ""
    if may_have_any(player, but=here) and (ids := match_ids(player, but=here)):
        shown = Match.objects.filter(pk=here).first() if here else None
        rematch = shown and rematches.after(shown)
        rows = lists.rows([match_id for match_id in ids if not rematch or match_id != rematch.id])
        if shown and shown.status == Match.Status.RUNNING and not shown.correspondence:
            # They can wait for the end of a live match.
            withheld = any(row.match.correspondence for row in rows)
            rows = [row for row in rows if not row.match.correspondence]
    return fragment(request, "lobby/_notices.html", {"rows": rows, "withheld": withheld, "viewer_id": player.pk})
