"""Plays and draws: whether they stand, and what follows."""

from games.engine.cards import Pair, Seat
from games.engine.events import Ended, Event
from games.engine.moves import Delay, Move, Refusal
from games.rules.speed.events import Beaten, Drew, Misplayed, Played
from games.rules.speed.fit import fits, run_fits
from games.rules.speed.moves import Draw, Play
from games.rules.speed.state import BEATEN_WITHIN, Board, Cover, Hand


def decide(board: Board, seat: Seat, move: Move, at: int, delay: Delay | None = None) -> list[Event] | Refusal:
    if board.go_at is not None:
        return Refusal("not_now", "not_started")
    if isinstance(move, Play):
        return _refusal(board, seat, move, at, delay) or carry_out(board, seat, move)
    if not board.can_draw(seat):
        return Refusal("illegal", "hand_full" if board.reserves[seat] else "reserve_empty")
    return carry_out(board, seat, move)


def carry_out(board: Board, seat: Seat, move: Move, auto: bool = False) -> list[Event]:
    hand, reserve = board.hands[seat], board.reserves[seat]
    gaps = hand.count(None)
    if not isinstance(move, Play):
        return [Drew(reserve[:gaps], seat=seat, auto=auto)]
    played = Played(move.pile, move.cards, seat=seat, auto=auto)
    gaps += len(move.cards)
    if reserve and board.options["auto_draw"]:
        return [played, Drew(reserve[:gaps], seat=seat)]
    if not reserve and gaps == len(hand):
        return [played, Ended(seat, "out_of_cards")]
    return [played]


def single_moves(hand: Hand, reserve_size: int, tops: Pair[str], doubles: bool) -> list[Move]:
    """Every one-card play, then the draw."""
    moves: list[Move] = [
        Play(pile, (card,), top) for card in hand if card for pile, top in enumerate(tops) if fits(card, top, doubles)
    ]
    return [*moves, Draw()] if reserve_size and None in hand else moves


def move_behind(board: Board, event: Event) -> Move | None:
    match event:
        case Played() | Misplayed():
            return Play(event.pile, event.cards)
        case Drew() if not board.options["auto_draw"]:
            return Draw()
        case Beaten():
            return Play(event.pile, event.cards, event.onto)
    return None


def could_know(board: Board, seat: Seat, move: Move) -> bool:
    if not isinstance(move, Play):
        return True
    known = {None, *board.hands[seat], *board.centre[move.pile]}
    return board.started and known.issuperset((*move.cards, move.onto))


def _refusal(board: Board, seat: Seat, play: Play, at: int, delay: Delay | None) -> Refusal | None:
    cards, doubles = play.cards, board.options["doubles"]
    if len(cards) > 1 and not board.options["batches"]:
        return Refusal("illegal", "one_at_a_time")
    if len(set(cards).intersection(board.hands[seat])) < len(cards):
        return Refusal("illegal", "not_in_hand")
    if at < board.locked_until[seat]:
        return Refusal("locked")
    if run_fits(cards, board.centre[play.pile][0], doubles):
        return None
    waited = delay.waited if delay else 0
    for cover in board.covers:
        late_by = max(at - waited - cover.at, 0)
        aimed_at = (cover.pile, cover.card) == (play.pile, play.onto)
        if aimed_at and (late_by <= BEATEN_WITHIN or _is_news(cover, delay)) and run_fits(cards, cover.card, doubles):
            # Being beaten is free, so only the first try is logged: repeating it cannot fill the log.
            noted = () if seat in cover.beat else (Beaten(seat, play.pile, cards, cover.card, late_by),)
            return Refusal("beaten", late_by=late_by, events=noted)
    return Refusal("misplay", events=(Misplayed(seat, play.pile, cards, waited),))


def _is_news(cover: Cover, delay: Delay | None) -> bool:
    """Whether the server showed it too late for the player to have taken it in."""
    if delay is None:
        return False
    known = delay.taken_in.covers if delay.taken_in else ()
    return all((other.card, other.at) != (cover.card, cover.at) for other in known)
