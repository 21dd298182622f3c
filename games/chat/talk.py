"""Who may say and hear what. A line is rendered once and pushed, so spectators fetch nothing for it."""

from datetime import timedelta
from typing import Literal, TypeAlias

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.template.loader import render_to_string
from django.utils import timezone

from games.accounts import limits
from games.accounts.models import Block, Player, lock_players
from games.chat import topics
from games.chat.forms import PHRASES
from games.chat.models import BlockPeriod, Line
from games.configuration.models import SiteSettings
from games.matches.models import Match
from games.push import pages

LINES_SHOWN = 100
OPEN_AFTER_THE_END = timedelta(hours=1)
# So many lines in so many seconds.
RATES = ((5, 10), (40, 300))

Cause: TypeAlias = Literal["off", "phrases", "guests_off", "suspended", "muted", "guest", "early", "closed", "too_fast"]


class CannotSay(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause


@transaction.atomic
def say(match: Match, author: Player, text: str, key: str = "") -> Line:
    """Raises CannotSay. The text must be clean."""
    # Read afresh and locked: a sanction, a seat being taken or the match's end comes wholly before or after this.
    lock_players(author.pk)
    author = Player.objects.get(pk=author.pk)
    match = Match.objects.select_for_update(no_key=True).get(pk=match.pk)
    if key and (said := match.chat_lines.filter(author=author, key=key).first()):
        return said
    players = players_of(match)
    by_spectator = author.pk not in players
    if cause := _objection(match, author, text, by_spectator):
        raise CannotSay(cause)
    line = Line.objects.create(match=match, author=author, text=text, by_spectator=by_spectator, key=key)
    topic, not_for = topics.everybody(match.id), {author.pk, *Block.estranged_from(author.pk)}
    if by_spectator and match.status != Match.Status.ENDED:
        # A player may still have a tab open from before they sat down.
        topic, not_for = topics.spectators(match.id), not_for | players
    pages.swap(topic, _frame(line, mine=False), not_for=not_for)
    pages.swap(topics.one_player(match.id, author.pk), _frame(line, mine=True))
    return line


def hide(line: Line) -> bool:
    """Take a line off every page at once. It stays stored. False if it was hidden already."""
    line.hidden = True
    if not Line.objects.filter(pk=line.pk, hidden=False).update(hidden=True):
        return False
    pages.swap(topics.everybody(line.match_id), f'<div hx-swap-oob="delete:#chat-line-{line.pk}"></div>')
    return True


def lines_for(match: Match, viewer_id: int | None, site: SiteSettings | None = None) -> list[Line]:
    """The latest lines that this viewer may read, oldest first. What could not be said today is left out."""
    chat = (site or SiteSettings.load()).chat
    # Most tables have none, and the sifting costs more to build than that does to find out.
    if chat == SiteSettings.Chat.OFF or not match.chat_lines.exists():
        return []
    lines = match.chat_lines.filter(hidden=False).select_related("author")
    if chat == SiteSettings.Chat.PHRASES:
        lines = lines.filter(text__in=PHRASES)
    if viewer_id is not None:
        during_a_block = BlockPeriod.objects.filter(
            Q(blocker=viewer_id, blocked=OuterRef("author")) | Q(blocker=OuterRef("author"), blocked=viewer_id),
            began__lte=OuterRef("created_at"),
            ended__gte=OuterRef("created_at"),
        )
        lines = lines.exclude(author__in=Block.estranged_from(viewer_id)).exclude(Exists(during_a_block))
    if viewer_id is not None and match.status != Match.Status.ENDED and viewer_id in players_of(match):
        lines = lines.filter(by_spectator=False)
    return list(lines.order_by("-id")[:LINES_SHOWN])[::-1]


def site_allows(text: str, site: SiteSettings) -> bool:
    return site.chat == SiteSettings.Chat.FREE or (site.chat == SiteSettings.Chat.PHRASES and text in PHRASES)


def players_of(match: Match) -> set[int]:
    return {seat.player_id for seat in match.seats.all() if seat.player_id}


def is_shut_out(match: Match, player: Player, site: SiteSettings) -> bool:
    """With guests off, one who is left may speak only at their own table, or in a tournament that they are in."""
    if not player.is_guest or site.allows_guests:
        return False
    taking_part = player.entries.filter(tournament=match.tournament, status__in=("active", "paused"))
    return player.pk not in players_of(match) and not taking_part.exists()


def is_closed(match: Match) -> bool:
    return match.ended_at is not None and match.ended_at + OPEN_AFTER_THE_END < timezone.now()


def let_the_players_read_the_spectators(match: Match) -> None:
    players = players_of(match)
    # A table with a built-in bot shows no chat.
    if match.has_chat and len(players) == 2 and match.chat_lines.filter(by_spectator=True).exists():
        for player_id in players:
            pages.nudge(topics.one_player(match.id, player_id), "chat")


def _objection(match: Match, author: Player, text: str, by_spectator: bool) -> Cause | None:
    site = SiteSettings.load()
    if site.chat == SiteSettings.Chat.OFF:
        return "off"
    if is_shut_out(match, author, site):
        return "guests_off"
    if author.is_suspended or not author.is_active:
        return "suspended"
    if author.is_muted:
        return "muted"
    if not site_allows(text, site):
        return "phrases"
    if not author.is_person and text not in PHRASES:
        return "guest"
    if by_spectator and match.status == Match.Status.OPEN:
        # Any of those who would read it may yet take the seat.
        return "early"
    if is_closed(match) or not match.has_chat:
        return "closed"
    if not all(limits.allow(f"chat-{seconds}", author.pk, times, seconds) for times, seconds in RATES):
        return "too_fast"
    return None


def _frame(line: Line, *, mine: bool) -> str:
    html = render_to_string("chat/_line.html", {"line": line, "mine": mine})
    return f'<div hx-swap-oob="beforeend:#chat-lines">{html}</div>'
