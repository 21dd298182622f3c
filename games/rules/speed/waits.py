"""How long a player left each move that they could have made. Habits are read from these."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from games.engine.cards import Card, Cards, Seat
from games.engine.events import PlayerEvent
from games.rules.speed.events import Drew, Misplayed, Played
from games.rules.speed.fit import fits
from games.rules.speed.play_time import Tick
from games.rules.speed.state import Board

Kind: TypeAlias = Literal["draw", "plain", "ace_king", "ace_two", "misplayed"]

_ACE_KINDS: dict[str, Kind] = {"AK": "ace_king", "KA": "ace_king", "A2": "ace_two", "2A": "ace_two"}


class Wait(NamedTuple):
    """A pile that the player could play on, or a draw when nothing fitted, until they moved or it changed."""

    seq: int
    """The step that brought it."""
    start: int
    """In play time, with the player's lag added."""
    end: int
    pile: int | None
    kind: Kind
    """An Ace's if only that link fitted. `misplayed` if a lock fell in it, so that its length says nothing."""
    rest_of_run: Cards
    """The fitting cards that the player already held when they laid this top card."""
    move: Played | Drew | None = None
    """Theirs, if they took it."""

    @property
    def ms(self) -> int:
        return self.end - self.start


class Stretch(NamedTuple):
    seq: int
    """The step that shows what the player faced."""
    start: int
    end: int


def waits(ticks: Sequence[Tick], seat: Seat) -> Iterator[Wait]:
    running: dict[int | None, Wait] = {}
    kept: dict[Card, Cards] = {}
    for tick in ticks:
        before, after, _, now = tick
        event = after.entry.event
        if _locked_for(tick, seat):
            running = {
                pile: wait if pile is None else wait._replace(kind="misplayed") for pile, wait in running.items()
            }
        if not event.moves_cards and after.phase != "ended":
            continue
        moved = isinstance(event, PlayerEvent) and event.seat == seat
        if moved and isinstance(event, Played):
            kept[event.cards[-1]] = after.board.held(seat)
        elif not isinstance(event, PlayerEvent):
            # A reshuffle may bring the same card to the top again.
            kept.clear()
        possible = {} if after.phase == "ended" else _possible(after.board, seat)
        for pile, wait in list(running.items()):
            if moved or pile not in possible or (isinstance(event, Played) and event.pile == pile):
                del running[pile]
                wait = wait._replace(start=min(wait.start + before.lags[seat], now), end=now)
                if moved and isinstance(event, Played | Drew) and not event.auto:
                    wait = wait._replace(move=event if getattr(event, "pile", None) == pile else None)
                yield wait
        for pile in possible:
            if pile is None:
                running.setdefault(pile, Wait(after.entry.seq, now, now, pile, "draw", ()))
            elif pile not in running:
                top, cards = after.board.tops[pile], possible[pile]
                rest = tuple(card for card in cards if card in kept.get(top, ()))
                running[pile] = Wait(after.entry.seq, now, now, pile, _kind(cards, top), rest)


def locks(ticks: Sequence[Tick], seat: Seat) -> Iterator[Stretch]:
    """When the player had a card that fitted, and a misplay kept them from laying it."""
    seq = 0
    for tick in ticks:
        if (ms := _locked_for(tick, seat)) and tick.before.board.can_play(seat):
            yield Stretch(seq, tick.start, tick.start + ms)
        if isinstance(event := tick.after.entry.event, Misplayed) and event.seat == seat:
            seq = tick.before.entry.seq


def _locked_for(tick: Tick, seat: Seat) -> int:
    return min(max(tick.before.board.locked_until[seat] - tick.before.entry.at, 0), tick.end - tick.start)


def _possible(board: Board, seat: Seat) -> dict[int | None, Cards]:
    """The cards that fit each pile. Putting off a draw is no fault while there is a card to lay."""
    plays: dict[int | None, Cards] = {
        pile: cards
        for pile, top in enumerate(board.tops)
        if (cards := tuple(card for card in board.held(seat) if fits(card, top, board.options["doubles"])))
    }
    return {None: ()} if not plays and board.can_draw(seat) and not board.options["auto_draw"] else plays


def _kind(cards: Cards, top: Card) -> Kind:
    kinds = {_ACE_KINDS.get(top[0] + card[0], "plain") for card in cards}
    return kinds.pop() if len(kinds) == 1 else "plain"
