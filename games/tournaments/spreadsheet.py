"""The standings as CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

from games.tournaments.standings import Placing

COLUMNS = ("place", "name", "points", "wins", "played")

# What begins with a letter and is still converted, in English and the commonest other Latin-script settings.
_MONTHS = (
    "jan|ene|gen|feb|fev|mar|mrz|mrt|apr|abr|avr|may|mai|mag|mei|jun|jul|jui|giu|lug|aug|ago|aou|sep|set|oct|okt|ott|out"
    "|nov|dec|dez|dic"
)
_CONVERTED = re.compile(
    rf"({_MONTHS})[a-z]{{0,6}}[\W_]*\d[\d\W]*|true|false|wahr|falsch|vrai|faux|verdadero|vero|falso|inf(inity)?|nan"
)


def as_text(name: str) -> str:
    """An apostrophe in front keeps a spreadsheet from taking it for a formula, a number, a date or a truth value."""
    plain = "".join(one for one in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(one))
    return name if name[:1].isalpha() and not _CONVERTED.fullmatch(plain) else f"'{name}"


def of(standings: Iterable[Placing]) -> bytes:
    """With a byte order mark, without which Excel does not read UTF-8."""
    text = io.StringIO()
    rows = ((place, as_text(entrant.player.name), *entrant.score) for place, entrant in standings)
    csv.writer(text).writerows([COLUMNS, *rows])
    return text.getvalue().encode("utf-8-sig")
