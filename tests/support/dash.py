"""One race of Dead Man's Dash, written out, in which seat 0 wins every turn."""

from games.engine.cards import deck, without
from games.engine.events import Ready, Seated, Started
from games.engine.state import MatchState, fold, stamp
from games.rules import GAMES
from games.rules.dash import clocks
from games.rules.dash.events import Dealt, EdgeTaken, StripSet

STRIPS = ("AS AH AD AC 7S 7H 7D 7C 6S KH", "5S 5H 5D 5C 4S 4D 4C 6H 2S QC")
HANDS = ("4H 9D QS 2C JD", "8S 8H 8D 8C KC")
TARGET = "9S"


class Race:
    """Dealt, and no further. `events` is its log after `seated`."""

    def __init__(self, strips=STRIPS, target=TARGET, jokers=False):
        game = GAMES["dash"]
        self.state, self.events = MatchState(game, game.options({"jokers": jokers})), []
        self.strips = [tuple(strip.split()) for strip in strips]
        hands = tuple(strip + tuple(hand.split()) for strip, hand in zip(self.strips, HANDS, strict=True))
        pile = without(deck(jokers), (*hands[0], *hands[1], target))
        self.add(Seated()).events.clear()
        self.add(Ready(0, ""), Ready(1, ""), Dealt(hands, target, pile))

    def add(self, *events):
        self.state = fold(self.state, stamp(self.state, events, 0))
        self.events += events
        return self

    def start(self):
        return self.add(*(StripSet(strip, seat=seat) for seat, strip in enumerate(self.strips)), Started())

    def to_turn(self, turn):
        """Reveals up to that turn. Whoever wins an earlier one draws."""
        if not self.state.board.started:
            self.start()
        while (board := self.state.board).turn < turn:
            if board.edge_seat is None:
                self.add(*clocks.step(board, None))
            else:
                self.add(EdgeTaken("draw", card=board.pile[0], seat=board.edge_seat))
        return self
