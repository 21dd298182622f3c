"""On its own, since PostgreSQL cannot alter a table in the transaction that changed its rows."""

import unicodedata
from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q


def move_names(apps: Any, schema_editor: Any) -> None:
    """Out of the audit log. Reports also know names that have since changed, such as a guest's."""
    actions, reports, former_names = _tables(apps, schema_editor, "Action", "Report", "FormerName")
    taken = list(actions.exclude(old_name="").order_by("id").values_list("player", "old_name", "pk"))
    changed = reports.exclude(name="").exclude(case__player__kind="deleted").exclude(name=F("case__player__username"))
    others = set(changed.values_list("case__player", "name")) - {(player, name) for player, name, _ in taken}
    former_names.bulk_create(
        former_names.model(player_id=player, name=name, folded_name=_folded(name), taken_by_id=action)
        for player, name, action in [*((*other, None) for other in sorted(others)), *taken]
    )


def answer_reports(apps: Any, schema_editor: Any) -> None:
    """Each has its case's outcome, unless a sanction from another page met it while the case was open."""
    actions, reports, cases = _tables(apps, schema_editor, "Action", "Report", "Case")
    for outcome in ("upheld", "dismissed"):
        reports.filter(case__outcome=outcome).update(outcome=outcome)
    closed_before = Exists(actions.filter(case=OuterRef(OuterRef("case")), pk__lt=OuterRef("pk")))
    meeting = actions.filter(
        ~closed_before,
        Q(player=OuterRef("case__player")) | Q(player=None),
        Q(match=OuterRef("match")) | Q(match=None),
        kind__in=("warn", "hide", "mute", "suspend", "rename", "stop", "void", "take_down"),
        created_at__gte=OuterRef("created_at"),
    )
    reports.filter(pk__in=reports.filter(Exists(meeting)).values("pk")).update(outcome="upheld")
    cases.filter(outcome="dismissed", pk__in=reports.filter(outcome="upheld").values("case")).update(outcome="upheld")


def _folded(name: Any) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _tables(apps: Any, schema_editor: Any, *names: str) -> list[Any]:
    return [apps.get_model("moderation", name).objects.using(schema_editor.connection.alias) for name in names]


class Migration(migrations.Migration):
    dependencies = [("moderation", "0002_former_names_and_report_outcomes")]

    operations = [
        migrations.RunPython(move_names, migrations.RunPython.noop),
        migrations.RunPython(answer_reports, migrations.RunPython.noop),
    ]
