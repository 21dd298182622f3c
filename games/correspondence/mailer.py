"""Sends the mail that it is somebody's move, and the warning. `Visit.mail_at` is the queue: only what is due is read.

A mail is marked as sent just before it is handed over. So a crash at that moment loses it, and nothing doubles it.
"""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPResponseException
from typing import NamedTuple

from channels.db import database_sync_to_async
from django.conf import settings
from django.core import mail
from django.utils import timezone

from games.accounts import envelopes
from games.correspondence import consent, letters
from games.correspondence.models import Consent, Visit
from games.engine.events import PlayerEvent, Ready
from games.engine.scene import scene
from games.engine.state import fold
from games.live.regions import room
from games.matches import log
from games.push import presence

logger = logging.getLogger(__name__)

EVERY = 10.0
BATCH = 200
WARN_BEFORE = timedelta(hours=6)
# A table in view says so every four minutes. One that is open in a forgotten tab must not cost its player the warning.
IN_VIEW_FOR = timedelta(minutes=10)
LOOK_AGAIN_AFTER = timedelta(minutes=2)
FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(minutes=30)


class Letter(NamedTuple):
    message: mail.EmailMessage
    mark: str
    """The field of `Visit` that records it."""
    move: int


class TryLater(Exception):
    """The mail has certainly not gone."""


async def send_due() -> None:
    """Every process runs this. Each step is in a thread of its own, and not the one that every socket's reads share."""
    if settings.EMAIL_URL:
        for seat_id in await database_sync_to_async(due, thread_sensitive=False)():
            # A mail server in trouble gets one try a round, however many mails wait.
            if not await database_sync_to_async(attend, thread_sensitive=False)(seat_id):
                return


def due() -> list[int]:
    waiting = Visit.objects.filter(mail_at__lte=timezone.now()).order_by("mail_at")
    return list(waiting.values_list("pk", flat=True)[:BATCH])


def attend(seat_id: int) -> bool:
    """False if the mail server is in trouble. Claiming sets the time of the next try, so a failure needs no undoing."""
    now, row = timezone.now(), Visit.objects.filter(pk=seat_id)
    visit = row.filter(mail_at__lte=now).select_related("player", "seat__match").first()
    if visit is None:
        return True
    wait = min(FIRST_WAIT * 2 ** min(visit.mail_failures, 10), LONGEST_WAIT)
    if not row.filter(mail_at=visit.mail_at).update(mail_at=now + wait, mail_failures=visit.mail_failures + 1):
        return True
    letter, next_look = _plan(visit, now)
    try:
        if letter:
            _send(visit, letter)
    except TryLater as error:
        logger.error("Could not mail player %d, and will try again in %s: %r", visit.player_id, wait, error.__cause__)
        return False
    # Unless another move has set a time of its own meanwhile.
    row.filter(mail_at=now + wait).update(mail_at=next_look, mail_failures=0)
    return True


def _plan(visit: Visit, now: datetime) -> tuple[Letter | None, datetime | None]:
    """What to send now, and when to look again."""
    due_at, player = visit.seat.due_at, visit.player
    if due_at is None or due_at <= now or not (given := consent.given_by(player)):
        return None, None
    if player.is_suspended:
        # It may be lifted early.
        return None, now + LONGEST_WAIT
    warn_at = due_at - WARN_BEFORE
    if now < warn_at and visit.seen_at and visit.awaited_at and visit.seen_at >= visit.awaited_at:
        return None, warn_at  # They have seen for themselves that it is their move.
    in_view = visit.seen_at is not None and now - visit.seen_at < IN_VIEW_FOR
    if in_view and presence.members(room(visit.seat.match_id))[str(visit.seat.number)]:
        return None, now + LOOK_AGAIN_AFTER
    if now < warn_at:
        return _write("move", "mailed_move", visit, given, due_at - now), warn_at
    return _write("warning", "warned_move", visit, given, due_at - now), None


def _write(kind: str, mark: str, visit: Visit, given: Consent, left: timedelta) -> Letter | None:
    seat, match = visit.seat, visit.seat.match
    entries = log.read(match.id, match.rulebook)
    # By the log, since an outage gives the same move a new `due_at`.
    move = 1 + sum(isinstance(event, Ready | PlayerEvent) and event.seat == seat.number for _, _, event in entries)
    if getattr(visit, mark) >= move:
        return None
    seen, minutes = scene(fold(match.blank_state(), entries), seat.number), left.total_seconds() / 60
    context = {
        "opponent": match.seats.exclude(pk=seat.pk).get().name,
        "game": match.game_title,
        "phase": seen.phase,
        "last_warning": seen.last_warning[seat.number],
        "due_at": seat.due_at,
        "hours": round(minutes / 60) if minutes >= 90 else 0,
        "minutes": max(int(minutes), 1),
        "link": given.link(match.get_absolute_url()),
    }
    return Letter(letters.write(kind, given, context), mark, move)


def _send(visit: Visit, letter: Letter) -> None:
    """Raises TryLater."""
    row, backend = Visit.objects.filter(pk=visit.pk), mail.get_connection()
    try:
        try:
            backend.open()
            # A server that hangs up or stalls shows it here, while a second try is safe. Refusals are judged below.
            with suppress(SMTPResponseException, ValueError):
                envelopes.try_out(backend, visit.player.email)
        except OSError as error:
            raise TryLater from error
        # Connecting may have taken long enough for the move to be made.
        if not row.filter(seat__due_at=visit.seat.due_at).exists():
            return
        if not row.filter(**{f"{letter.mark}__lt": letter.move}).update(**{letter.mark: letter.move}):
            return
        try:
            backend.send_messages([letter.message])
        except (OSError, ValueError) as error:
            if _may_try_again(error):
                row.filter(**{letter.mark: letter.move}).update(**{letter.mark: getattr(visit, letter.mark)})
                raise TryLater from error
            logger.error("A mail to player %d failed, and is not sent again: %r", visit.player_id, error)
    finally:
        with suppress(OSError):
            backend.close()


def _may_try_again(error: Exception) -> bool:
    """Only after a refusal in so many words: when a connection breaks, the mail may have gone all the same."""
    if isinstance(error, SMTPRecipientsRefused):
        return all(code < 500 for code, _ in error.recipients.values())
    if isinstance(error, SMTPDataError):
        return error.smtp_code < 500
    # A refused sender is the operator's to mend.
    return isinstance(error, SMTPResponseException)
