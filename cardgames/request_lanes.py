"""Each kind of request has a queue of its own, so that a slow kind holds up no other."""

from typing import Any

from django.urls import Resolver404, resolve

from cardgames.fair_queue import FairQueue

# By the names of routes. Whatever is not named is a page.
ALWAYS = {
    **dict.fromkeys(("replay", "replay_frames", "replay_review", "record", "review"), "replays"),
    **dict.fromkeys(("export", "account_data"), "downloads"),
}
WHEN_POSTED = {
    **dict.fromkeys(("account_login", "admin:login", "account_signup", "password_reset_confirm"), "passwords"),
    **dict.fromkeys(("account_password", "account_email", "account_delete"), "passwords"),
    # These keep their turn while they wait for a mail server, or for a worker.
    **dict.fromkeys(("account_reset", "turn_mail"), "errands"),
    **dict.fromkeys(("upload", "bots_play"), "records"),
}


def new_lanes() -> dict[str, FairQueue]:
    """A running request has a thread and a connection, so together they must leave some of PostgreSQL's pool free."""
    return {
        "pages": FairQueue(at_once=4, head_start=0.5, length=2000, an_address=600),
        # Two hashes at once would take two cores, so only a request that is stuck is passed.
        "passwords": FairQueue(at_once=2, head_start=5, length=400, an_address=150),
        "replays": FairQueue(at_once=3, head_start=0.25, length=600, an_address=200),
        "errands": FairQueue(at_once=1, head_start=0, length=300, an_address=100),
        "records": FairQueue(at_once=1, head_start=0, length=300, an_address=100),
        "downloads": FairQueue(at_once=2, head_start=1, length=300, an_address=100),
        # Programs ask again and again whether they have a match, and would crowd out the pairing that they wait for.
        "polls": FairQueue(at_once=2, head_start=1, length=2000, an_address=600),
        "metrics": FairQueue(at_once=1, head_start=1, length=300, an_address=20),
    }


def lane_of(scope: Any) -> str:
    path, reads = scope["path"].removeprefix(scope.get("root_path", "")), scope["method"].upper() in ("GET", "HEAD")
    if scope["path"] == "/metrics":
        return "metrics"
    if path.startswith("/api/"):
        return "polls" if reads else "pages"
    try:
        route = resolve(path).view_name
    except Resolver404:
        return "pages"
    return ALWAYS.get(route) or (not reads and WHEN_POSTED.get(route)) or "pages"
