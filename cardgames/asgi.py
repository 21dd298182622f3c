"""The whole site, background work included, for `cardgames serve` or any other ASGI server."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured

from cardgames import newer_database
from cardgames.logs import one_line

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardgames.settings")
# Daphne has no lifespan, so this import is the only moment at which its start can be refused.
try:
    django.setup(set_prefix=False)
    newer_database.refuse_if_reachable()
except ImproperlyConfigured as error:
    sys.exit(one_line(f"cardgames: {error}"))

from cardgames.runtime import Runtime

application = Runtime()
