"""The regions of the board, and the cues that go with each event.

Both run for every viewer on every move, so the parts that come up again and again are made once.
"""

from functools import cache

from games.engine.cards import RANKS, SEATS, Card, Cards, Pair, Viewer, deck
from games.engine.events import Ended, Event, Started
from games.engine.game import Phase
from games.engine.parts import Part, Regions, part
from games.rules.speed import events as ev
from games.rules.speed.deal import HAND
from games.rules.speed.fit import fits
from games.rules.speed.moves import Play
from games.rules.speed.state import COUNTDOWN, MISPLAY_LOCK
from games.rules.speed.view import View

_SLOTS = [[f"hand-{seat}-{slot}" for slot in range(HAND)] for seat in SEATS]
_PILES = ("pile-0", "pile-1")
_RESERVES = ("reserve-0", "reserve-1")
_SIDES = ("side-0", "side-1")

_PLACE, _STACK, _CALL, _CUE = (f"rules/speed/{name}.html" for name in ("place", "stack", "call", "cue"))
_GAP = part(_PLACE)
_BACK = part(_PLACE, back=True)
_FACES: dict[Card | None, Part] = {None: _GAP} | {card: part(_PLACE, card=card) for card in deck(True)}
_NO_CALL = part(_CALL)


@cache
def _own_faces(doubles: bool, batches: bool) -> dict[Card | None, Part]:
    """With each card's neighbours the page can tell a run from a change of mind, and which top was aimed at."""
    faces = _FACES.copy()
    for card in deck(True):
        neighbours = "".join([rank for rank in RANKS if fits(f"{rank}S", card, doubles)]) + "X"
        faces[card] = part(_PLACE, card=card, neighbours=neighbours, runs=batches)
    return faces


@cache
def _stack(size: int) -> Part:
    return part(_STACK, size=size)


@cache
def _backs(seat: int, size: int) -> Regions:
    return {name: _BACK if slot < size else _GAP for slot, name in enumerate(_SLOTS[seat])}


@cache
def _stuck(stuck: Pair[bool], viewer: Viewer) -> Part:
    if True not in stuck:
        return _NO_CALL
    seat = stuck.index(True)
    return part(_CALL, stuck=seat, mine=seat == viewer, seated=viewer in SEATS)


_EMPTY_BOARD: Regions = {
    **_backs(0, 0),
    **_backs(1, 0),
    **dict.fromkeys(_PILES, _GAP),
    **dict.fromkeys(_RESERVES + _SIDES, _stack(0)),
    "call": _NO_CALL,
}


def regions(view: View | None, phase: Phase, result: Ended | None) -> Regions:
    shown = _EMPTY_BOARD.copy()
    if view is None:
        return shown
    for side in SEATS:
        if hand := view.hands[side]:
            faces = _own_faces(view.options["doubles"], view.options["batches"]) if side == view.viewer else _FACES
            for name, card in zip(_SLOTS[side], hand, strict=True):
                shown[name] = faces[card]
        else:
            shown.update(_backs(side, view.hand_sizes[side]))
        top = view.tops[side]
        shown[_PILES[side]] = _FACES[top] if top else _BACK
        shown[_RESERVES[side]] = _spread(view.reserves[side]) if view.reserves else _stack(view.reserve_sizes[side])
        shown[_SIDES[side]] = _spread(view.sides[side]) if view.sides else _stack(view.side_sizes[side])
    shown["call"] = _call(view, phase, result)
    if view.hint and phase == "playing":
        for name in _hinted_places(view):
            template, context = shown[name]
            shown[name] = (template, (*context, ("hinted", True)))
    return shown


def _spread(cards: Cards) -> Part:
    return part(_STACK, size=len(cards), cards=cards)


def _call(view: View, phase: Phase, result: Ended | None) -> Part:
    """What the table calls out, over the cards."""
    if phase == "playing":
        if view.stall_ends_at is not None:
            return part(_CALL, stall_ends_at=view.stall_ends_at, flips=view.side_sizes[0] > 0)
        if isinstance(view.hint, Play):
            return part(_CALL, hint=True, card=view.hint.cards[0], pile=view.hint.pile)
        return part(_CALL, hint=True) if view.hint else _stuck(view.stuck, view.viewer)
    if phase == "countdown":
        return part(_CALL, go_at=view.go_at, seconds=COUNTDOWN // 1000)
    if result and result.reason == "out_of_cards":
        return part(_CALL, won=result.winner == view.viewer)
    return _NO_CALL


def _hinted_places(view: View) -> list[str]:
    seat = view.stuck.index(False)
    if isinstance(view.hint, Play) and (hand := view.hands[seat]):
        return [_SLOTS[seat][hand.index(view.hint.cards[0])], _PILES[view.hint.pile]]
    return [_RESERVES[seat]]


def cue(view: View, event: Event) -> Part | None:
    match event:
        case ev.Played():
            return part(_CUE, type="played", seat=event.seat, pile=event.pile, cards=event.cards, auto=event.auto)
        case ev.Drew():
            # Suits do not matter, and without them the same few draws come up in every match.
            ranks = "".join([card[0] for card in event.cards])
            return part(_CUE, type="drew", seat=event.seat, ranks=ranks, auto=event.auto)
        case ev.Flipped():
            return part(_CUE, type="flipped", cards=event.cards)
        case ev.Reshuffled(centre=(left, right)):
            return part(_CUE, type="reshuffled", cards=left[:1] + right[:1])
        case ev.Beaten():
            return part(_CUE, type="beaten", seat=event.seat, pile=event.pile, cards=event.cards, ms=event.late_by)
        case ev.Misplayed():
            return part(_CUE, type="misplayed", seat=event.seat, pile=event.pile, cards=event.cards, ms=MISPLAY_LOCK)
        case ev.Hinted():
            return part(_CUE, type="hinted", seat=event.seat)
        case ev.Dealt():
            return part(_CUE, type="dealt")
        case Started():
            # The view may be from some plays later, if a server is catching up.
            return part(_CUE, type="started", cards=view.tops if view.centre_sizes == (1, 1) else ())
        case ev.Restarted():
            return part(_CUE, type="restarted")
    return None
