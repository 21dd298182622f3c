"""A match with no server around it: the referee, the clocks, and a time that the test sets."""

from games.engine import clocks, referee, shuffle
from games.engine.cards import SEATS
from games.engine.events import Seated, Started
from games.engine.moves import Refusal, SayReady
from games.engine.record import Contestant, Fairness, Record
from games.engine.scene import scene
from games.engine.simulate import EPOCH
from games.engine.state import MatchState, fold, stamp
from games.rules import GAMES
from games.rules.dash import events as dash_events
from games.rules.speed import events as speed_events
from games.rules.speed.moves import Play

SEED = "5e" * 32


def cards(text):
    return tuple(text.split())


class Table:
    def __init__(self, game, seed=SEED, **options):
        self.game, self.seed, self.dealer = GAMES[game], seed, shuffle.dealer(seed)
        self.state = MatchState(self.game, self.game.options(options))
        self.now, self.log = 0, []
        self.write(Seated())

    @property
    def board(self):
        return self.state.board

    def write(self, *events):
        entries = stamp(self.state, events, self.now)
        self.log += entries
        self.state = fold(self.state, entries)
        return list(events)

    def send(self, seat, move):
        """The move's events, or its refusal."""
        outcome = referee.decide(self.state, seat, move, self.now, self.dealer)
        if isinstance(outcome, Refusal):
            self.write(*outcome.events)
            return outcome
        return self.write(*outcome)

    def play(self, seat, text, pile=0, onto=None):
        return self.send(seat, Play(pile, cards(text), onto or self.board.tops[pile]))

    def wait(self, ms):
        """Let time pass, with every clock ringing on the dot. Returns what they did."""
        until, events = self.now + ms, []
        while (clock := clocks.next_clock(self.state)) and clock.at <= until:
            self.now = max(self.now, clock.at)
            due = clocks.due_events(self.state, self.now, self.dealer)
            assert due, f"{clock} is due and does nothing"
            events += self.write(*due)
        self.now = until
        return events

    def after(self, ms):
        """What the clocks do in exactly this long, having done nothing sooner."""
        assert self.wait(ms - 1) == []
        return self.wait(1)

    def deal(self):
        for seat in SEATS:
            self.send(seat, SayReady(f"{seat}c"))
        return self

    def scene(self, viewer):
        return scene(self.state, viewer)

    def view(self, viewer):
        return self.scene(viewer).view

    def review(self):
        return self.record().review()

    def record(self):
        return Record(
            id="test",
            game=self.game,
            options=self.state.options,
            players=(Contestant("ada"), Contestant("bob")),
            created_at=EPOCH,
            fairness=Fairness(shuffle.commitment(self.seed), self.seed),
            entries=tuple(self.log),
        )


def speed(hands, centre, reserves=("", ""), sides=("", ""), **options):
    """Speed, just started, in this position. Piles are written top card first."""
    table = Table("speed", **options)
    first, second = ((*cards(hand), *[None] * 5)[:5] for hand in hands)
    piles = [(cards(left), cards(right)) for left, right in (reserves, sides, centre)]
    table.write(speed_events.Dealt((first, second), *piles), Started())
    return table


def dash(strips, hands=("2S 3S", "2H 3H"), target="5C", pile="6C 7D 8H 9S", **options):
    """Dash with these strips laid and the Target just turned. Two dots in one slot are cards that tie."""
    table = Table("dash", **options)
    fillers = ("4S 5S 6S 7S TS 4C 8C 9C TC 3C", "4H 5H 6H 7H TH 4D 8D 9D TD 3D")
    laid = [
        tuple(filler if card == "." else card for card, filler in zip(cards(strip), cards(spare), strict=True))
        for strip, spare in zip(strips, fillers, strict=True)
    ]
    table.write(dash_events.Dealt((laid[0] + cards(hands[0]), laid[1] + cards(hands[1])), target, cards(pile)))
    table.write(*(dash_events.StripSet(laid[seat], seat=seat) for seat in SEATS), Started())
    return table
