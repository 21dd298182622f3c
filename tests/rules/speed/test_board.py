import re

import pytest
from django.template.loader import render_to_string

from games.boards import render
from games.engine.events import Paused, Resumed, Started, Unknown
from games.engine.moves import Refusal, Resign
from games.engine.scene import scene
from games.engine.simulate import simulate
from games.live.consumers import explain
from games.rules import GAMES
from games.rules.speed.moves import Draw
from tests.support.pages import cards_in, words
from tests.support.table import Table, speed

SPEED = GAMES["speed"]
VIEWERS = (0, 1, None, "all")


def position(**options):
    return speed(
        hands=("7H 8S 9C KD 2C", "5D 4C QH QS JC"),
        centre=("6D", "AH"),
        reserves=("AS 8D 3H", "TD TC"),
        sides=("4H 4S", "JH JS"),
        **options,
    )


def shown(table, viewer):
    return {name: render.html(piece) for name, piece in table.scene(viewer).regions().items()}


def told(table, viewer, events):
    return [words(cue) for cue in render.cues(table.scene(viewer), events, ("ada", "bob"))]


@pytest.mark.parametrize(
    ("viewer", "cards"),
    [
        (0, "7H 8S 9C KD 2C 6D AH"),
        (1, "5D 4C QH QS JC 6D AH"),
        (None, "6D AH"),
        ("all", "7H 8S 9C KD 2C 5D 4C QH QS JC 6D AH AS 8D 3H TD TC 4H 4S JH JS"),
    ],
)
def test_each_viewer_is_shown_just_their_cards(viewer, cards):
    assert sorted(cards_in("".join(shown(position(), viewer).values()))) == sorted(cards.split())


def test_piles_are_counted_and_with_every_card_open_spread_top_first():
    counted, spread = shown(position(), 0), shown(position(), "all")
    piles = ("reserve-0", "reserve-1", "side-0", "side-1")
    assert [words(counted[name]) for name in piles] == ["3", "2", "2", "2"]
    assert [" ".join(cards_in(spread[name])) for name in piles] == ["AS 8D 3H", "TD TC", "4H 4S", "JH JS"]


@pytest.mark.parametrize("viewer", VIEWERS)
def test_the_table_is_empty_before_the_deal_and_has_a_place_for_every_region(viewer):
    seen = Table("speed").scene(viewer)
    regions = seen.regions()
    board = render_to_string("rules/speed/board.html", render.board_context(seen, regions))
    assert 'class="card' not in board
    assert "<button" not in board
    assert sorted(re.findall(r' id="([^"]+)"', board)) == sorted(["speed", *regions])
    assert regions.keys() == position().scene(viewer).regions().keys()


def test_everything_is_face_down_during_the_countdown():
    regions = shown(Table("speed").deal(), 0)
    assert cards_in("".join(regions.values())) == []
    assert all("back" in regions[name] for name in ("hand-0-0", "hand-0-4", "hand-1-4", "pile-0", "pile-1"))
    assert 'data-go-at="3000"' in regions["call"]


def test_a_play_leaves_a_gap_and_changes_two_regions_for_each_viewer():
    table = position()
    before = [shown(table, viewer) for viewer in (0, 1)]
    table.play(0, "2C", pile=1)
    table.play(1, "5D")
    own, other = (render.changed(before[viewer], shown(table, viewer)) for viewer in (0, 1))
    assert own.keys() == {"hand-0-4", "hand-1-4", "pile-0", "pile-1"}
    assert other.keys() == {"hand-0-4", "hand-1-0", "pile-0", "pile-1"}
    assert (words(other["hand-1-0"]), cards_in(other["pile-0"])) == ("empty", ["5D"])


@pytest.mark.parametrize(
    ("options", "marks"),
    [({}, '"AQKX" data-runs>'), ({"doubles": False}, '"AQX" data-runs>'), ({"batches": False}, '"AQKX">')],
)
def test_a_king_in_hand_is_marked_with_its_neighbours(options, marks):
    assert shown(position(**options), 0)["hand-0-3"].startswith(f"<span data-neighbours={marks}")


def hinted(regions):
    return [name for name, html in regions.items() if "speed-hinted" in html]


def test_a_hint_marks_the_card_and_the_pile_for_that_player_alone():
    table = speed(hands=("KS", "9H 3C"), centre=("6D", "4D"))
    table.wait(5_000)
    assert [hinted(shown(table, viewer)) for viewer in (0, 1, None)] == [[], ["hand-1-1", "pile-1"], []]
    assert words(shown(table, 1)["call"]) == "Hint: the three fits on the right"


def test_everyone_sees_who_is_stuck():
    table = speed(hands=("KS", "9H 3C"), centre=("6D", "4D"))
    calls = [shown(table, viewer)["call"] for viewer in VIEWERS]
    assert [words(call) for call in calls] == ["You are stuck", "Opponent stuck", "Stuck", "Stuck"]
    assert all('data-seat="0"' in call for call in calls)


def test_a_hint_to_draw_marks_the_reserve():
    table = speed(hands=("KS", "9H"), reserves=("2C", ""), centre=("6D", "4D"))
    table.wait(5_000)
    assert hinted(shown(table, 0)) == ["reserve-0"]
    table.send(0, Resign())
    assert hinted(shown(table, 0)) == []


@pytest.mark.parametrize(("sides", "warning"), [(("QH", "2H"), "Flipping…"), (("", ""), "Reshuffling…")])
def test_a_stall_is_called_but_not_while_paused(sides, warning):
    table = speed(hands=("KS", "9H"), centre=("6D 8C", "4D"), sides=sides)
    assert words(shown(table, None)["call"]) == f"Both stuck. {warning}"
    assert 'data-ends-at="1500"' in shown(table, None)["call"]
    table.write(Paused())
    assert shown(table, None)["call"] == ""


def test_only_the_winner_may_yell_again():
    table = speed(hands=("7S", "9H"), centre=("6D", "4D"))
    table.play(0, "7S")
    assert [words(shown(table, viewer)["call"]) for viewer in VIEWERS] == ["Yell again", "", "", ""]


def test_plays_and_draws_in_words():
    table = position()
    events = table.play(0, "7H 8S 9C") + table.send(0, Draw())
    run = "played the seven of hearts, the eight of spades and the nine of clubs on the left."
    assert told(table, 0, events) == [f"You {run}", "You drew an ace, an eight and a three."]
    assert told(table, 1, events) == [f"Your opponent {run}", "Your opponent drew from the reserve."]
    assert told(table, None, events) == [f"ada {run}", "ada drew from the reserve."]


def test_refused_plays_are_told_to_their_player_alone():
    table = position()
    table.play(1, "5D")
    table.wait(34)
    events = table.play(0, "7H", onto="6D").events + table.play(0, "9C", pile=1).events
    assert told(table, 0, events) == [
        "You tried the seven of hearts on the left. That was 34 ms too late.",
        "You tried the nine of clubs on the right. That was a misplay.",
    ]
    assert told(table, 1, events) == told(table, None, events) == []


def test_what_the_clocks_do_in_words():
    table = speed(hands=("KS 5C", "9H"), centre=("7D", "2D"), sides=("QH", "2H"))
    assert told(table, 0, [Started()]) == [
        "Play started with the seven of diamonds on the left and the two of diamonds on the right."
    ]
    assert told(table, 0, table.wait(11_500)) == [
        "The side piles turned up the queen of hearts on the left and the two of hearts on the right.",
        "You got a hint.",
        "Time ran out. You played the king of spades on the left.",
    ]
    assert told(table, 0, [Started()]) == ["Play started."]
    table.write(Paused(), Resumed())
    assert told(table, 0, table.wait(3_000)) == ["Play started again."]


def test_a_foreign_event_with_a_familiar_name_has_no_cue():
    assert told(position(), 0, [Unknown("beaten", {})]) == []


@pytest.mark.parametrize("viewer", VIEWERS)
def test_every_card_event_of_whole_matches_is_a_sentence(viewer):
    kinds = set()
    for key in range(12):
        for entry, state in simulate(SPEED, {"jokers": key % 2 == 1}, key=key).steps():
            if entry.event.moves_cards:
                [cue] = render.cues(scene(state, viewer), [entry.event], ("Ada", "Bob"))
                assert re.fullmatch(r"[A-Z][a-z]*(,? [a-z]+)+\.", words(cue))
                assert "face-down" not in cue
                kinds.add(entry.event.type)
    assert kinds == {"dealt", "started", "played", "drew", "flipped", "reshuffled"}


def test_matches_share_so_few_parts_that_they_stay_in_the_render_cache():
    parts = {
        piece
        for key in range(20)
        for _, state in simulate(SPEED, key=key).steps()
        for name, piece in scene(state, 0).regions().items()
        if name != "call" and ("hinted", True) not in piece[1]
    }
    assert len(parts) <= 52 * 2 + 16 + 2


@pytest.mark.parametrize(
    ("refusal", "reason"),
    [
        (Refusal("beaten", late_by=0), "Beaten by 0 ms."),
        (Refusal("beaten", late_by=1234), "Beaten by 1234 ms."),
        (Refusal("misplay"), "That does not fit. Locked for a moment."),
        (Refusal("locked"), "Still locked after that misplay."),
        (Refusal("illegal", "one_at_a_time"), "This table plays one card at a time."),
        (Refusal("illegal", "hand_full"), "Your hand is full."),
        (Refusal("illegal", "reserve_empty"), "Your reserve is empty."),
        (Refusal("illegal", "not_in_hand"), "That card is not in your hand."),
    ],
)
def test_refusals_give_their_reason(refusal, reason):
    assert explain(SPEED, refusal) == reason
