from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from games.push import right_of_way, topics


def mark_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Before anything is read. A page's socket hands the mark back, and is sent what was published since."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if current := topics.current.get(None):
            request.META["push.mark"] = current.recent.mark()
        return get_response(request)

    return middleware


def give_way(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        with right_of_way.giving_way():
            return get_response(request)

    return middleware
