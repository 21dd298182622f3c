"""Events and moves, to and from their JSON form."""

import operator
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, reduce
from typing import Any

import msgspec

from games.engine.cards import T
from games.engine.events import COMMON_EVENTS, Entry, Event, Unknown, is_optional
from games.engine.game import AnyGame
from games.engine.moves import COMMON_MOVES, Move

# Bounds a message's nesting before it is parsed. No move needs more than two.
MAX_BRACKETS = 32
_ANY_OBJECT = msgspec.json.Decoder(dict[str, Any])

# Marks an event that has the name and shape of one of ours, but came from elsewhere and cannot mean the same.
FOREIGN = "foreign"


def event_to_dict(event: Event) -> dict[str, Any]:
    if isinstance(event, Unknown):
        return {"type": event.name, **event.fields}
    fields: dict[str, Any] = msgspec.to_builtins(event)
    return fields


def entry_to_dict(entry: Entry) -> dict[str, Any]:
    return {"seq": entry.seq, "at": entry.at, **event_to_dict(entry.event)}


def event_from_dict(game: AnyGame, fields: Mapping[str, Any]) -> Event:
    """Raises msgspec.ValidationError if an event that the match depends on has the wrong shape."""
    kind = _event_types(game).get(fields["type"])
    if kind and not is_optional(kind):
        return msgspec.convert(fields, kind)
    if kind and FOREIGN not in fields:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(fields, kind)
    return Unknown(fields["type"], {k: v for k, v in fields.items() if k not in ("seq", "at", "type")})


def as_unknown(event: Event) -> Unknown:
    """An optional event as an Unknown, and one that is still Unknown when it has been stored and read back."""
    if isinstance(event, Unknown):
        return event
    fields = msgspec.json.decode(msgspec.json.encode(event))
    return Unknown(fields.pop("type"), {**fields, FOREIGN: True})


def entry_from_dict(game: AnyGame, fields: Mapping[str, Any]) -> Entry:
    return Entry(fields["seq"], fields["at"], event_from_dict(game, fields))


def move_from_json(game: AnyGame, text: str | bytes) -> Move | None:
    """None if the text is no move of this game."""
    with suppress(msgspec.DecodeError):
        return _decode(_move_decoder(game), text)
    return None


def fault_in_move(game: AnyGame, text: str | bytes) -> str | None:
    """Why the text is no move of this game, for whoever wrote the program that sent it."""
    try:
        _decode(_move_decoder(game), text)
    except msgspec.DecodeError as error:
        return in_words(error)
    return None


def id_from_json(text: str | bytes) -> Any:
    """The `id` of a message that may be malformed in every other way."""
    with suppress(msgspec.DecodeError):
        return _decode(_ANY_OBJECT, text).get("id")
    return None


def in_words(error: msgspec.DecodeError) -> str:
    """msgspec's complaint, without its regular expressions."""
    text = str(error)
    for sign, words in (("SHDC", "a card such as TH"), ("{64}", "64 hex digits"), ("{0,32}", "0 to 32 of 0-9 and a-f")):
        if sign in text:
            text = re.sub(r"`str` matching regex '.*'", words, text)
    text = text.replace(" - at `$.", " at `").replace("Object missing required", "missing")
    return text if text.startswith("JSON") else text[:1].lower() + text[1:]


def _decode(decoder: msgspec.json.Decoder[T], text: str | bytes) -> T:
    data = text.encode(errors="replace") if isinstance(text, str) else text
    if data.count(b"[") + data.count(b"{") > MAX_BRACKETS:
        raise msgspec.DecodeError(f"More than {MAX_BRACKETS} opening brackets")
    try:
        return decoder.decode(data)
    except UnicodeError:
        raise msgspec.DecodeError("Not UTF-8") from None


@cache
def _event_types(game: AnyGame) -> dict[object, type[Event]]:
    return {kind.__struct_config__.tag: kind for kind in COMMON_EVENTS + game.rules.events}


@cache
def _move_decoder(game: AnyGame) -> msgspec.json.Decoder[Move]:
    return msgspec.json.Decoder(reduce(operator.or_, COMMON_MOVES + game.rules.moves))
