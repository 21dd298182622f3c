import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0005_fed_and_aborting_signals"),
        ("tournaments", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="action",
            name="new_name",
            field=models.CharField(
                blank=True, db_default="", help_text="Of a tournament that is renamed.", max_length=40
            ),
        ),
        migrations.AddField(
            model_name="action",
            name="tournament",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            model_name="action",
            name="tournament_name",
            field=models.CharField(blank=True, db_default="", help_text="Until this action.", max_length=40),
        ),
        migrations.AddField(
            model_name="action",
            name="tournaments_changed",
            field=models.ManyToManyField(
                help_text="That one, and copies of it.", related_name="actions", to="tournaments.tournament"
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="tournament",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reports",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="tournament_name",
            field=models.CharField(blank=True, db_default="", help_text="At the time.", max_length=40),
        ),
        migrations.AlterField(
            model_name="action",
            name="kind",
            field=models.CharField(
                choices=[
                    ("dismiss", "Case dismissed"),
                    ("close", "Case already dealt with"),
                    ("warn", "Warning"),
                    ("hide", "Message hidden"),
                    ("mute", "Muted"),
                    ("suspend", "Suspended"),
                    ("rename", "Name taken away"),
                    ("stop", "Match stopped"),
                    ("void", "Match voided"),
                    ("take_down", "Import taken down"),
                    ("rename_tournament", "Tournament renamed"),
                    ("stop_tournament", "Tournament stopped"),
                    ("take_down_tournament", "Tournament taken down"),
                    ("lift", "Sanction lifted"),
                    ("refuse", "Appeal refused"),
                    ("appoint", "Made a moderator"),
                    ("retire", "No longer a moderator"),
                    ("reset_link", "Password link made"),
                ],
                max_length=20,
            ),
        ),
    ]
