"""This app's part in "download your data" and in deleting an account."""

import re
from collections.abc import Iterable
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Q, QuerySet
from django.dispatch import receiver

from games.accounts.models import Player
from games.accounts.signals import account_deleting, data_wanted
from games.moderation.models import Action, Report, Sanction

GONE = "[deleted]"


@receiver(data_wanted)
def reports(player: Player, **_: Any) -> tuple[str, Iterable[Any]]:
    """Their own. Reports about them are other people's words, and would show who wrote them."""
    return "reports", (
        {
            "at": report.created_at,
            "reason": report.reason,
            "note": report.note,
            "match": report.match_id,
            "outcome": report.case.outcome or "open",
        }
        for report in player.reports_made.select_related("case")
    )


@receiver(data_wanted)
def sanctions(player: Player, **_: Any) -> tuple[str, Iterable[Any]]:
    return "sanctions", (
        {
            "at": sanction.action.created_at,
            "kind": sanction.action.kind,
            "reason": sanction.action.reason,
            "until": sanction.action.until,
            "appeal": sanction.appeal,
            "appeal_refused": sanction.refused and sanction.refused.reason,
            "lifted": sanction.lifted and sanction.lifted.reason,
        }
        for sanction in Sanction.objects.filter(player=player).in_full()
    )


@receiver(account_deleting)
def forget(player: Player, **_: Any) -> None:
    """Runs before the chat's own receiver, since it needs the lines to find where they were quoted."""
    # The one change that the audit log ever sees, so it goes round the manager that forbids changes.
    log = Action._base_manager.all()
    about_them = Report.objects.filter(case__player=player)
    names = {player.username, player.email, *about_them.values_list("name", flat=True)}
    names |= set(log.filter(player=player).values_list("old_name", flat=True))
    said = set(player.chat_lines.values_list("text", flat=True))
    tables = player.chat_lines.values("match")

    # Only what was written in their time, or signing up as a common word would blot it out of the whole log.
    _blot(log.filter(created_at__gte=player.date_joined), "reason", names)
    _blot(Report.objects.filter(created_at__gte=player.date_joined), "note", names)
    _blot(Sanction.objects.filter(appealed_at__gte=player.date_joined), "appeal", names)
    there = Q(match__in=tables) | Q(case__in=Report.objects.filter(match__in=tables).values("case"))
    _blot(log.filter(Q(player=player) | there), "reason", said)
    _blot(Report.objects.filter(Q(case__player=player) | there), "note", said)
    _blot(Sanction.objects.filter(action__in=log.filter(there)), "appeal", said)

    log.filter(player=player).exclude(old_name="").update(old_name="")
    about_them.update(name="")
    player.reports_made.update(note="")
    player.sanctions.filter(appealed_at__isnull=False).update(appeal=GONE)
    Sanction.objects.appealed().filter(player=player).update(appealed_at=None)
    # These pages write none, but Django's own forms would put the name there.
    LogEntry.objects.filter(content_type__model="player", object_id=str(player.pk)).delete()


def _blot(rows: QuerySet[Any], field: str, phrases: set[str]) -> None:
    """In Python, since SQLite knows the cases of ASCII only."""
    if not (longest_first := sorted(phrases - {""}, key=len, reverse=True)):
        return
    # Not \w: some scripts put no spaces between words.
    pattern = re.compile(rf"(?<![a-z0-9\[])(?:{'|'.join(map(re.escape, longest_first))})(?![a-z0-9])", re.IGNORECASE)
    found = [(pk, text) for pk, text in rows.values_list("pk", field).iterator() if pattern.search(text)]
    for pk, text in found:
        rows.model._base_manager.filter(pk=pk).update(**{field: pattern.sub(GONE, text)})
