"""Django would decode a request with whichever of Python's codecs its Content-Type names, and fail on most."""

import re
from typing import Any

MEDIA_TYPE = re.compile(rb"[\w./+-]*")
BOUNDARY = re.compile(rb"""(?i);\s*boundary="?([\w'()+,./:=? -]+)""")


class OnlyUTF8:
    """Leaves the media type and a form's boundary, and takes every other parameter away."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = [(name, _plain(value) if name == b"content-type" else value) for name, value in scope["headers"]]
        await self.application(scope | {"headers": headers}, receive, send)


def _plain(value: bytes) -> bytes:
    kind, boundary = MEDIA_TYPE.findall(value)[0], BOUNDARY.search(value)
    return b'%s; boundary="%s"' % (kind, boundary[1].strip()) if boundary else bytes(kind)
