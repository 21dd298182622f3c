"""Simple plans, of the sort that a player could be taught in a minute. They share no code with the engine."""

from typing import NamedTuple

from games.rules.dash.moves import SetStrip, TakeEdge

KINDS = {"F": "KQJ", "A": "A", "H": "T98", "M": "7654", "L": "32", "X": "X"}
WEAKEST_FIRST = "X4532JQK6789TA"


class Plan(NamedTuple):
    late: str
    """The kinds in the slots before the last: face, Ace, high, middle or low number, or joker."""
    kept: int = 3
    """Cards of the last face's suit that stay in hand."""
    switch_from: int = 1
    """The first turn on which it tries to match."""
    habit: str = "draw"
    """With an edge to spare, it will `draw`, put a `face` or an `ace` in slot 9, or `bluff` a suit with the Target."""

    def __call__(self, view, rng):
        hand, strip = view.hands[view.viewer], view.strips[view.viewer]
        return self.edge(view.turn, hand, strip, view.target) if strip else SetStrip(self.strip(hand))

    def __str__(self):
        return f"`{self.late}`, keeps {self.kept}, matches from turn {self.switch_from}, {self.habit}"

    def strip(self, hand):
        cards = sorted(hand, key=lambda card: WEAKEST_FIRST.index(card[0]))
        last = max(cards, key=lambda card: (card[0] in "JQK", [other[1] for other in hand].count(card[1])))
        cards.remove(last)
        late = [last]
        for kind in reversed(self.late):
            ranks = KINDS[kind]
            stand_ins = [card for card in cards if card[0] not in "AJQKX"] or cards
            fitting = [card for rank in ranks for card in cards if card[0] == rank] or stand_ins[::-1]
            late.insert(0, min(fitting, key=lambda card: card[1] == last[1]))
            cards.remove(late[0])
        for card in [card for card in cards if card[1] == last[1]][: self.kept]:
            cards.remove(card)
        return tuple(cards + late)[-10:]

    def edge(self, turn, hand, strip, target):
        last = strip[-1]
        spares = [card for card in hand if card[1] == last[1] and last[0] in "JQK"]

        def bring(slot, wanted, within):
            moves = [TakeEdge(turn, "from_hand", slot=slot, card=card) for card in hand if wanted(card)]
            moves += [TakeEdge(turn, "in_strip", slots=(n, slot)) for n in range(1, within + 1) if wanted(strip[n - 1])]
            return moves

        moves = []
        if turn >= self.switch_from and not (last[0] in "JQK" and last[1] == target[1]):
            moves += [TakeEdge(turn, "target", card=card) for card in spares]
            moves += bring(10, lambda card: card[0] in "JQK" and card[1] == target[1], 9)
        ranks = {"face": "JQK", "ace": "A"}.get(self.habit)
        if ranks and turn < 9 and strip[8][0] not in ranks:
            moves += bring(9, lambda card: card[0] in ranks, turn)
        if self.habit == "bluff" and turn < self.switch_from:
            moves += [TakeEdge(turn, "target", card=card) for card in hand if card[1] != last[1]]
        return moves[0] if moves else TakeEdge(turn, "draw")
