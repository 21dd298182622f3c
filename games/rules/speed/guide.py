"""The guided first match: the player's cards make one long run on the left, and the bot's on the right."""

from games.engine.cards import Cards
from games.engine.game import Guide, Plan
from games.engine.parts import Part, part
from games.rules.speed.deal import HAND
from games.rules.speed.fit import longest_run
from games.rules.speed.moves import Play
from games.rules.speed.view import View, legal

# The player's cards, in the order in which each fits the one before.
RUN = "7H 8S 7C 6C 5D  4H 3S 2D AC KH  QS JD TC 9H 8D  9S TH JC QD KS"
_MIXED = "8S 5D 7H 6C 7C  2D KH 4H AC 3S  9H QS 8D JD TC  JC 9S KS TH QD"
_BOTS = "4S 5H 6D 5C 4C  3D 2H AS 2C AH  KD QC JH TD 9C  8H 7S 6H 7D 8C"
_ROW = "9D 2S JS 4D KC  6S  3H  5S QH AD TS 3C"
DECK: Cards = tuple(f"{_MIXED} {_BOTS} {_ROW}".split())
# Milliseconds. The bot hurries only for a player who has nothing to do.
BOT_TAKES, BOT_HURRIES = 4_000, 1_200
# It leaves the table alone until the player has laid this many cards, and keeps this many of its own back.
HEAD_START, KEPT_BACK = 2, 4
# Runs are taught once single cards, drawing and the Ace have been.
RUNS_FROM = 10


def bot(view: View) -> Plan | None:
    moves = legal(view, 1)
    if view.stuck[0]:
        return Plan(max(*view.acted_at, *view.topped_at) + BOT_HURRIES, moves[0]) if moves else None
    quiet = [move for move in moves if not isinstance(move, Play) or move.pile == 1]
    if not quiet or view.centre_sizes[0] + view.centre_sizes[1] < 2 + HEAD_START or _left(view, 1) <= KEPT_BACK:
        return None
    return Plan(max(view.acted_at[1], view.topped_at[1]) + BOT_TAKES, quiet[0])


def coach(view: View | None) -> Part:
    if view is None:
        return _lesson("")
    hand, left = tuple(sorted(filter(None, view.hands[0] or ()), key=RUN.index)), _left(view, 0)
    if view.go_at is not None:
        return _lesson("goal")
    runs = [(longest_run(hand, top, True), pile, top) for pile, top in enumerate(view.tops) if top]
    # The right pile is the last resort: it breaks the run, and the bot may cover it under the player's finger.
    can_draw = view.reserve_sizes[0] and len(hand) < HAND
    run, pile, top = runs[0] if runs[0][0] or can_draw else runs[1]
    if not run:
        return _lesson("stalled" if all(view.stuck) else "stuck" if view.stuck[0] else "draw")
    if {run[0][0], top[0]} in ({"A", "K"}, {"A", "2"}):
        lesson = "ace"
    elif left <= RUNS_FROM and len(run) > 2:
        return _lesson("run", cards=run, pile=pile, top=top)
    else:
        lesson = {20: "first", 19: "second", 18: "no_turns", 1: "last"}.get(left, "play")
    return _lesson(lesson, cards=run[:1], pile=pile, top=top, left=left)


def _left(view: View, seat: int) -> int:
    return view.hand_sizes[seat] + view.reserve_sizes[seat]


def _lesson(name: str, cards: Cards = (), pile: int | None = None, top: str = "", left: int = 0) -> Part:
    return part("rules/speed/coach.html", lesson=name, cards=cards, pile=pile, top=top, left=left)


GUIDE = Guide(DECK, bot, coach)
