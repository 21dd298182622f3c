from games.engine.events import ABANDONED, Ended, Paused, Resumed, Started
from games.engine.moves import Refusal
from games.rules.dash.events import EdgeTaken, StripSet
from games.rules.dash.moves import Arrange, SetStrip, TakeEdge
from games.rules.dash.play import MAX_DRAFTS
from games.rules.dash.strip import plain_strip
from tests.support.table import Table, dash

MINUTE = 60_000
FOUR_WINS = ("AS AH AD AC . . . . . .", ". . . . . . . . . .")


def test_a_strip_is_laid_after_two_minutes_however_late_the_other_came():
    table = Table("dash").deal()
    first, second = table.board.hands
    table.wait(100_000)
    table.send(0, SetStrip(first[:10]))
    assert table.after(20_000) == [StripSet(plain_strip(second), seat=1, auto=True), Started()]


def test_the_clock_lays_the_arrangement_in_progress():
    table = Table("dash").deal()
    hand = table.board.hands[0]
    finisher = plain_strip(hand)[-1]
    other = next(card for card in hand if card not in plain_strip(hand))
    table.send(0, Arrange((finisher, None, None, other, *[None] * 6)))
    strip = table.after(2 * MINUTE)[0].cards
    assert (strip[0], strip[3], len(set(strip) & set(hand))) == (finisher, other, 10)


def test_arranging_cannot_fill_the_log():
    table = Table("dash").deal()
    drafts = [Arrange((card, *[None] * 9)) for card in table.board.hands[0][:2]]
    for number in range(MAX_DRAFTS):
        assert len(table.send(0, drafts[number % 2])) == 1
        assert number == MAX_DRAFTS - 1 or table.send(0, drafts[number % 2]) == []
    assert table.send(0, drafts[0]) == Refusal("too_fast", "too_many_drafts")


def test_an_edge_not_taken_in_30_seconds_is_a_draw_and_the_third_is_a_loss():
    table = dash(FOUR_WINS)
    for card in ("6C", "7D"):
        table.wait(2_000)
        assert table.after(30_000) == [EdgeTaken("draw", card=card, seat=0, auto=True)]
    table.wait(2_000)
    assert table.scene(0).last_warning == (True, False)
    assert table.after(30_000) == [Ended(1, "timeout")]


def test_an_edge_of_ones_own_resets_the_count():
    table = dash(FOUR_WINS)
    table.wait(66_000)
    table.send(0, TakeEdge(3, "draw"))
    assert table.wait(32_000)[-1] == EdgeTaken("draw", card="9S", seat=0, auto=True)


def test_a_race_that_nobody_touches_is_abandoned():
    assert Table("dash").deal().wait(10 * MINUTE)[-1] == ABANDONED


def test_untimed_the_one_who_holds_it_up_loses_after_half_an_hour():
    table = dash(FOUR_WINS, timed=False)
    table.wait(2_000)
    assert table.after(30 * MINUTE) == [Ended(1, "timeout")]


def test_untimed_and_held_up_by_both_is_abandoned():
    assert Table("dash", timed=False).deal().after(30 * MINUTE) == [ABANDONED]


def test_an_edge_gets_its_full_time_again_after_a_pause():
    table = dash(FOUR_WINS)
    table.wait(31_000)
    table.write(Paused())
    assert table.after(MINUTE) == [Resumed()]
    assert table.after(30_000)[0].auto
