"""Settings. Operators set the environment variables in docs/deployment.md and nothing else."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import platformdirs
from django.utils.functional import lazy

from cardgames import __version__, data_folder, variables

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_DIR = Path(variables.text("CARDGAMES_DATA_DIR") or platformdirs.user_data_dir("cardgames")).expanduser().absolute()
SITE_URL = variables.site_url()
PROXIES = variables.proxies()
REDIS_URL = variables.redis_url()
EMAIL_URL = variables.text("EMAIL_URL")
PRIVATE = variables.private()
METRICS_TOKEN = variables.text("CARDGAMES_METRICS_TOKEN")
# `cardgames backup` touches this file, and the admin shows its time.
LAST_BACKUP_FILE = DATA_DIR / "last-backup"
VERSION = __version__

DEBUG = False
# Lazy, so that commands which sign nothing need no data folder.
SECRET_KEY = variables.text("CARDGAMES_SECRET_KEY") or lazy(data_folder.secret_key, str)(DATA_DIR)
# Without a public address, `serve` adds the ones that it listens on.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    # Django takes the final dot off a request's host before it looks here.
    ALLOWED_HOSTS = [variables.bracketed(urlsplit(SITE_URL).hostname or "").removesuffix(".")]
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SITE_URL.startswith("https:")
if SECURE_SSL_REDIRECT:
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two ask us to force https on every subdomain, for good. That is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:
    # Browsers ignore this header over plain http, and complain of it in their consoles.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024

globals().update(variables.mail(ALLOWED_HOSTS[0]))

INSTALLED_APPS = [
    "cardgames",
    "games.moderation",
    "games.monitoring",
    "games.api",
    "games.tournaments",
    "games.correspondence",
    "games.daily",
    "games.lobby",
    "games.ladder",
    "games.replays",
    "games.live",
    "games.chat",
    "games.ratings",
    "games.matches",
    "games.accounts",
    "games.push",
    "games.boards",
    "games.configuration",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    # These two answer before anything looks at the host, the session or the database.
    "cardgames.health.answer_probes",
    "cardgames.static_files.serve",
    "games.push.middleware.mark_requests",
    "games.push.middleware.give_way",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "games.site.robots.NoIndexMiddleware",
    "games.accounts.repeats.RepeatedFormMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "games.accounts.middleware.RenewLoginMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "games.membership.gate.MembersOnlyMiddleware",
    "cardgames.error_pages.OutagePage",
]

AUTH_USER_MODEL = "accounts.Player"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
# A guest has no other way back in.
SESSION_COOKIE_AGE = 90 * 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]

ROOT_URLCONF = "cardgames.urls"
CSRF_FAILURE_VIEW = "cardgames.error_pages.csrf_failure"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A template in the first folder extends the one of the same name in the second.
        "DIRS": [ASSETS / "templates/site/overrides", ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "games.configuration.context_processors.site_settings",
                "games.membership.outsiders.context_processor",
            ],
        },
    }
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": variables.postgresql()
    or {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "cardgames.sqlite3",
        "OPTIONS": {
            # A deferred transaction that starts to write fails at once if another writer came first.
            "transaction_mode": "IMMEDIATE",
            # Without fullfsync, macOS leaves a commit in the drive's own cache. Other systems ignore it.
            "init_command": "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "timeout": 5,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Rate limits are counted here, so there must be room for far more than Django's 300 entries.
CACHES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 50_000}}
}
if REDIS_URL:
    CACHES = {
        "default": {"BACKEND": "cardgames.cache.FallbackCache"},
        "local": CACHES["default"],
        "redis": {
            # Django's own connects afresh for every request: 7.6 ms of CPU over TLS, against 0.5.
            "BACKEND": "django_redis.cache.RedisCache",
            "LOCATION": [REDIS_URL],
            "KEY_PREFIX": "cardgames",
            "OPTIONS": {"SOCKET_TIMEOUT": 1, "SOCKET_CONNECT_TIMEOUT": 1},
        },
    }
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            # Redis shares its pub/sub channels between its numbered databases, which may be other sites.
            "CONFIG": {"hosts": [REDIS_URL], "prefix": f"cardgames{variables.redis_database(REDIS_URL)}"},
        }
    }

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "cardgames.static_files.Storage"},
}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "cardgames.logs.Formatter"}},
    "filters": {
        "not_cancelled": {"()": "cardgames.logs.NotCancelled"},
        "once_a_minute": {"()": "cardgames.logs.OnceAMinute"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "games": {"level": "INFO"},
        "cardgames": {"level": "INFO"},
        "asyncio": {"filters": ["not_cancelled"]},
        # What is wrong with a proxy is wrong with every request.
        "cardgames.proxies": {"filters": ["once_a_minute"]},
        "games.push.origin": {"filters": ["once_a_minute"]},
        # A line for every 404 would bury what matters.
        "django.request": {"level": "ERROR"},
    },
}
