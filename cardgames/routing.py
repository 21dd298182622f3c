"""Where each connection goes: requests to Django, and sockets to their consumers."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import SessionMiddlewareStack
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

from cardgames.admission import Admission
from cardgames.content_types import OnlyUTF8
from cardgames.disconnects import FinishRequests
from cardgames.proxies import BehindProxies
from cardgames.socket_limits import SocketLimits
from games.api.consumers import BotConsumer
from games.live.consumers import TableConsumer
from games.push.origin import SameOriginOnly
from games.push.pages import PageConsumer
from games.tournaments.consumers import ProjectedTableConsumer, ProjectorConsumer


def _for_browsers(consumer: Any) -> Any:
    return SameOriginOnly(SessionMiddlewareStack(consumer.as_asgi()))


bots: Any = BotConsumer.as_asgi()
nowhere: Any = WebsocketDenier.as_asgi()
sockets: Any = [
    path("socket/", _for_browsers(PageConsumer)),
    path("projector/socket/", _for_browsers(ProjectorConsumer)),
    path("projector/matches/<match:match_id>/socket/", _for_browsers(ProjectedTableConsumer)),
    path("matches/<match:match_id>/socket/", _for_browsers(TableConsumer)),
    path("api/v1/matches/<match:match_id>/socket", bots),
    re_path("", nowhere),
]

consumers = URLRouter(sockets)
requests = FinishRequests(OnlyUTF8(get_asgi_application()))


def router(admission: Admission, socket_limits: SocketLimits) -> Any:
    return BehindProxies(ProtocolTypeRouter({"http": admission, "websocket": socket_limits}))
