from games.engine.events import ABANDONED, Ended, Paused, Resumed
from games.engine.moves import Refusal
from games.rules.speed.events import Drew, Hinted, Played, Restarted
from games.rules.speed.moves import Draw, Play
from tests.support.table import speed

MINUTE = 60_000


def lone_runner(**options):
    """Seat 0 can play one card after another. Seat 1 is stuck throughout."""
    return speed(hands=("5H 6H 7H 8H 9H", "KS"), centre=("4D", "2D"), **options)


def test_a_hint_after_5_seconds_and_a_move_after_10():
    table = lone_runner()
    assert table.after(5_000) == [Hinted(0)]
    assert [table.view(viewer).hint for viewer in (0, 1, None)] == [Play(0, ("5H",), "4D"), None, None]
    assert table.after(5_000) == [Played(0, ("5H",), seat=0, auto=True)]
    assert table.view(0).hint is None


def test_the_clock_draws_for_a_player_with_nothing_to_play():
    table = speed(hands=("KS", "QH"), reserves=("", "9C"), centre=("4D", "2D"))
    assert table.wait(10_000) == [Hinted(1), Drew(("9C",), seat=1, auto=True)]


def test_a_misplay_does_not_wind_the_clock():
    table = lone_runner()
    table.wait(9_500)
    table.play(0, "9H")
    assert table.after(500) == [Played(0, ("5H",), seat=0, auto=True)]


def test_the_third_automatic_move_is_a_loss_after_a_warning():
    table = lone_runner()
    table.play(0, "5H")
    table.wait(10_000)
    assert (table.scene(0).moved_for, table.scene(0).last_warning) == ((True, False), (False, False))
    table.wait(10_000)
    assert (table.scene(0).last_warning, table.scene(0).deadlines) == ((True, False), (30_000, None))
    assert table.wait(10_000) == [Hinted(0), Ended(1, "timeout")]
    assert table.scene(0).moved_for == (False, False)


def test_a_move_of_ones_own_resets_the_count():
    table = lone_runner()
    table.wait(20_000)
    table.play(0, "7H")
    assert table.scene(0).moved_for == (False, False)
    assert table.wait(10_000)[-1] == Played(0, ("8H",), seat=0, auto=True)


def test_if_nobody_ever_moved_it_is_abandoned_instead():
    assert lone_runner().wait(30_000)[-1] == ABANDONED


def test_auto_draw_refills_neither_count_nor_reset_the_count():
    table = lone_runner(reserves=("JC JD JH JS", ""), auto_draw=True)
    table.play(0, "5H")
    assert table.wait(20_000)[-2:] == [Played(0, ("7H",), seat=0, auto=True), Drew(("JH",), seat=0)]
    assert table.wait(10_000)[-1] == Ended(1, "timeout")


def test_when_both_can_move_only_the_two_minutes_run():
    table = speed(hands=("5H 6H", "3S KS"), centre=("4D", "2D"))
    assert table.after(2 * MINUTE) == [ABANDONED]


def test_untimed_gives_the_hint_and_then_half_an_hour():
    table = lone_runner(timed=False)
    assert table.after(5_000) == [Hinted(0)]
    assert table.after(30 * MINUTE - 5_000) == [Ended(1, "timeout")]


def test_after_a_pause_comes_a_countdown_and_then_fresh_clocks():
    table = lone_runner(reserves=("JC", ""))
    table.wait(9_000)
    table.write(Paused())
    assert table.play(0, "5H") == Refusal("not_now", "paused")
    assert table.after(MINUTE) == [Resumed()]
    assert (table.state.phase, table.send(0, Draw()).error) == ("countdown", "not_now")
    assert table.after(3_000) == [Restarted()]
    assert table.after(5_000) == [Hinted(0)]
