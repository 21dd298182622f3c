from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("moderation", "0003_move_names_and_outcomes")]

    operations = [migrations.RemoveField(model_name="action", name="old_name")]
