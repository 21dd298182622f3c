"""A form that is sent twice is carried out once, and both requests get the same answer.

On a double click the browser drops the first answer, cookies and all, and shows only the second. So a repeat waits for
the first request, in whichever process that is, and is given its answer. A repeat has the same address, fields and
files as the browser's latest post. `static/js/forms.js` adds a field that differs each time a page is shown, so going
back and pressing the same button is not one. `cardgames/disconnects.py` lets the first request finish.
"""

import pickle
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

KEPT_FOR = 60
# Without the script's field, only the time between them tells a double click from a second thought.
KEPT_WITHOUT_SCRIPT_FOR = 5
LONGEST_WAIT = 30
LOOK_EVERY = 0.05


def answer_repeats(response: HttpResponse, wanted: bool = True) -> HttpResponse:
    """Says whether a repeat gets this answer. Otherwise a redirect is taken as done, and a page as a refusal."""
    response.answers_repeats = wanted  # type: ignore[attr-defined]
    return response


class RepeatedFormMiddleware:
    """Goes above the session and CSRF middleware, whose cookies are part of the answer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        from_a_browser = settings.CSRF_COOKIE_NAME in request.COOKIES and not request.path.startswith("/api/")
        if request.method != "POST" or not from_a_browser:
            return self.get_response(request)
        browser = _browser(request.COOKIES)
        # htmx stays on the page and hears every answer, and the same line of chat may well be meant twice.
        if "HX-Request" in request.headers or "csrfmiddlewaretoken" not in request.POST:
            cache.delete(browser)
            return self.get_response(request)
        form = _fingerprint(request)
        # An answer may hold a login or a password link, which only the same form may read back.
        cipher = Fernet(urlsafe_b64encode(form))
        with one_at_a_time(f"{browser}:{sha256(form).hexdigest()}"):
            try:
                response: HttpResponse = pickle.loads(cipher.decrypt(cache.get(browser, b"")))
            except InvalidToken:
                cache.delete(browser)
                response = self.get_response(request)
                _keep(request, response, cipher)
        return response


def _keep(request: HttpRequest, response: HttpResponse, cipher: Fernet) -> None:
    if not getattr(response, "answers_repeats", response.status_code in (302, 303)):
        return
    # The second click may also come after a redirect's cookies have arrived, while the old page is still on screen.
    later = {**request.COOKIES, **{name: cookie.value for name, cookie in response.cookies.items()}}
    answers = dict.fromkeys(map(_browser, (request.COOKIES, later)), cipher.encrypt(pickle.dumps(response)))
    cache.set_many(answers, KEPT_FOR if "page_view" in request.POST else KEPT_WITHOUT_SCRIPT_FOR)


def _browser(cookies: Mapping[str, str]) -> str:
    """Another site cannot set these, so it cannot have a browser repeat a login that was made elsewhere."""
    known_by = [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]
    return f"form:{sha256(ascii(known_by).encode()).hexdigest()}"


def _fingerprint(request: HttpRequest) -> bytes:
    """Of the parsed form, since a body with files is delimited differently each time."""
    fields = dict(request.POST.lists())
    if "page_view" in fields:
        # The script sends the newest token, which the first answer may have replaced.
        del fields["csrfmiddlewaretoken"]
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((name, sha256(upload.read()).digest()))
            upload.seek(0)
    return salted_hmac("repeated form", ascii((request.get_full_path(), fields, files)), algorithm="sha256").digest()


@contextmanager
def one_at_a_time(key: str) -> Iterator[None]:
    """The claim lapses, in case its process is killed."""
    deadline = time.monotonic() + LONGEST_WAIT
    while not cache.add(key, True, LONGEST_WAIT) and time.monotonic() < deadline:
        time.sleep(LOOK_EVERY)
    try:
        yield
    finally:
        cache.delete(key)
