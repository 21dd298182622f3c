"""What any name must be like. `Player.objects.check_name` also asks whether it is free. Every refusal says why."""

import re

from django.core.exceptions import ValidationError

from games.accounts.guest_names import ANIMALS
from games.accounts.orthography import PUNCTUATION, is_well_spelled
from games.accounts.spelling import shape, shapes
from games.engine.game import LEVELS

SHORTEST, LONGEST = 2, 20

# These match shapes, in which 1 is l and 0 is o.
_GAP = r"[\W_]*"
_LEVEL = "|".join([*map(shape, LEVELS), f"level{_GAP}o*(l|[2-9]|lo)"])
_BOT = re.compile(f"({_LEVEL}){_GAP}(bot)?|level{_GAP}[lo2-9]+{_GAP}bot")
_GUEST = re.compile(f"guest{_GAP}({'|'.join(map(shape, ANIMALS))}){_GAP}[lo2-9]*")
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
    words = [shape(word) for word in re.split(f"{_BETWEEN_WORDS}|(?<=[a-z])(?=[A-Z])", name)]
    if any(map(_BOT.fullmatch, whole)):
        raise ValidationError("That name is kept for the built-in bots.", "bot")
    if not staff and ({*whole, *words} & _STAFF_WORDS or any(stem in one for one in whole for stem in _STAFF_STEMS)):
        raise ValidationError("That name could be mistaken for the site's staff.", "staff")
    if whole & _PLACEHOLDERS:
        raise ValidationError("The site uses that name for people who have none.", "placeholder")
    # Nobody knows the list of animals, so any word after "Guest" would pass for one.
    if words[0] == "guest" or any(map(_GUEST.fullmatch, whole)):
        raise ValidationError("That name could be mistaken for a guest's.", "guest")
