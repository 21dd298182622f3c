"""What happened at a table since a player last looked, in the sentences that the live table would have said."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Literal, NamedTuple, TypeAlias

from django.db import transaction
from django.utils import timezone
from django.utils.safestring import SafeString

from games.accounts.models import Player, lock_players
from games.boards.render import cues
from games.chat import talk
from games.correspondence.models import Visit
from games.engine.events import Ended, Entry, PlayerEvent, TookOver
from games.engine.scene import scene
from games.engine.state import steps
from games.matches import log
from games.matches.models import Match, Seat
from games.push import pages
from games.push.consumers import player_topic

TOLD_AGAIN_FOR = timedelta(minutes=10)

Waiting: TypeAlias = Literal["open", "mine", "theirs", "reveal", "ended"]


class Line(NamedTuple):
    seq: int
    html: SafeString


class News(NamedTuple):
    story: list[Line]
    waiting: Waiting
    """Whose move it is, if anybody's."""
    chat_waits: bool = False

    @property
    def until(self) -> int:
        return self.story[-1].seq if self.story else 0


def preview(match: Match, number: int) -> News:
    """For drawing the page. It counts as no visit, since a tab may be opened and never looked at."""
    seats = list(match.seats.all())
    seat = next(seat for seat in seats if seat.number == number)
    visit = Visit.objects.filter(seat=seat).first() or Visit()
    entries = log.read(match.id, match.rulebook)
    story = _story(visit, _lines(match, number, entries))
    return News(story, _waiting(seat, seats, entries), bool(story) and _chat_waits(match, seat, entries))


def look(match: Match, seat: Seat, *, watched: bool) -> News:
    """The table is in view. If `watched`, it has been since the last look, and there is nothing to tell."""
    # The seats first, so that with two of them the log is never empty.
    seats, entries = list(match.seats.all()), log.read(match.id, match.rulebook)
    waiting = _waiting(seat, seats, entries)
    if len(seats) < 2:
        return News([], waiting)
    lines, now = [] if watched else _lines(match, seat.number, entries), timezone.now()
    with transaction.atomic():
        # Two tabs take turns, and an account that is being deleted gets no new row.
        lock_players(seat.player_id)
        if not (player := Player.objects.filter(seats=seat, is_active=True).first()):
            return News([], waiting)
        visit, _ = Visit.objects.get_or_create(seat=seat, defaults={"player": player})
        story = _story(visit, lines)
        changes = {"seen": max(visit.seen, entries[-1].seq), "seen_at": now}
        if story and story[-1].seq > visit.seen:
            changes |= {"told_after": story[0].seq - 1, "told_until": story[-1].seq, "told_at": now}
        if waiting == "ended" and not visit.closed:
            changes["closed"] = True
            pages.nudge(player_topic(visit.player_id), "tables")
        Visit.objects.filter(pk=visit.pk).update(**changes)
    return News(story, waiting, bool(story) and _chat_waits(match, seat, entries))


def _lines(match: Match, number: int, entries: Sequence[Entry]) -> list[Line]:
    """Since the player's own last move, as they were there for that. Each is told as the table stood just after it."""
    start = max((seq for seq, _, event in entries if isinstance(event, TookOver) or _is_own(event, number)), default=0)
    return [
        Line(seq, html)
        for (seq, _, event), state in steps(match.blank_state(), entries)
        if seq > start and (event.moves_cards or isinstance(event, Ended))
        for html in cues(scene(state, number), [event], ("", ""))
    ]


def _is_own(event: object, number: int) -> bool:
    return isinstance(event, PlayerEvent) and event.seat == number and not event.auto


def _story(visit: Visit, lines: list[Line]) -> list[Line]:
    new = [line for line in lines if line.seq > visit.seen]
    is_fresh = visit.told_at is not None and timezone.now() - visit.told_at < TOLD_AGAIN_FOR
    told = [line for line in lines if is_fresh and visit.told_after < line.seq <= visit.told_until]
    # Joined over what was watched in between, the two would make a story with a hole in it.
    watched_since = any(visit.told_until < line.seq <= visit.seen for line in lines)
    return new if new and watched_since else told + new


def _chat_waits(match: Match, seat: Seat, entries: Sequence[Entry]) -> bool:
    """The opponent had the last word, and since this player's last move. On a phone the chat is out of sight."""
    moved_at = max((at for _, at, event in entries if _is_own(event, seat.number)), default=0)
    said = [line for line in talk.lines_for(match, seat.player_id) if not line.by_spectator]
    since = match.created_at + timedelta(milliseconds=moved_at)
    return bool(said) and said[-1].author_id != seat.player_id and said[-1].created_at > since


def _waiting(own: Seat, seats: list[Seat], entries: Sequence[Entry]) -> Waiting:
    awaited = {seat.number for seat in seats if seat.due_at}
    if entries and isinstance(entries[-1].event, Ended):
        return "ended"
    if len(seats) < 2:
        return "open"
    return "mine" if own.number in awaited else "theirs" if awaited else "reveal"
