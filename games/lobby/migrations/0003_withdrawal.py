import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0002_keep_every_rematch"),
        ("matches", "0002_casual_reason_and_aborted"),
    ]

    operations = [
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        choices=[("playing", "Playing"), ("countered", "Countered"), ("cooldown", "Cooldown")],
                        max_length=20,
                    ),
                ),
            ],
        ),
    ]
