"""Which names can be had. Every refusal says why."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.db.models import Q

from games.accounts.models import Player
from games.accounts.spelling import folded, shape, tidy
from games.engine.game import LEVELS

SHORTEST, LONGEST = 2, 20

_BOTS = {shape(level + suffix) for level in LEVELS for suffix in ("", "bot", "_bot")}
_STAFF_WORDS = {shape(word) for word in ("mod", "mods", "staff", "root", "system", "support", "official", "admin")}
_STAFF_STEMS = [shape(stem) for stem in ("moderator", "administrator", "cardgames", "siteadmin", "sysadmin")]
_PLACEHOLDERS = {shape(word) for word in ("guest", "player", "deleted", "deleted_player", "anonymous", "bot", "you")}
_INVISIBLE = re.compile("FILLER|VARIATION|JOINER|INHERENT")


def check(name: str, owner: Player | None = None, *, staff: bool = False) -> str:
    """The name as it will be stored. Raises ValidationError. `owner` may keep their own name."""
    name = tidy(name)
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(f"A name has {SHORTEST} to {LONGEST} characters.", "length")
    if not _is_plain(name):
        raise ValidationError("A name is made of letters and digits, with _ or - between them.", "characters")
    _check_reserved(name, staff)
    others = Player.objects.exclude(pk=owner.pk) if owner else Player.objects.all()
    if twin := others.filter(Q(folded_name=folded(name)) | Q(name_shape=shape(name))).first():
        if twin.folded_name == folded(name):
            raise ValidationError("That name is taken. Capitals make no difference.", "taken")
        raise ValidationError("That looks too much like %(twin)s, which is taken.", "lookalike", {"twin": twin.name})
    if Player.objects.filter(barred_shape=shape(name)).exists():
        raise ValidationError("A moderator has taken that name out of use.", "barred")
    return name


def _is_plain(name: str) -> bool:
    kinds = "".join("_" if letter in "_-" else unicodedata.category(letter) for letter in name)
    # Many scripts need a mark or two on a letter. None needs a tower of them.
    spelled = re.fullmatch(r"(?!_)((L.|Nd)(M[nc]){0,2}|_)+", kinds)
    return bool(spelled) and not any(_INVISIBLE.search(unicodedata.name(letter, "")) for letter in name)


def _check_reserved(name: str, staff: bool) -> None:
    whole = {shape(name), shape(re.sub(r"[\d_-]+$", "", name))}
    words = {shape(word) for word in re.split(r"[\d_-]+|(?<=[a-z])(?=[A-Z])", name)}
    if whole & _BOTS:
        raise ValidationError("That name is kept for the built-in bots.", "bot")
    if not staff and ((whole | words) & _STAFF_WORDS or any(stem in shape(name) for stem in _STAFF_STEMS)):
        raise ValidationError("That name could be mistaken for the site's staff.", "staff")
    if whole & _PLACEHOLDERS:
        raise ValidationError("The site uses that name for people who have none.", "placeholder")
