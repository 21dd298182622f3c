"""Where each game keeps its cards and who may see them, written from the rules and not from its views.

A new game adds itself to the three tables here.
"""

from msgspec import Struct
from msgspec.structs import fields, replace

from games.engine.cards import SEATS

PLACES = {
    "speed": ("hands", "reserves", "sides", "centre"),
    "dash": ("hands", "strips", "target", "pile"),
}
# Not places, since their cards lie elsewhere too, but as secret as those.
NOTES = {"speed": (), "dash": ("drafts",)}


def _hidden_in_speed(board, viewer, event):
    hidden = [board.reserves, board.sides, [board.hands[seat] for seat in SEATS if seat != viewer]]
    if not board.started:
        hidden += [board.hands, board.centre]
    if event.type == "reshuffled":
        hidden.append(board.centre[0][1:])
    return hidden


def _hidden_in_dash(board, viewer, event):
    theirs = [(board.hands[seat], board.strips[seat][board.turn :]) for seat in SEATS if seat != viewer]
    return [theirs, board.pile, None if board.started else board.target]


HIDDEN = {"speed": _hidden_in_speed, "dash": _hidden_in_dash}


def cards_on(state):
    return _flat([getattr(state.board, place) for place in PLACES[state.game.name]])


def with_hidden_cards_changed(state, event, viewer, dice):
    """The state and the event that led to it, with every card this viewer may not see in another such card's place."""
    name = state.game.name
    hidden = sorted(set(_flat(HIDDEN[name](state.board, viewer, event))))
    dice.shuffle(hidden)
    swaps = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
    changed = {place: _renamed(getattr(state.board, place), swaps) for place in PLACES[name] + NOTES[name]}
    assert len(hidden) < 2 or replace(state.board, **changed) != state.board
    return replace(state, board=replace(state.board, **changed)), _renamed(event, swaps)


def _flat(value):
    if isinstance(value, tuple | list):
        return [card for item in value for card in _flat(item)]
    return [value] if value else []


def _renamed(value, swaps):
    if isinstance(value, Struct):
        return replace(value, **{field.name: _renamed(getattr(value, field.name), swaps) for field in fields(value)})
    if isinstance(value, tuple):
        return tuple(_renamed(item, swaps) for item in value)
    return swaps.get(value, value)
