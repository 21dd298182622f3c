"""Which names can be had. Every refusal says why."""

import re

from django.core.exceptions import ValidationError

from games.accounts import held_names
from games.accounts.models import Player
from games.accounts.orthography import PUNCTUATION, is_well_spelled
from games.accounts.spelling import folded, shape, shapes, tidy
from games.engine.game import LEVELS

SHORTEST, LONGEST = 2, 20

_BOTS = {shape(level + suffix) for level in LEVELS for suffix in ("", "bot", "_bot")}
_STAFF_WORDS = {shape(word) for word in ("mod", "mods", "staff", "root", "system", "support", "official", "admin")}
_STAFF_STEMS = [shape(stem) for stem in ("moderator", "administrator", "cardgames", "siteadmin", "sysadmin")]
_PLACEHOLDERS = {shape(word) for word in ("guest", "player", "deleted", "deleted_player", "anonymous", "bot", "you")}
_BETWEEN_WORDS = rf"[\d_{PUNCTUATION}-]+"


def check(name: str, owner: Player | None = None, *, staff: bool = False) -> str:
    """The name as it will be stored. Raises ValidationError. `owner` may keep their own name."""
    name = tidy(name)
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(f"A name has {SHORTEST} to {LONGEST} characters.", "length")
    if not is_well_spelled(name):
        raise ValidationError("A name is made of letters and digits, with _ or - between them.", "characters")
    _check_reserved(name, staff)
    others = Player.objects.exclude(pk=owner.pk) if owner else Player.objects.all()
    if others.filter(folded_name=folded(name)).exists():
        raise ValidationError("That name is taken. Capitals make no difference.", "taken")
    if twin := others.filter(name_shape__in=shapes(name)).first():
        raise ValidationError("That looks too much like %(twin)s, which is taken.", "lookalike", {"twin": twin.name})
    # Last, so that an account which is deleted meanwhile is found one way or the other.
    if held := held_names.find(name):
        if held.until is None:
            raise ValidationError("A moderator has taken that name out of use.", "barred")
        raise ValidationError("A deleted account had that name, or one very like it. It is not free yet.", "held")
    return name


def _check_reserved(name: str, staff: bool) -> None:
    whole = {*shapes(name), *shapes(re.sub(f"{_BETWEEN_WORDS}$", "", name))}
    words = {shape(word) for word in re.split(f"{_BETWEEN_WORDS}|(?<=[a-z])(?=[A-Z])", name)}
    if whole & _BOTS:
        raise ValidationError("That name is kept for the built-in bots.", "bot")
    if not staff and ((whole | words) & _STAFF_WORDS or any(stem in one for one in whole for stem in _STAFF_STEMS)):
        raise ValidationError("That name could be mistaken for the site's staff.", "staff")
    if whole & _PLACEHOLDERS:
        raise ValidationError("The site uses that name for people who have none.", "placeholder")
