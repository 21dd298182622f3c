"""Why a choice was good or bad. Each finding is a fact about the cards, and a template has its sentence."""

from typing import Literal, NamedTuple, TypeAlias

from games.engine.cards import Card, without
from games.rules.dash.compare import compare, is_face, matches
from games.rules.dash.events import SLOTS
from games.rules.dash.search.beliefs import slot_weights
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.samples import Position
from games.rules.dash.search.strips import NEEDED_SPARES

Fault: TypeAlias = Literal["undid_match", "left_unmatched", "spent_spare"]
# A slot's odds must change by this many in 100 to be given as a reason.
NOTABLE = 5


class Purpose(NamedTuple):
    kind: Literal[
        "nothing_better", "keeps_spare", "seeks_spare", "waits",
        "turns_target", "face_matches", "forces_crash", "spoils", "face_last", "leaves_shared_suit", "backed_suit",
        "wins_more", "loses_less", "takes_spare", "takes_strong_card", "did_best",
    ]  # fmt: skip
    card: Card | None = None
    """The one that the sentence is about."""
    instead_of: Card | None = None
    slot: int | None = None
    odds: tuple[int, int] | None = None
    """How often `card`, and the one that it replaces, would win the reveal, or lose it, in 100."""


class StripFinding(NamedTuple):
    kind: Literal["no_face_dealt", "no_face_last", "few_spares", "late_slots", "sound"]
    spares: int
    """In the hand that the player kept."""
    weak_slot: Purpose | None = None


def purpose(known: Knowledge, best: Position) -> Purpose:
    now = Position(known.hand, known.strip, known.target)
    if best.draws:
        if known.turn == SLOTS - 1:
            return Purpose("nothing_better")
        return Purpose(("keeps_spare" if _spares(now) else "seeks_spare") if _matching(now) else "waits", now.strip[-1])
    found = _for_the_finish(now, best, known.shown_suits[1]) or _for_a_reveal(known, best)
    return found or _for_the_hand(now, best) or Purpose("did_best")


def fault(known: Knowledge, best: Position, chosen: Position) -> Fault | None:
    now = Position(known.hand, known.strip, known.target)
    if _matching(best) and not _matching(chosen):
        return "undid_match" if _matching(now) else "left_unmatched"
    same_finish = chosen.strip[-1] == now.strip[-1] and _matching(chosen) == _matching(now)
    return "spent_spare" if same_finish and _spares(chosen) < min(_spares(now), _spares(best)) else None


def strip_finding(known: Knowledge, best: Position, chosen: Position, is_sound: bool) -> StripFinding:
    spares = _spares(chosen)
    if not is_face(chosen.strip[-1]):
        return StripFinding("no_face_last" if is_face(best.strip[-1]) else "no_face_dealt", spares)
    if is_sound:
        return StripFinding("sound", spares)
    if spares < min(_spares(best), NEEDED_SPARES):
        return StripFinding("few_spares", spares)
    return StripFinding("late_slots", spares, _for_a_reveal(known._replace(strip=chosen.strip), best))


def _for_the_finish(now: Position, best: Position, their_suit: str) -> Purpose | None:
    last, was = best.strip[-1], now.strip[-1]
    they_match = now.target is not None and now.target[1] == their_suit
    if _matching(best) and not _matching(now):
        return Purpose("turns_target" if last == was else "forces_crash" if they_match else "face_matches", last)
    if they_match and best.target and best.target[1] != their_suit:
        return Purpose("spoils", now.target)
    if is_face(last) and not is_face(was):
        return Purpose("face_last", last)
    if is_face(last) and last[1] != was[1] == their_suit:
        return Purpose("leaves_shared_suit", was)
    return Purpose("backed_suit", last) if last[1] != was[1] and _spares(best) > _spares(now) else None


def _for_a_reveal(known: Knowledge, best: Position) -> Purpose | None:
    """The latest slot whose odds gain, since late edges count most."""
    for slot in range(SLOTS - 1, known.turn, -1):
        card, was = best.strip[slot - 1], known.strip[slot - 1]
        (wins, losses), (won, lost) = _odds(known, slot, card), _odds(known, slot, was)
        if wins - won >= max(lost - losses, NOTABLE):
            return Purpose("wins_more", card, was, slot, (wins, won))
        if lost - losses >= NOTABLE:
            return Purpose("loses_less", card, was, slot, (losses, lost))
    return None


def _for_the_hand(now: Position, best: Position) -> Purpose | None:
    if _spares(best) > _spares(now):
        return Purpose("takes_spare", best.strip[-1])
    strong = [card for card in without(best.hand, now.strip + now.hand) if card[0] in "AJQK"]
    return Purpose("takes_strong_card", strong[0]) if strong else None


def _odds(known: Knowledge, slot: int, card: Card) -> tuple[int, int]:
    """How often this card wins that reveal, and how often it loses it, in 100."""
    theirs = known.their_strip[slot - 1]
    weights = {theirs: 1} if theirs else slot_weights(known, slot)
    wins, losses = (sum(n for other, n in weights.items() if compare(card, other).winner == seat) for seat in (0, 1))
    return round(100 * wins / sum(weights.values())), round(100 * losses / sum(weights.values()))


def _matching(position: Position) -> bool:
    return position.target is not None and matches(position.strip[-1], position.target)


def _spares(position: Position) -> int:
    """Hand cards that could turn the Target to the last card's suit."""
    return sum(matches(position.strip[-1], card) for card in position.hand)
