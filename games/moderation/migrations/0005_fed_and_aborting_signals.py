import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0004_remove_action_old_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="sample",
            name="against_newcomer",
            field=models.BooleanField(default=False, help_text="Rated, and the opponent's account was new."),
        ),
        migrations.AddField(
            model_name="sample",
            name="was_handed",
            field=models.BooleanField(default=False, help_text="Won, and the opponent had hardly tried."),
        ),
        migrations.AlterField(
            model_name="signal",
            name="kind",
            field=models.CharField(
                choices=[
                    ("quick", "Very quick reactions"),
                    ("even", "Very even reactions"),
                    ("timeouts", "Frequent timeouts"),
                    ("feeding", "Feeding wins"),
                    ("fed", "Fed by new accounts"),
                    ("aborting", "Aborting matches"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="signal",
            name="last_sample",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.sample",
            ),
        ),
    ]
