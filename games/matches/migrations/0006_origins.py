from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0005_number_earlier_levels"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="host_seat",
            field=models.PositiveSmallIntegerField(default=0, help_text="Where whoever opened the table sits."),
        ),
        migrations.AddField(
            model_name="match",
            name="opening",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="match",
            name="origin",
            field=models.JSONField(
                blank=True, editable=False, help_text="As in the record, if it had no deal of its own.", null=True
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="private_until",
            field=models.DateTimeField(
                blank=True, editable=False, help_text="Until then, only its own players may see any of it.", null=True
            ),
        ),
    ]
