"""The parts of the lobby that are the same for everybody, so that a change is rendered once for all who look."""

from collections.abc import Collection
from hashlib import sha256

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from games.lobby import lists
from games.rules import GAMES

TOPIC = "lobby"
# Pages say here what they were given on connecting, in case it is not what was last sent to all.
SHOWN = "lobby-shown"
# Pages that are nudged when any row comes or goes, also beyond those that the regions show.
WHOLE_LISTS = "lobby-lists"
WHOLE_LIST_SHOWN = "lobby-list-shown"
OPEN_SHOWN = 12
RUNNING_SHOWN = 6


def render(estranged: Collection[int] = ()) -> dict[str, SafeString]:
    """Each region's contents, by its id."""
    open_ids, running_ids, seeking = lists.open_ids(estranged), lists.running_ids(), lists.seeking()
    contexts: dict[str, dict[str, object]] = {
        "online": {"count": lists.online()},
        "open": {"rows": lists.rows_with_ratings(open_ids[:OPEN_SHOWN]), "more": len(open_ids) > OPEN_SHOWN},
        "running": {"rows": lists.rows(running_ids[:RUNNING_SHOWN]), "more": len(running_ids) > RUNNING_SHOWN},
    }
    regions = {f"lobby-{name}": render_to_string(f"lobby/regions/{name}.html", contexts[name]) for name in contexts}
    for name in GAMES:
        regions[f"lobby-seeking-{name}"] = render_to_string("lobby/regions/seeking.html", {"count": seeking.get(name)})
    return regions


def swaps(regions: dict[str, SafeString]) -> str:
    return "".join(f'<div id="{name}" hx-swap-oob="innerHTML">{html}</div>' for name, html in regions.items())


def digest(html: str) -> str:
    return sha256(html.encode()).hexdigest()[:16]
