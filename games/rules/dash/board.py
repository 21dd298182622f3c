"""The regions of the board, and the cues that go with each event."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from games.engine.cards import RANKS, SEATS, Card, Cards, Seat
from games.engine.events import Ended, Event, Started
from games.engine.game import Phase
from games.engine.parts import Part, Regions, part
from games.rules.dash import events as ev
from games.rules.dash.compare import compare, is_face, matches
from games.rules.dash.deal import DEALT
from games.rules.dash.search.strips import suggested_strip
from games.rules.dash.view import View

SLOT_NUMBERS = range(1, ev.SLOTS + 1)
SUITS_IN_HAND = "SHCD12"


class Explanation(NamedTuple):
    """Why a turn went as it did, with the two cards in the order in which the sentence names them."""

    turn: int
    why: str
    first: Card
    second: Card


def _part(name: str, **context: Hashable) -> Part:
    return part(f"rules/dash/{name}.html", **context)


NOTHING = _part("place")
BEFORE_THE_DEAL: Regions = {
    **{f"slot-{seat}-{slot}": NOTHING for seat in SEATS for slot in SLOT_NUMBERS},
    **{f"hand-{seat}-{place}": NOTHING for seat in SEATS for place in range(1, DEALT + 1)},
    **dict.fromkeys(("target", "pile", "open-pile", "outlook", "commentary", "choices"), NOTHING),
    **dict.fromkeys(("last-tie", "past-turns"), NOTHING),
    "race": _part("race", stage="empty", turn=0, winners=(None,) * ev.SLOTS),
}


def regions(view: View | None, phase: Phase, result: Ended | None) -> Regions:
    if view is None:
        return dict(BEFORE_THE_DEAL)
    drawn = BEFORE_THE_DEAL | {
        "target": _part("place", filled=True, card=view.target, facing="up" if view.started else "down"),
        "pile": _part("pile", size=view.pile_size),
        "open-pile": _part("open_pile", pile=view.pile),
        "race": _race(view, result),
        "outlook": _outlook(view),
        "commentary": _commentary(view, result),
        # The next reveal follows a tie too soon for a beginner to have read why it was one.
        "last-tie": _turns(view, [reveal for reveal in view.reveals[:-1] if reveal.winner is None][-1:]),
        "past-turns": _turns(view, view.reveals),
    }
    if isinstance(view.viewer, int) and phase in ("setup", "playing"):
        drawn["choices"] = _choices(view, view.viewer)
    for seat in SEATS:
        drawn |= _strip(view, seat) | _hand(view, seat)
    return drawn


def cue(view: View, event: Event) -> Part | None:
    match event:
        case ev.Dealt():
            return _part("cue", type=event.type)
        case ev.StripSet():
            return _part("cue", type=event.type, seat=event.seat, auto=event.auto)
        case Started():
            # After a catch-up the view may be turns ahead, with another Target.
            return _part("cue", type=event.type, card=None if view.turn else view.target)
        case ev.Revealed():
            return _part("cue", type=event.type, seat=event.winner, **_explain(view, event)._asdict())
        case ev.TargetReplaced():
            return _part("cue", type=event.type, card=event.card)
        case ev.EdgeTaken():
            slots = (event.slot,) if event.slot else event.slots or ()
            edge = {"kind": event.kind, "slots": slots, "card": event.card}
            return _part("cue", type=event.type, seat=event.seat, auto=event.auto, **edge)
    return None


def _strip(view: View, seat: Seat) -> Regions:
    laid = bool(view.strips[seat])
    switched = {slot for edge in view.edges if edge.seat == seat for slot in edge.slots}
    return {
        f"slot-{seat}-{slot}": _part(
            "place",
            filled=True,
            card=card,
            facing="up" if slot <= view.turn else "down",
            seen=card in view.seen,
            switched=card is None and slot in switched,
            duel=_reveal_outcome(view, seat) if slot == view.turn else "",
            matching=slot == ev.SLOTS and _last_card_matches(view, seat),
        )
        for slot, card in enumerate(view.strips[seat] or view.drafts[seat], 1)
        if card or laid
    }


def _reveal_outcome(view: View, seat: Seat) -> str:
    winner = view.reveals[-1].winner
    if view.turn == ev.SLOTS:
        return "won" if _last_card_matches(view, seat) else "lost"
    return "tied" if winner is None else "won" if winner == seat else "lost"


def _hand(view: View, seat: Seat) -> Regions:
    hand = view.hands[seat]
    # Sorted only while there are fifteen to search. After that a switched card takes the other's place.
    if hand and not view.strips[seat]:
        hand = _sorted(hand)
    cards: ev.PartialStrip = (None,) * view.hand_sizes[seat] if hand is None else hand
    return {
        f"hand-{seat}-{place}": _part(
            "place", filled=True, card=card, seen=card in view.seen, drafted=bool(card) and card in view.drafts[seat]
        )
        for place, card in enumerate(cards, 1)
    }


def _sorted(hand: Cards) -> Cards:
    return tuple(sorted(hand, key=lambda card: (SUITS_IN_HAND.index(card[1]), RANKS.find(card[0]))))


def _race(view: View, result: Ended | None) -> Part:
    winners = tuple(reveal.winner for reveal in view.reveals)
    return _part(
        "race",
        stage="ended" if result else "racing" if view.started else "setup",
        turn=view.turn,
        winners=winners + (None,) * (ev.SLOTS - view.turn),
        ahead=result.winner if result else winners[-1] if winners else None,
        ending=result.reason if result and view.turn == ev.SLOTS else "",
    )


def _last_card_matches(view: View, seat: Seat) -> bool | None:
    """None if the viewer cannot tell."""
    last = view.strips[seat][-1] if view.strips[seat] else None
    return matches(last, view.target) if last and view.target else None


def _outlook(view: View) -> Part:
    if not (isinstance(view.viewer, int) and view.target):
        return NOTHING
    return _part("outlook", matches=_last_card_matches(view, view.viewer), suit=view.target[1])


def _explain(view: View, reveal: ev.Revealed) -> Explanation:
    cards = reveal.cards
    if reveal.turn == ev.SLOTS:
        matching = [card for card in cards if view.target and matches(card, view.target)]
        why, swap = ("neither_matches", "one_matches", "both_match")[len(matching)], matching == [cards[1]]
    else:
        winner, why = compare(*cards)
        swap = winner == 1 or (why == "unsuited_number" and is_face(cards[0]))
    return Explanation(reveal.turn, why, *(cards[::-1] if swap else cards))


def _turns(view: View, reveals: Sequence[ev.Revealed]) -> Part:
    return _part("turns", turns=tuple(_explain(view, reveal) for reveal in reveals))


def _commentary(view: View, result: Ended | None) -> Part:
    if not view.reveals:
        laid = view.strips[view.viewer] if isinstance(view.viewer, int) else all(view.strips)
        return _part("commentary", target=view.target if view.started else None, laid=bool(laid), result=result)
    reveal = view.reveals[-1]
    edge = view.edges[-1] if view.edges and view.edges[-1].turn == view.turn else None
    seat = result.winner if result else reveal.winner
    told = {"seat": seat, "viewer": view.viewer, "edge": edge, "result": result}
    return _part("commentary", **told, **_explain(view, reveal)._asdict())


def _choices(view: View, seat: Seat) -> Part:
    """What the controls may offer, and all that their previews need to know of the rules."""
    hand = view.hands[seat] or ()
    if not view.strips[seat]:
        suggestion = suggested_strip(hand)
        return _part("choices", may="arrange", suggestion=suggestion, faces=tuple(filter(is_face, hand)))
    if view.edge_seat != seat:
        return NOTHING
    cards = [card for card in (*hand, *view.strips[seat], view.target) if card]
    pairs = tuple(f"{last}:{target}" for last in cards for target in cards if last != target and matches(last, target))
    return _part("choices", may="edge", turn=view.turn, matching=pairs)
