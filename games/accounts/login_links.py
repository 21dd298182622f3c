"""Links that log somebody in once, with no password and no e-mail."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from games.accounts import codes, limits
from games.accounts.models import LoginLink, Player, lock_players

GUESS_WINDOW = 5 * 60
GUESSES_A_LINK = 10
GUESSES_AN_ADDRESS = 100
# For the browser that used a link, in case the answer never reached it.
SECOND_TRY_WITHIN = timedelta(minutes=10)
NEW_PASSWORD_WITHIN = timedelta(hours=1)
KEPT_AFTER_EXPIRY = timedelta(days=30)
# In the session of a browser that logged in by a link: when it did.
USED_AT = "login_link_used_at"


class TooManyGuesses(Exception):
    pass


def may_have_one(player: Player) -> bool:
    return player.is_person and player.is_active and not (player.is_staff or player.is_superuser)


def code_for(player: Player, key: str) -> str:
    """`key` is random and lives only in the administrator's form, so sending that again shows the same codes."""
    return codes.from_number(int(_keyed("code", f"{player.pk}:{key}"), 16))


def digest_of(code: str) -> str:
    return _keyed("digest", code)


def make(players: Sequence[Player], key: str, expires_at: datetime) -> None:
    """In a transaction that has locked the players. Their older links stop working."""
    _end(players, LoginLink.Ending.REPLACED)
    coded = ((player, code_for(player, key)) for player in players)
    LoginLink.objects.bulk_create(
        LoginLink(player=player, prefix=code[: codes.GROUP], digest=digest_of(code), expires_at=expires_at)
        for player, code in coded
    )


def valid() -> QuerySet[LoginLink]:
    return LoginLink.objects.filter(ending="", used_at=None, expires_at__gt=timezone.now())


def withdraw(players: Sequence[Player]) -> None:
    _end(players, LoginLink.Ending.WITHDRAWN)


def _end(players: Sequence[Player], ending: str) -> None:
    LoginLink.objects.filter(player__in=players, ending="").update(ending=ending)


def find(request: HttpRequest, typed: str) -> LoginLink | None:
    """Raises TooManyGuesses.

    What stops a guesser is the count for each link, from any number of addresses. So the count for an address need
    never refuse a right code, and one pupil's nonsense cannot shut out the class.
    """
    code = codes.read(typed)
    prefix = code[: codes.GROUP]
    if links := list(LoginLink.objects.filter(prefix=prefix).select_related("player")):
        if not limits.allow("guess-link", prefix, GUESSES_A_LINK, GUESS_WINDOW):
            raise TooManyGuesses
        for link in links:
            if constant_time_compare(link.digest, digest_of(code)):
                limits.give_back("guess-link", prefix)
                return link
    if not limits.allow("guess-link-address", limits.address(request), GUESSES_AN_ADDRESS, GUESS_WINDOW):
        raise TooManyGuesses
    return None


def state_for(request: HttpRequest, link: LoginLink) -> str:
    """The link's state, as it holds for this browser."""
    if not may_have_one(link.player):
        return LoginLink.Ending.WITHDRAWN
    just_used = link.used_at and not link.ending and timezone.now() - link.used_at < SECOND_TRY_WITHIN
    return "valid" if just_used and link.used_by == _browser(request) else link.state


@transaction.atomic
def spend(request: HttpRequest, link: LoginLink) -> bool:
    """Reads the link and its player afresh."""
    lock_players(link.player_id)
    if not LoginLink.objects.filter(pk=link.pk).exists():
        link.ending = LoginLink.Ending.WITHDRAWN
        return False
    link.refresh_from_db()
    if state_for(request, link) != "valid":
        return False
    LoginLink.objects.filter(pk=link.pk, used_at=None).update(used_at=timezone.now(), used_by=_browser(request))
    return True


def was_just_used(request: HttpRequest) -> bool:
    """Whoever came by a link may have forgotten their password, and may set one without it."""
    used_at: float = request.session.get(USED_AT, 0)
    return timezone.now().timestamp() - used_at < NEW_PASSWORD_WITHIN.total_seconds()


def clear_old() -> None:
    # Looking first keeps an idle site from taking SQLite's write lock.
    if (old := LoginLink.objects.filter(expires_at__lt=timezone.now() - KEPT_AFTER_EXPIRY)).exists():
        old.delete()


def _browser(request: HttpRequest) -> str:
    """Logging in replaces this cookie, so only a browser that never got the answer still has it."""
    return _keyed("browser", request.META.get("CSRF_COOKIE") or codes.new())


def _keyed(purpose: str, text: str) -> str:
    """Keyed, since codes are short enough to try them all against a plain hash."""
    return salted_hmac(f"login link {purpose}", text, algorithm="sha256").hexdigest()
