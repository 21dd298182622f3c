import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0002_casual_reason_and_aborted"),
    ]

    operations = [
        migrations.CreateModel(
            name="FollowUp",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.CharField(help_text="A key of `hooks.FOLLOW_UPS`.", max_length=40)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "retry_at",
                    models.DateTimeField(blank=True, help_text="Empty until a worker first claims it.", null=True),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="matches.match",
                    ),
                ),
            ],
        ),
    ]
