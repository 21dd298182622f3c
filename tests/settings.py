"""The real settings, kept away from the developer's own data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["CARDGAMES_DATA_DIR"] = tempfile.mkdtemp(prefix="cardgames-tests-")
atexit.register(shutil.rmtree, os.environ["CARDGAMES_DATA_DIR"], ignore_errors=True)
# The tests clear the cache and send mail, so they must not find a real site's.
for name in ("REDIS_URL", "EMAIL_URL"):
    os.environ.pop(name, None)
for name in ("URL", "PROXIES", "PRIVATE", "METRICS_TOKEN"):
    os.environ.pop(f"CARDGAMES_{name}", None)

from cardgames.settings import *  # noqa: E402, F403
from cardgames.settings import DATA_DIR, DATABASES, INSTALLED_APPS  # noqa: E402

INSTALLED_APPS = [*INSTALLED_APPS, "tests.support"]  # For its quicker `flush`.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, since the in-memory database locks differently and the race tests use threads.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
