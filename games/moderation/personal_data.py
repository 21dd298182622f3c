"""This app's part in "download your data" and in deleting an account."""

from collections.abc import Iterable
from typing import Any

from django.contrib.admin.models import LogEntry

from games.accounts.models import Player
from games.moderation.models import Report
from games.moderation.notices import sanctions_told_to


def reports(player: Player) -> Iterable[Any]:
    """Their own. Reports about them are other people's words, and would show who wrote them."""
    return (
        {
            "at": report.created_at,
            "reason": report.reason,
            "note": report.note,
            "match": report.match_id,
            "tournament": report.tournament_id,
            "outcome": report.outcome or "open",
        }
        for report in player.reports_made.all()
    )


def sanctions(player: Player) -> Iterable[Any]:
    return (
        {
            "at": sanction.action.created_at,
            "kind": sanction.action.kind,
            "reason": sanction.action.reason_with_names,
            "on_record": sanction.is_on_record,
            "until": sanction.action.until,
            "appeal": sanction.appeal,
            "appeal_refused": sanction.refused and sanction.refused.reason_with_names,
            "lifted": sanction.lifted and sanction.lifted.reason_with_names,
        }
        | ({} if sanction.player == player else {"bot": sanction.player.name})
        for sanction in sanctions_told_to(player).in_full()
    )


def former_names(player: Player) -> Iterable[Any]:
    return dict.fromkeys(player.former_names.values_list("name", flat=True))


def forget(player: Player) -> None:
    """Their names and their own words go. The audit log and other people's words stay as they are."""
    player.former_names.all().delete()
    Report.objects.filter(case__player=player).update(name="")
    player.reports_made.update(note="")
    sanctions_told_to(player).update(appeal="")
    sanctions_told_to(player).appealed().update(appealed_at=None)
    # These pages write none, but Django's own forms would put the name there.
    LogEntry.objects.filter(content_type__model="player", object_id=str(player.pk)).delete()
