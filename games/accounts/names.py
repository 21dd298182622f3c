"""What any name must be like. `Player.objects.check_name` also asks whether it is free. Every refusal says why."""

import re

from django.core.exceptions import ValidationError

from games.accounts.orthography import PUNCTUATION, is_well_spelled
from games.accounts.spelling import shape, shapes
from games.engine.game import LEVELS

SHORTEST, LONGEST = 2, 20

_BOTS = {shape(level + suffix) for level in LEVELS for suffix in ("", "bot", "_bot")}
# The shapes of `level 1` to `level 10`, whatever stands for the space. In a shape, 1 is l and 0 is o.
_NUMBERED_BOT = re.compile(r"level[\W_]*o*(l|[2-9]|lo)[\W_]*(bot)?")
_STAFF_WORDS = {shape(word) for word in ("mod", "mods", "staff", "root", "system", "support", "official", "admin")}
_STAFF_STEMS = [shape(stem) for stem in ("moderator", "administrator", "cardgames", "siteadmin", "sysadmin")]
_PLACEHOLDERS = {shape(word) for word in ("guest", "player", "deleted", "deleted_player", "anonymous", "bot", "you")}
_BETWEEN_WORDS = rf"[\d_{PUNCTUATION}-]+"


def validate(name: str, staff: bool) -> None:
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(f"A name has {SHORTEST} to {LONGEST} characters.", "length")
    if not is_well_spelled(name):
        raise ValidationError("A name is made of letters and digits, with _ or - between them.", "characters")
    whole = {*shapes(name), *shapes(re.sub(f"{_BETWEEN_WORDS}$", "", name))}
    words = {shape(word) for word in re.split(f"{_BETWEEN_WORDS}|(?<=[a-z])(?=[A-Z])", name)}
    if whole & _BOTS or any(map(_NUMBERED_BOT.fullmatch, whole)):
        raise ValidationError("That name is kept for the built-in bots.", "bot")
    if not staff and ((whole | words) & _STAFF_WORDS or any(stem in one for one in whole for stem in _STAFF_STEMS)):
        raise ValidationError("That name could be mistaken for the site's staff.", "staff")
    if whole & _PLACEHOLDERS:
        raise ValidationError("The site uses that name for people who have none.", "placeholder")
