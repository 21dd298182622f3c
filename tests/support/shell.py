"""The other end of `Server.run`: one line of JSON in, one out."""

import json
import os
import sys
import traceback
from functools import cache

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "cardgames.settings"
django.setup()

from django.contrib.auth.hashers import make_password  # noqa: E402
from django.db import connection  # noqa: E402

from games.accounts.models import Player  # noqa: E402
from games.engine.codec import entry_to_dict  # noqa: E402, F401
from games.engine.game import LEVELS  # noqa: E402
from games.lifecycle import operations  # noqa: E402, F401
from games.matches import log  # noqa: E402, F401
from games.matches.models import Match  # noqa: E402, F401
from tests.support.matches import make_match, play  # noqa: E402, F401
from tests.support.pages import browser_of  # noqa: E402

hashed = cache(make_password)


def occupant(name):
    return name if name in LEVELS or name.startswith("level ") else Player.objects.get(username=name)


def log_in(name, password, fields):
    player, _ = Player.objects.get_or_create(username=name, defaults={"password": hashed(password), **fields})
    return browser_of(player).session.session_key


for line in sys.stdin:
    code, names = json.loads(line)
    scope = globals() | names
    try:
        exec(code, scope)
        answer = json.dumps([None, scope.get("result")])
    except Exception:
        answer = json.dumps([traceback.format_exc(), None])
    connection.close()
    print(answer, flush=True)
