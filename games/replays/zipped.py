"""JSON that is compressed once, and sent many times."""

import gzip
from hashlib import sha256
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response


class ZippedJson(NamedTuple):
    content: bytes
    etag: str

    @classmethod
    def of(cls, text: bytes) -> "ZippedJson":
        return cls(gzip.compress(text, 6, mtime=0), f'W/"{sha256(text).hexdigest()[:32]}"')

    def response(self, request: HttpRequest) -> HttpResponse:
        response = HttpResponse(content_type="application/json", headers={"ETag": self.etag, "Vary": "Accept-Encoding"})
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            response.content, response["Content-Encoding"] = self.content, "gzip"
        else:
            response.content = gzip.decompress(self.content)
        return get_conditional_response(request, self.etag, response=response) or response
