"""The guided first match: the player's cards make one long run on the left, and the bot's on the right."""

from games.engine.cards import Cards
from games.engine.game import Guide, Plan
from games.engine.parts import Part, part
from games.rules.speed.fit import longest_run
from games.rules.speed.moves import Play
from games.rules.speed.view import View, legal

DECK: Cards = tuple(
    " ".join(
        (
            "5D 8S 7H 6C 7C  4H 3S 2D AC KH  QS JD TC 9H 8D  9S TH JC QD KS",  # The player's hand and reserve.
            "4S 5H 6D 5C 4C  3D 2H AS 2C AH  KD QC JH TD 9C  8H 7S 6H 7D 8C",  # The bot's.
            "9D 2S JS 4D KC  6S  3H  5S QH AD TS 3C",  # The row between them.
        )
    ).split()
)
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


def coach(view: View) -> Part:
    hand, left = tuple(card for card in view.hands[0] or () if card), _left(view, 0)
    if view.go_at is not None:
        return _lesson("goal")
    runs = [(longest_run(hand, top, True), pile, top) for pile, top in enumerate(view.tops) if top]
    # The left pile first, since the bot may cover the right one under the player's finger.
    run, pile, top = next((found for found in runs if found[0]), runs[0])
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
