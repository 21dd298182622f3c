"""Which of a player's matches are worth a notice on whatever page they have open."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.lobby import lists, services
from games.lobby.models import Decline
from games.matches.models import Match, Seat

# The page shows a few at a time, and only it knows which have been dismissed.
NOTICES_SENT = 50
DECLINE_SHOWN_FOR = timedelta(seconds=6)
# Its host is seldom there to see it.
CORRESPONDENCE_DECLINE_SHOWN_FOR = timedelta(days=3)

_MATCH, _SEAT, _DECLINE = (model._meta.db_table for model in (Match, Seat, Decline))
_CANDIDATE = f"""
    SELECT id FROM {_MATCH} WHERE invited_id = %(player)s AND status = 'open' AND id <> %(but)s
    UNION ALL SELECT id FROM {_MATCH} m
        WHERE status = 'running' AND correspondence = %(no)s AND tournament = '' AND id <> %(but)s
        AND EXISTS (SELECT 1 FROM {_SEAT} WHERE match_id = m.id AND player_id = %(player)s)
        AND NOT EXISTS (SELECT 1 FROM {_SEAT} WHERE match_id = m.id AND player_id IS NULL)
    UNION ALL SELECT id FROM {_DECLINE} d JOIN {_MATCH} m ON m.id = d.match_id
        WHERE host_id = %(player)s AND d.at > %(days_ago)s AND (d.at > %(just_now)s OR correspondence)
    LIMIT 1"""


def may_have_any(player: Player, but: str = "") -> bool:
    """False only if `match_ids` finds none. Plain SQL, since every page asks, and nearly all have none."""
    now = timezone.now()
    times = {"just_now": now - DECLINE_SHOWN_FOR, "days_ago": now - CORRESPONDENCE_DECLINE_SHOWN_FOR}
    return bool(Match.objects.raw(_CANDIDATE, {"player": player.pk, "but": but, "no": False} | times))


def match_ids(player: Player, but: str = "") -> list[str]:
    """Offers of theirs that were declined, tables that wait for them, and challenges to them."""
    # A tournament has a notice of its own.
    filled = services.awaiting(player).filter(tournament="").exclude(seats__label__gt="")
    invited = lists.reserved_ids(player)
    now = timezone.now()
    is_news = Q(at__gt=now - DECLINE_SHOWN_FOR) | Q(match__correspondence=True)
    declined = Decline.objects.filter(is_news, host=player, at__gt=now - CORRESPONDENCE_DECLINE_SHOWN_FOR)
    found = [*declined.values_list("pk", flat=True), *filled.values_list("pk", flat=True), *invited[-NOTICES_SENT:]]
    return [match_id for match_id in found if match_id != but]
