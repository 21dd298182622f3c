"""`/daily/`, and sitting down to the day's deal."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.configuration.lists import sees_lists
from games.daily import days, stock, tries
from games.daily.progress import progress_of
from games.daily.ranking import Ranking
from games.lobby.guests import known_player, needs_account, player_or_guest
from games.lobby.views.shortcuts import action, confirm_leaving, go, pace

TOP_TODAY, TOP_YESTERDAY = 20, 5


@require_safe
def daily(request: HttpRequest) -> HttpResponse:
    # So that it has been found by the time it is asked for.
    stock.todays()
    today = days.today()
    ranked = sees_lists(request)
    progress = progress_of(known_player(request), today, ranked=ranked)
    context: dict[str, object] = {"progress": progress, "midnight": days.end_of(today), "ranked": ranked}
    if ranked:
        ranking = Ranking(today)
        top, own = ranking.top(TOP_TODAY), progress.place
        context |= {
            "top": top,
            "size": ranking.size(),
            "own_below": [own] if own and own.first_try.player.is_person and own not in top else [],
            "yesterday": Ranking(today - days.DAY).top(TOP_YESTERDAY),
        }
    return render(request, "daily/daily.html", context)


@action
def play(request: HttpRequest) -> HttpResponse:
    guest = known_player(request) if needs_account(request) else None
    if guest and (match := tries.unfinished(guest, days.today())):
        return go(request, match)
    confirm_leaving(request)
    player = player_or_guest(request)
    pace(player)
    return go(request, tries.play(player))
