from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out
from django.http import HttpRequest


class PushConfig(AppConfig):
    name = "games.push"

    def ready(self) -> None:
        user_logged_out.connect(_close_this_login)


def _close_this_login(request: HttpRequest, **_: Any) -> None:
    from games.push.consumers import close_sockets, login_topic

    if key := request.session.session_key:
        # Gone before the pages hear of it, or they would reload and still be logged in.
        request.session.delete()
        close_sockets(login_topic(key))
