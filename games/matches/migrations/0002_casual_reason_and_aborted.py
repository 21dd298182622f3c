from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="casual_reason",
            field=models.CharField(
                blank=True,
                choices=[("untimed", "Untimed"), ("guest", "Guest"), ("bot", "Bot"), ("daily_limit", "Daily Limit")],
                help_text="Why it is casual, if it was asked for as rated.",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="aborted",
            field=models.BooleanField(
                default=False, help_text="The match ended before the deal because of this player."
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("aborted", True)), fields=["player", "aborted"], name="seat_aborted"
            ),
        ),
    ]
