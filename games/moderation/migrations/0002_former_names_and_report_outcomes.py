import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="action",
            name="form_digest",
            field=models.CharField(blank=True, help_text="The same if its form is sent again.", max_length=64),
        ),
        migrations.AddField(
            model_name="report",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[("upheld", "Upheld"), ("dismissed", "Dismissed")],
                help_text="Empty while it waits.",
                max_length=10,
            ),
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
                    ("lift", "Sanction lifted"),
                    ("refuse", "Appeal refused"),
                    ("appoint", "Made a moderator"),
                    ("retire", "No longer a moderator"),
                    ("reset_link", "Password link made"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="FormerName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("folded_name", models.CharField(db_index=True, max_length=150)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_names",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "taken_by",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="name_taken",
                        to="moderation.action",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
