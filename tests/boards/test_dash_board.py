import re

import pytest
from django.template.loader import render_to_string

from games.boards import render
from games.engine.events import Ended, Unknown
from games.engine.moves import Refusal
from games.engine.scene import scene
from games.engine.simulate import simulate
from games.engine.state import MatchState
from games.live.consumers import explain
from games.rules import GAMES
from games.rules.dash.events import Arranged, EdgeTaken, StripSet
from tests.support.dash import HANDS, STRIPS, Race
from tests.support.pages import words

DASH = GAMES["dash"]
VIEWERS = (0, 1, None, "all")


def drawn(state, viewer):
    return {name: render.html(piece) for name, piece in scene(state, viewer).regions().items()}


def told(race, viewer, last=1):
    return [words(cue) for cue in render.cues(scene(race.state, viewer), race.events[-last:], ("ada", "bob"))]


def codes(html):
    return set(re.findall(r"\b(?:[A2-9TJQK][SHDC]|X[12])\b", html))


def opening(first, second):
    """A race whose first turn is these two cards."""
    return Race((first + STRIPS[0][2:], second + STRIPS[1][2:]), jokers=True).to_turn(1)


@pytest.mark.parametrize("viewer", VIEWERS)
@pytest.mark.parametrize("playable", [True, False])
def test_the_page_has_one_element_for_each_region_and_buttons_only_for_a_player(viewer, playable):
    empty = scene(MatchState(DASH, DASH.defaults), viewer)
    regions = empty.regions()
    page = render_to_string("rules/dash/board.html", render.board_context(empty, regions) | {"playable": playable})

    assert [name for name in regions if page.count(f' id="{name}"') != 1] == []
    assert ("<button" in page) == playable
    assert drawn(Race().to_turn(10).state, viewer).keys() == regions.keys()


@pytest.mark.parametrize("key", range(4))
def test_the_markup_holds_exactly_the_cards_that_the_viewer_may_see_now(key):
    for entry, state in simulate(DASH, {"jokers": True}, ("hard", "easy"), key).steps():
        if not (board := state.board):
            continue
        face_up = {*board.strips[0][: board.turn], *board.strips[1][: board.turn], *[board.target] * board.started}
        own = [{*board.hands[seat], *board.strips[seat]} for seat in (0, 1)]
        allowed = {0: own[0], 1: own[1], None: set(), "all": {*own[0], *own[1], board.target, *board.pile}}
        for viewer in VIEWERS:
            cues = render.cues(scene(state, viewer), [entry.event], ("ada", "bob"))
            assert codes(" ".join([*drawn(state, viewer).values(), *cues])) == face_up | allowed[viewer]


def test_a_card_hidden_again_is_marked_as_seen_for_its_owner_and_gone_for_the_others():
    race = Race().to_turn(1).add(EdgeTaken("in_strip", slots=(1, 9), seat=0))

    mine = drawn(race.state, 0)
    assert codes(mine["slot-0-9"]) == {"AS"}
    assert "seen by the opponent" in mine["slot-0-9"]
    assert "seen by the opponent" not in mine["slot-0-8"]
    for viewer in (1, None):
        theirs = drawn(race.state, viewer)
        assert "AS" not in codes(" ".join(theirs.values()))
        assert "switched" in theirs["slot-0-9"]
        assert "seen" not in theirs["slot-0-9"]


def test_an_arrangement_shows_to_its_player_alone_and_has_no_cue():
    race = Race()
    before = [drawn(race.state, viewer) for viewer in (1, None)]
    race.add(Arranged(0, (None,) * 9 + ("KH",)))

    assert codes(drawn(race.state, 0)["slot-0-10"]) == {"KH"}
    assert [drawn(race.state, viewer) for viewer in (1, None)] == before
    assert [told(race, viewer) for viewer in VIEWERS] == [[]] * 4


@pytest.mark.parametrize(
    ("target", "outlook"),
    [
        ("9H", "Match Slot 10 fits the Target"),
        ("9S", "No match Needs J, Q, K of spades"),
        ("X1", "No match A joker has no suit"),
    ],
)
def test_a_player_is_told_whether_their_last_card_matches(target, outlook):
    state = Race(target=target, jokers=True).start().state

    assert words(drawn(state, 0)["outlook"]) == outlook
    marked = [viewer for viewer in VIEWERS if "matches the Target" in drawn(state, viewer)["slot-0-10"]]
    assert marked == ([0, "all"] if target == "9H" else [])


def test_only_the_player_with_the_edge_gets_choices_and_they_list_what_would_match():
    state = Race().to_turn(1).state
    matching = re.search(r'data-matching="(.*?)"', drawn(state, 0)["choices"])[1].split()

    assert {"KH:4H", "QS:9S", "JD:9D"} <= set(matching)
    assert not {"KH:9S", "AS:9S", "KH:KH"} & set(matching)
    assert [drawn(state, viewer)["choices"] for viewer in (1, None, "all")] == [""] * 3


def test_the_suggestion_is_ten_of_the_players_cards():
    suggested = re.search(r'data-suggestion="(.*?)"', drawn(Race().state, 1)["choices"])[1].split()

    assert len(set(suggested)) == 10
    assert set(suggested) <= {*STRIPS[1].split(), *HANDS[1].split()}


@pytest.mark.parametrize(
    ("cards", "line", "cue"),
    [
        ("3H 9C", "The 3 slips past the 9.", "the three of hearts slipped past the nine of clubs. ada won the edge."),
        ("9C 3H", "The 3 slips past the 9.", "the three of hearts slipped past the nine of clubs. bob won the edge."),
        ("9C TH", "The 10 outruns the 9.", "the ten of hearts outran the nine of clubs, a lower number. bob won"),
        ("AS TH", "The ace beats the 10,", "the ace of spades beat the ten of hearts, as an ace beats any number. ada"),
        ("AS JS", "The jack beats the ace,", "the jack of spades beat the ace of spades, as any face does. bob won"),
        ("JS 3S", "The 3 beats the jack of its own suit.", "the three of spades beat the jack of spades, a face of"),
        ("JS 3H", "The 3 ties with a jack of another suit.", "the three of hearts tied with the jack of spades, a"),
        ("JS KD", "Two faces always tie.", "the jack of spades tied with the king of diamonds, as two faces do."),
        ("3S 3H", "Equal numbers tie.", "the three of spades tied with the three of hearts, its equal."),
        ("3S X1", "A joker ties, and changes the Target.", "the three of spades tied with the joker, as a joker ties"),
    ],
)
def test_each_reveal_is_explained(cards, line, cue):
    race = opening(*cards.split())

    assert words(drawn(race.state, None)["commentary"]).startswith(line)
    assert told(race, None, last=2)["X1" not in cards].startswith(f"Turn 1: {cue}")


@pytest.mark.parametrize(
    ("edge", "mine", "theirs"),
    [
        (EdgeTaken("draw", card="3S", seat=0), "drew the three of spades.", "drew a card."),
        (EdgeTaken("draw", card="3S", seat=0, auto=True), "drew the three of spades.", "drew a card."),
        (
            EdgeTaken("from_hand", slot=10, card="QS", seat=0),
            "switched the queen of spades into slot 10.",
            "switched a hand card into slot 10.",
        ),
        (EdgeTaken("in_strip", slots=(1, 9), seat=0), "switched slots 1 and 9.", "switched slots 1 and 9."),
        (
            EdgeTaken("target", card="4H", seat=0),
            "made the four of hearts the Target.",
            "made the four of hearts the Target.",
        ),
    ],
)
def test_an_edge_is_told_as_far_as_each_viewer_may_know(edge, mine, theirs):
    race = Race().to_turn(1).add(edge)
    late = "Time ran out. " if edge.auto else ""

    assert [told(race, viewer) for viewer in VIEWERS] == [
        [f"{late}You {mine}"],
        [f"{late}Your opponent {theirs}"],
        [f"{late}ada {theirs}"],
        [f"{late}ada {mine}"],
    ]


def test_the_start_is_told():
    assert told(Race().start(), 0, last=4) == [
        "Fifteen cards were dealt to each player.",
        "You laid a strip.",
        "Your opponent laid a strip.",
        "The Target turned over: the nine of spades.",
    ]
    late = Race().add(StripSet(tuple(STRIPS[0].split()), seat=0, auto=True))
    assert told(late, 0) == ["You ran out of time, and the clock laid the strip."]


def test_a_foreign_event_with_a_familiar_name_has_no_cue():
    assert told(Race().add(Unknown("revealed", {})), 0) == []


@pytest.mark.parametrize(
    ("last", "target", "ending", "cue"),
    [
        ("QC", "9C", "matched", "the queen of clubs matched the Target, and the king of hearts did not."),
        ("QH", "9H", "crash", "the king of hearts and the queen of hearts both matched the Target."),
        ("QC", "9S", "brakes", "neither the king of hearts nor the queen of clubs matched the Target."),
    ],
)
def test_each_finish_has_its_own_ending(last, target, ending, cue):
    race = Race((STRIPS[0], STRIPS[1][:-2] + last), target).to_turn(10)
    markup = drawn(race.state, None)["race"]

    assert f'data-ending="{ending}"' in markup
    assert ('data-ahead="1"' in markup) == (ending == "matched")
    assert told(race, None, last=2)[0] == f"Turn 10: {cue}"


def test_a_race_that_is_given_up_has_no_finish_and_no_choices():
    regions = drawn(Race().to_turn(3).add(Ended(1, "resigned")).state, 0)

    assert "data-ending" not in regions["race"]
    assert regions["choices"] == ""
    assert words(regions["commentary"]).endswith("The race ended early.")


def test_each_of_dashs_refusals_has_a_sentence_of_its_own():
    causes = ["not_your_edge", "strip_laid", "ten_cards", "same_slot", "too_many_drafts", "not_in_hand", ""]

    assert len({explain(DASH, Refusal("illegal", cause)) for cause in causes}) == len(causes)


@pytest.mark.parametrize("viewer", VIEWERS)
def test_a_tie_stays_explained_after_the_next_reveal(viewer):
    race = opening("JS", "5C")
    assert words(drawn(race.state, viewer)["last-tie"]) == ""
    regions = drawn(race.to_turn(3).state, viewer)
    tie = "Turn 1: The 5 ties with a jack of another suit."
    assert words(regions["last-tie"]) == tie
    assert words(regions["past-turns"]).startswith(f"{tie} Turn 2: The ace beats the 5, as it does any number. Turn 3:")


@pytest.mark.parametrize(
    ("edge", "did"),
    [
        (EdgeTaken("draw", card="3S", seat=0), "drew a card."),
        (EdgeTaken("from_hand", slot=10, card="QS", seat=0), "switched a hand card into slot 10."),
        (EdgeTaken("in_strip", slots=(1, 9), seat=0), "switched slots 1 and 9."),
        (EdgeTaken("target", card="4H", seat=0), "made the four of hearts the Target."),
    ],
)
def test_the_commentary_has_an_edge_whole_for_a_player_and_for_a_spectator(edge, did):
    race = Race().to_turn(1).add(edge)
    assert words(drawn(race.state, 0)["commentary"]).endswith(f"You {did} Orange {did}")
    assert words(drawn(race.state, 1)["commentary"]).endswith(f"Your opponent {did} Orange {did}")


def test_a_draw_that_the_clock_made_is_not_called_the_players():
    race = Race().to_turn(1)
    race.add(*DASH.rules.auto_move(race.state.board, 0))
    assert words(drawn(race.state, 0)["commentary"]).endswith("Time ran out, so the clock drew a card.")
