"""Finding a tournament by its code, too slowly to find an unlisted one by guessing."""

import unicodedata
from typing import Literal

from django.core.cache import cache
from django.http import HttpRequest

from games.accounts import limits
from games.tournaments.models import Tournament

DIGITS = 6
LONGEST_TYPED = 60
HOUR = 3600
# A browser's own limit comes first, so that one pupil who hammers away does not use up the class's tries.
WRONG_A_BROWSER, WITHIN = 10, 300
WRONG_AN_ADDRESS = 300
# Past those two, the codes that an address has seen still work. This ends that for whoever is guessing at them.
WRONG_AT_MOST = 5_000


class NoTournament(Exception):
    """tournaments/code.html has a sentence for each cause."""

    def __init__(self, cause: Literal["malformed", "unknown", "too_many"]) -> None:
        self.cause = cause


def find(request: HttpRequest, typed: str, for_guests: bool = False) -> Tournament:
    """Raises NoTournament. Past a limit, a right code and a wrong one get the same answer."""
    code, address = _digits(typed), limits.address(request)
    with_code = Tournament.objects.filter(code=code, state__in=Tournament.UNFINISHED, taken_down=False)
    found = (with_code.filter(admits_guests=True) if for_guests else with_code).first()
    if found and found.listed and not for_guests:
        return found
    if not limits.allow("code-at-most", address, WRONG_AT_MOST, HOUR):
        raise NoTournament("too_many")
    if not (found and cache.get(_seen_key(address, found))):
        browser = (address, request.META.get("CSRF_COOKIE"))
        counts = [("code-browser", browser, WRONG_A_BROWSER, WITHIN), ("code", address, WRONG_AN_ADDRESS, HOUR)]
        if not all(limits.allow(*count) for count in counts):
            raise NoTournament("too_many")
        if not found:
            raise NoTournament("unknown")
        for action, who, *_ in counts:
            limits.give_back(action, who)
    limits.give_back("code-at-most", address)
    return found


def mark_seen(request: HttpRequest, tournament: Tournament) -> None:
    """Its page has been opened at this address, as by the teacher, so its code is no secret there."""
    cache.set(_seen_key(limits.address(request), tournament), True, 3 * HOUR)


def _seen_key(address: str, tournament: Tournament) -> str:
    return f"code-seen:{tournament.pk}:{address}"


def _digits(typed: str) -> str:
    """In any script, with anything but letters between them."""
    values = [unicodedata.numeric(one, -1) for one in typed[:LONGEST_TYPED] if one.isalnum()]
    if len(typed) > LONGEST_TYPED or len(values) != DIGITS or any(value not in range(10) for value in values):
        raise NoTournament("malformed")
    return "".join(str(int(value)) for value in values)
