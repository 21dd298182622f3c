"""The whole site, background work included, for `cardgames serve` or any other ASGI server."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardgames.settings")
django.setup(set_prefix=False)

from cardgames.runtime import Runtime  # noqa: E402

application = Runtime()
