"""Earlier imports become searchable by name, and known when they are uploaded again."""

import json
from hashlib import sha256

from django.apps.registry import Apps
from django.db import migrations

from games.accounts.spelling import folded


def index_names(apps: Apps, schema_editor: object) -> None:
    ImportedName = apps.get_model("replays", "ImportedName")
    seats = apps.get_model("matches", "Seat").objects.filter(match__imported=True)
    rows = seats.exclude(match__upload__player__kind="deleted").values_list("match", "number", "label")
    ImportedName.objects.bulk_create(
        (ImportedName(match_id=match, number=number, key=folded(label)[:150]) for match, number, label in rows), 500
    )


def digest_uploads(apps: Apps, schema_editor: object) -> None:
    Upload = apps.get_model("replays", "Upload")
    uploads = Upload.objects.exclude(player__kind="deleted").order_by("created_at", "pk")
    seen = set()
    for pk, player in list(uploads.values_list("pk", "player")):
        match = apps.get_model("matches", "Match").objects.get(pk=pk)
        events = match.events.order_by("seq").values_list("seq", "at", "type", "data")
        kept = [
            match.game,
            match.rules,
            match.options,
            match.seed,
            match.created_at.timestamp(),
            list(match.seats.order_by("number").values_list("label", "is_bot")),
            [{**data, "seq": seq, "at": at, "type": kind} for seq, at, kind, data in events],
        ]
        digest = sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()
        # A record that was stored twice keeps both links. The first copy answers for it.
        if (player, digest) not in seen:
            seen.add((player, digest))
            Upload.objects.filter(pk=pk).update(digest=digest)


def forget_names(apps: Apps, schema_editor: object) -> None:
    apps.get_model("replays", "ImportedName").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("replays", "0002_digests_and_names")]

    operations = [
        migrations.RunPython(index_names, forget_names),
        migrations.RunPython(digest_uploads, migrations.RunPython.noop),
    ]
