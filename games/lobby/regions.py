"""The regions that show the lobby's lists. Pages that list the same thing share one rendering of it."""

from collections import Counter
from collections.abc import Collection
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.template.loader import render_to_string

from games.accounts.models import Block, Player
from games.boards.render import html
from games.configuration.models import SiteSettings
from games.engine.parts import part
from games.lobby import lists
from games.rules import GAMES

TOPIC_PREFIX = "lobby:"
OPEN_SHOWN = 12
RUNNING_SHOWN = 6
A_PAGE = 25


class Listing(NamedTuple):
    """What one page lists, which is also its topic."""

    which: str
    """`front`, or the whole list of `open`, `running` or `own` tables."""
    viewer_id: int = 0
    page: int = 1
    browser: str = ""
    """The viewer's name as a visitor, which a tab keeps if it was opened before they became a guest."""

    @property
    def topic(self) -> str:
        return f"{TOPIC_PREFIX}{self.which}:{self.viewer_id}:{self.page}:{self.browser}"

    @classmethod
    def from_topic(cls, topic: str) -> "Listing":
        # A page that an earlier release drew names no browser.
        which, viewer_id, page, *browser = topic.removeprefix(TOPIC_PREFIX).split(":")
        return cls(which, int(viewer_id), int(page), *browser)


class Snapshot:
    """The lists at one moment. However many listings are asked for, nothing is read or rendered twice."""

    def __init__(self, viewer_ids: Collection[int] = (), site: SiteSettings | None = None) -> None:
        """Only among `viewer_ids` does it look for staff, which spares it a walk through every player."""
        self._viewer_ids = viewer_ids
        self._site = site or SiteSettings.load()
        self._render = cache(_render_rows)

    def regions(self, listing: Listing) -> dict[str, str]:
        """Each region's contents, by its id."""
        which, viewer_id, number, _ = listing
        if which == "front":
            return self._front(listing)
        if which == "own":
            ids = lists.own_ids(Player(pk=viewer_id))
        elif not self._sees_lists(viewer_id):
            ids = []
        else:
            ids = self._open_ids(viewer_id) if which == "open" else self._running_ids
        page = Paginator(ids, A_PAGE).get_page(number)
        has_own_row = which == "own" or (which == "open" and viewer_id in map(self._hosts.get, page))
        return {
            "rows": self._render(which, tuple(page), viewer_id=viewer_id if has_own_row else 0),
            "pages": html(part("lobby/regions/pages.html", number=page.number, count=page.paginator.num_pages)),
        }

    def others_online(self, listing: Listing) -> int:
        if not self._sees_lists(listing.viewer_id):
            return 0
        return len(self._online) - len(self._online & {str(listing.viewer_id), listing.browser})

    def _front(self, listing: Listing) -> dict[str, str]:
        viewer_id, others = listing.viewer_id, self.others_online(listing)
        sees_lists = self._sees_lists(viewer_id)
        offered, running = (self._open_ids(viewer_id), self._running_ids) if sees_lists else ([], [])
        # The viewer's own tables have a list to themselves.
        ids = [match_id for match_id in offered if self._hosts[match_id] != viewer_id]
        # Nobody is sitting at a correspondence table, so it is no reason to hurry.
        attended = sum(match_id in self._live_hosts for match_id in ids)
        own_game = self._seekers.get(viewer_id)
        sought = tuple(game.title for name, game in GAMES.items() if self._seeking[name] > (name == own_game))
        return self._same_for_all | {
            "lobby-open": self._render("open", tuple(ids[:OPEN_SHOWN]), more=len(ids) > OPEN_SHOWN),
            "lobby-running": self._render("running", tuple(running[:RUNNING_SHOWN]), more=len(running) > RUNNING_SHOWN),
            "lobby-online": html(part("lobby/regions/online.html", others=others)) if sees_lists else "",
            "lobby-call": html(part("lobby/regions/call.html", company=others > 0, tables=attended, sought=sought)),
        }

    def _sees_lists(self, viewer_id: int) -> bool:
        """Asked at every drawing, since a page may be older than the setting, or than its viewer's loss of a role."""
        return self._site.public_lists or viewer_id in self._staff

    def _open_ids(self, viewer_id: int) -> list[str]:
        """Sifted here, so that no page is told who blocks its viewer."""
        return [match_id for match_id, host_id in self._hosts.items() if (viewer_id, host_id) not in self._estranged]

    @cached_property
    def _staff(self) -> set[int]:
        return set(Player.objects.filter(pk__in=self._viewer_ids, is_staff=True).values_list("pk", flat=True))

    @cached_property
    def _hosts(self) -> dict[str, int | None]:
        return self._live_hosts | lists.correspondence_tables(guests=self._site.allows_guests)

    @cached_property
    def _live_hosts(self) -> dict[str, int | None]:
        return lists.open_tables(guests=self._site.allows_guests)

    @cached_property
    def _running_ids(self) -> list[str]:
        return lists.running_ids()

    @cached_property
    def _online(self) -> set[str]:
        return lists.online()

    @cached_property
    def _seekers(self) -> dict[int, str]:
        return lists.seeking()

    @cached_property
    def _seeking(self) -> Counter[str]:
        return Counter(self._seekers.values())

    @cached_property
    def _estranged(self) -> set[tuple[int, int]]:
        return Block.pairs_with(self._hosts.values())

    @cached_property
    def _same_for_all(self) -> dict[str, str]:
        return {
            f"lobby-seeking-{name}": html(part("lobby/regions/seeking.html", count=self._seeking[name]))
            for name in GAMES
        }


def _render_rows(which: str, match_ids: tuple[str, ...], **context: Any) -> str:
    rows = (lists.rows_with_ratings if which == "open" else lists.rows)(match_ids)
    return render_to_string(f"lobby/regions/{which}.html", {"rows": rows, **context})
