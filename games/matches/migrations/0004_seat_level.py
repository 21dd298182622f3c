from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0003_follow_ups")]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="level",
            field=models.PositiveSmallIntegerField(
                blank=True, help_text="Of a built-in bot. Its name may since have passed to another level.", null=True
            ),
        ),
    ]
