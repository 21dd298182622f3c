"""A rematch's key was the match before it, so a second offer overwrote the first. A key cannot be changed in place."""

from typing import Any

from django.db import migrations, models
from django.db.models.deletion import CASCADE


def copy_in_order(apps: Any, schema_editor: Any) -> None:
    old, new = apps.get_model("lobby", "Rematch"), apps.get_model("lobby", "NewRematch")
    # The running score follows the new keys. A match ends before its rematch does, and unfinished ones come last.
    rows = old.objects.order_by(models.F("match__ended_at").asc(nulls_last=True), "match__created_at")
    new.objects.bulk_create((new(**row) for row in rows.values("previous_id", "match_id", "first_id")), batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("lobby", "0001_initial"), ("matches", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="NewRematch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("previous", models.ForeignKey(on_delete=CASCADE, related_name="+", to="matches.match")),
                ("match", models.OneToOneField(on_delete=CASCADE, related_name="rematch_of", to="matches.match")),
                ("first", models.ForeignKey(on_delete=CASCADE, related_name="+", to="matches.match")),
            ],
        ),
        migrations.RunPython(copy_in_order, migrations.RunPython.noop),
        migrations.DeleteModel("Rematch"),
        migrations.RenameModel("NewRematch", "Rematch"),
    ]
