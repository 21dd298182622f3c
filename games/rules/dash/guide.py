"""The guided first match: one face to lay last, a Target of another suit, and hearts to put that right."""

from games.engine.cards import Card, Cards, deck, without
from games.engine.game import Guide, Plan
from games.engine.parts import Part, part
from games.rules.dash.compare import is_face, matches
from games.rules.dash.events import SLOTS
from games.rules.dash.moves import SetStrip, TakeEdge, every_edge
from games.rules.dash.state import switched
from games.rules.dash.view import View

FACE = "KH"
HAND = (FACE, "5H", "7H", "9H", "6S", "8S", "TS", "AS", "5C", "7C", "9C", "TC", "6D", "8D", "AD")
# Every card of the player's but the King beats a 4, so any strip wins an edge. The rest mostly tie, which is quick.
BOT_STRIP = ("JC", "4D", "QD", "JD", "6C", "AH", "4S", "KD", "7S", "QS")
_DEALT = (*HAND, *BOT_STRIP, "2S", "3S", "2D", "3D", "8C", "3C")
DECK: Cards = (*_DEALT, *without(deck(False), _DEALT))
# Milliseconds.
BOT_TAKES = 1_500


def bot(view: View) -> Plan | None:
    if not view.strips[1]:
        return Plan(view.clock_from, SetStrip(BOT_STRIP))
    return Plan(view.clock_from + BOT_TAKES, TakeEdge(view.turn, "draw")) if view.edge_seat == 1 else None


def coach(view: View | None) -> Part:
    if view is None:
        return _lesson("")
    hand, strip = view.hands[0] or (), tuple(card for card in view.strips[0] if card)
    if not strip:
        return _laying(view.drafts[0], hand)
    if view.target is None:
        return _lesson("lay")
    matching = matches(strip[-1], view.target)
    if view.edge_seat == 1:
        return _lesson("their_edge")
    if view.edge_seat is None:
        return _lesson("matching" if matching else "no_match")
    if matching:
        return _lesson("draw")
    return _towards_a_match(view.turn, hand, strip, view.target)


def _laying(draft: tuple[Card | None, ...], hand: Cards) -> Part:
    if draft[-1] != FACE:
        return _lesson("face_last", FACE, SLOTS)
    if None in draft:
        return _lesson("fill")
    return _lesson("lay" if any(card[1] == FACE[1] for card in without(hand, draft)) else "keep_suit")


def _towards_a_match(turn: int, hand: Cards, strip: Cards, target: Card) -> Part:
    def worth(edge: TakeEdge) -> tuple[bool, bool, bool, bool]:
        new_hand, (*_, last), new_target = switched(hand, strip, target, edge)
        has_spare = any(card[1] == last[1] for card in new_hand)
        return matches(last, new_target), is_face(last), has_spare, edge.kind == "target"

    edge = max((edge for edge in every_edge(turn, hand) if edge.kind != "draw"), key=worth)
    if edge.slots:
        return _lesson("switch", strip[min(edge.slots) - 1], max(edge.slots))
    return _lesson("switch", edge.card, edge.slot) if edge.slot else _lesson("target", edge.card)


def _lesson(name: str, card: Card | None = None, slot: int | None = None) -> Part:
    return part("rules/dash/coach.html", lesson=name, card=card, slot=slot)


GUIDE = Guide(DECK, bot, coach)
