from django.apps.registry import Apps
from django.db import migrations

# What the names stood for until now. Dash's `hard` is level 5 from here on.
NUMBERS = {"speed": {"easy": 2, "medium": 6, "hard": 9}, "dash": {"easy": 1, "medium": 2, "hard": 4}}


def number_levels(apps: Apps, schema_editor: object) -> None:
    built_in = apps.get_model("matches", "Seat").objects.filter(player=None, is_bot=True, match__imported=False)
    for game, numbers in NUMBERS.items():
        for name, number in numbers.items():
            built_in.filter(match__game=game, label=name, level=None).update(level=number)


class Migration(migrations.Migration):
    dependencies = [("matches", "0004_seat_level")]

    operations = [migrations.RunPython(number_levels, migrations.RunPython.noop)]
