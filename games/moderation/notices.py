"""What stands at the top of a player's pages until they have read it."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.api import owners
from games.api.models import Ownership
from games.matches import seating
from games.matches.models import Match
from games.moderation.decisions import tell
from games.moderation.models import Action, Case, Kind, Report, Sanction, Sanctions

SHOWN = 3
# There they take their room from the board.
SHOWN_AT_A_TABLE = 1
# One press sends a field for each, and Django refuses a form with over 1,000.
READ_AT_ONCE = 200

_ACTION, _OWNERSHIP, _REPORT, _SANCTION = (model._meta.db_table for model in (Action, Ownership, Report, Sanction))
_CANDIDATE = f"""
    SELECT s.id FROM {_SANCTION} s JOIN {_ACTION} a ON a.id = s.action_id
        WHERE s.player_id = %(player)s AND (NOT s.seen OR a.until > %(now)s)
    UNION ALL SELECT id FROM {_SANCTION}
        WHERE player_id IN (SELECT bot_id FROM {_OWNERSHIP} WHERE owner_id = %(player)s) AND NOT seen
    UNION ALL SELECT id FROM {_REPORT} WHERE reporter_id = %(player)s AND NOT outcome_seen AND outcome <> ''
    LIMIT 1"""


class Notice(NamedTuple):
    """Sanctions that read the same, such as the voids of one decision, are told together."""

    sanctions: list[Sanction]
    stays: bool = False


def context(player: object, table: str = "") -> dict[str, Any]:
    """For moderation/notices.html. `table` is the ID of the match whose page this is for."""
    if not isinstance(player, Player):
        return {}
    # Plain SQL, since every page asks and nearly all have none. The queries below are a quarter of a small page.
    if not Sanction.objects.raw(_CANDIDATE, {"player": player.pk, "now": timezone.now()}):
        return {"table": table}
    found, room = _notices(player), SHOWN_AT_A_TABLE if table else SHOWN
    reports = list(_unread_outcomes().filter(reporter=player)[:READ_AT_ONCE])
    if reports and table and table in seating.live_at(player, Match.Status.RUNNING).values_list("pk", flat=True):
        # It would push the board down in mid-play. The page is told again when the match ends.
        reports = []
    return {
        "table": table,
        "notices": found[:room],
        "more": sum(len(notice.sanctions) for notice in found[room:]),
        "reports": reports,
        "upheld": sum(report.outcome == Case.Outcome.UPHELD for report in reports),
    }


def sanctions_told_to(player: Player) -> Sanctions:
    """Their own and their bots', which they also appeal."""
    return Sanction.objects.filter(player__in=owners.answered_for_by(player))


def tell_what_waited(match: Match) -> None:
    people = [seat.player_id for seat in match.seats.all() if not seat.is_bot]
    for reporter_id in set(_unread_outcomes().filter(reporter__in=people).values_list("reporter", flat=True)):
        tell(reporter_id)


def _unread_outcomes() -> QuerySet[Report]:
    return Report.objects.filter(outcome_seen=False).exclude(outcome="")


def _notices(player: Player) -> list[Notice]:
    """Newest first, after their own suspension that ends last, which stays for as long as it lasts."""
    suspended = Q(player=player, action__kind=Kind.SUSPEND, action__until__gt=timezone.now(), lifted=None)
    sanctions = list(sanctions_told_to(player).filter(Q(seen=False) | suspended).in_full())
    suspensions = [
        one for one in sanctions if one.player == player and one.action.kind == Kind.SUSPEND and one.is_in_force
    ]
    longest = max(suspensions, key=lambda one: one.action.until or timezone.now(), default=None)
    alike: dict[object, list[Sanction]] = {}
    for one in [one for one in sanctions if not one.seen and one != longest][:READ_AT_ONCE]:
        action = one.action
        reasons = tuple(each and each.reason for each in (action, one.refused, one.lifted))
        about_a_match = (one.player_id, action.kind, one.is_on_record, reasons)
        alike.setdefault(about_a_match if action.match_id else one.pk, []).append(one)
    first = [Notice([longest], stays=longest.seen or not longest.refused)] if longest else []
    return first + [Notice(group) for group in alike.values()]
