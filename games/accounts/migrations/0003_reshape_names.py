"""Shapes now cover the scripts without capitals, and names that moderators took away are held."""

import unicodedata
from typing import Any

from django.db import migrations
from django.utils.crypto import salted_hmac

from games.accounts.spelling import shape


def reshape(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("accounts", "Player").objects.using(schema_editor.connection.alias)
    names = players.order_by("pk").values_list("pk", "username", "name_shape")
    for pk, new in [(pk, shape(name)) for pk, name, old in names.iterator() if shape(name) != old]:
        # Two people may now have names that look alike. Both keep theirs.
        number = pk if players.filter(name_shape=new).exists() else 0
        players.filter(pk=pk).update(name_shape=new, lookalike_number=number)

    held = apps.get_model("accounts", "HeldName").objects.using(schema_editor.connection.alias)
    for pk, barred in list(players.exclude(barred_shape="").values_list("pk", "barred_shape")):
        # Only the old shape is known. It left letters without case as they were, and the others' shapes are unchanged.
        if any(unicodedata.category(letter) in ("Lo", "Lm") for letter in barred):
            barred = shape(barred)
            players.filter(pk=pk).update(barred_shape=barred)
        held.create(player_id=pk, digest=salted_hmac("held name", barred, algorithm="sha256").hexdigest())


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_held_names_and_reset_nonce")]

    operations = [migrations.RunPython(reshape, migrations.RunPython.noop)]
