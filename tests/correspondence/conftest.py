import pytest

from tests.support.matches import make_player
from tests.support.smtp import mail_sink


@pytest.fixture
def ada(db):
    return make_player("ada", email="ada@example.org")


@pytest.fixture
def sink(settings):
    with mail_sink() as server:
        settings.EMAIL_URL = "smtp://127.0.0.1"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        yield server
