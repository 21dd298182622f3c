import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardgames.settings")
pages = get_asgi_application()

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import WebsocketDenier  # noqa: E402
from channels.sessions import SessionMiddlewareStack  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from cardgames.content_types import OnlyUTF8  # noqa: E402
from cardgames.disconnects import FinishRequests  # noqa: E402
from cardgames.proxies import BehindProxies  # noqa: E402
from games.api.consumers import BotSocket  # noqa: E402
from games.live.consumers import TableSocket  # noqa: E402
from games.push.origin import SameOriginOnly  # noqa: E402
from games.push.pages import PageSocket  # noqa: E402


def _for_browsers(socket: Any) -> Any:
    return SameOriginOnly(SessionMiddlewareStack(socket.as_asgi()))


bots: Any = BotSocket.as_asgi()
nowhere: Any = WebsocketDenier.as_asgi()
sockets: Any = [
    path("socket/", _for_browsers(PageSocket)),
    path("matches/<match:match_id>/socket/", _for_browsers(TableSocket)),
    path("api/v1/matches/<match:match_id>/socket", bots),
    re_path("", nowhere),
]

application = BehindProxies(
    ProtocolTypeRouter({"http": FinishRequests(OnlyUTF8(pages)), "websocket": URLRouter(sockets)})
)
