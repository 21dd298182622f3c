from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from games.boards.links import public_link
from games.configuration.lists import sees_lists
from games.daily import days, deals, tries
from games.daily.choosing import GAME
from games.daily.models import Deal
from games.daily.progress import Progress, progress_of
from games.daily.ranking import Ranking
from games.lobby.guests import known_player
from games.matches.bot_names import bot_name
from games.matches.models import Match

register = template.Library()


@register.simple_tag
def progress_today(request: HttpRequest) -> Progress:
    return progress_of(known_player(request), days.today(), ranked=sees_lists(request))


@register.simple_tag
def todays_opponent() -> str:
    level = Deal.objects.filter(date=days.today()).values_list("level", flat=True).first()
    return bot_name(GAME.name, level or deals.LEVEL)


@register.simple_tag
def daily_link(request: HttpRequest) -> str:
    return public_link(request, reverse("daily"))


@register.simple_tag
def try_at(request: HttpRequest, match: Match) -> dict[str, Any] | None:
    """What a finished match of a day's deal came to. None for anybody but its player."""
    player = known_player(request)
    if not player or not match.seats.filter(player=player).exists():
        return None
    day = deals.day_of(match)
    first, ranking = tries.first_try(player, day), Ranking(day)
    counted = first if first and first.counted else None
    return {
        "is_today": day == days.today(),
        "is_used": counted is not None,
        "counts": counted is not None and counted.match_id == match.id,
        "ranked": sees_lists(request),
        "place": counted and sees_lists(request) and ranking.place_of(counted),
        "size": ranking.size(),
    }
