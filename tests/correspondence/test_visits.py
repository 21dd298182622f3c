"""What a table tells a player who comes back."""

import pytest

from games.accounts.personal_data import delete_account
from games.boards.templatetags.cards import card_name
from games.chat import talk
from games.correspondence.models import Consent, Visit
from games.lifecycle import operations
from games.lifecycle.start import take_seat
from games.matches import log
from games.rules.dash.events import EdgeTaken
from tests.support.correspondence import SlowRace, give_consent, pass_time
from tests.support.dash import HANDS, STRIPS
from tests.support.matches import make_match
from tests.support.pages import browser_of, seen, words


@pytest.fixture
def race(ada, bob):
    """Ada has the edge of turn 1, and wins every turn."""
    return SlowRace(ada, bob).to_turn(1)


def arrive(race, player, **fields):
    return words(browser_of(player).post(f"{race.url}visit/", fields).json()["story"])


def watch(race, player):
    assert arrive(race, player, watched="true") == ""


def test_the_story_begins_after_ones_own_last_move(race, bob):
    assert arrive(race, bob) == (
        "Since your last visit The Target turned over: the nine of spades. Turn 1: the ace of spades beat the five of "
        "spades, as an ace beats any number. Your opponent won the edge."
    )


def test_a_host_may_look_just_as_the_other_seat_is_taken(ada, bob, monkeypatch):
    match, read = make_match(ada, game="dash", options={"correspondence": True}), log.read

    def overtaken(*arguments):
        entries = read(*arguments)
        monkeypatch.setattr(log, "read", read)
        take_seat(match, bob)
        return entries

    monkeypatch.setattr(log, "read", overtaken)
    assert browser_of(ada).post(f"{match.get_absolute_url()}visit/").json()["waiting"] == "open"


def test_it_names_no_card_that_the_seat_may_not_see(race, bob):
    race.store(EdgeTaken("from_hand", slot=9, card="QS", seat=0)).to_turn(2)
    drawn = race.race.state.board.pile[0]
    race.to_turn(3)
    page, story = seen(race.url, bob).split('id="visit"')[1].split("</section>")[0], arrive(race, bob)
    assert "Your opponent switched a hand card into slot 9." in story
    assert "Your opponent drew a card." in story
    assert "Your opponent drew a card." in page
    for hidden in (drawn, *HANDS[0].split(), *STRIPS[0].split()[3:]):
        assert card_name(hidden) not in story + page


def test_it_tells_a_replaced_target_and_the_first_one(ada, bob):
    race = SlowRace(ada, bob, strips=(STRIPS[0].replace("AS", "X1"), STRIPS[1]), jokers=True).to_turn(1)
    story = arrive(race, bob)
    assert "The Target turned over: the nine of spades." in story
    assert f"A joker changed the Target to the {card_name(race.race.state.board.target)}." in story


def test_it_tells_a_move_that_the_clock_made_and_the_result(race, ada, bob):
    arrive(race, ada)
    pass_time(hours=1)
    drawn = race.race.state.board.pile[0]
    race.store(EdgeTaken("draw", card=drawn, seat=0, auto=True))
    operations.resign(race.match, bob.pk)
    assert arrive(race, ada) == (
        f"Since your last visit Time ran out. You drew the {card_name(drawn)}. You won. The match ended by resignation."
    )


def test_a_reload_tells_it_again_for_a_while(race, bob):
    story = arrive(race, bob)
    pass_time(minutes=6)
    assert arrive(race, bob) == story
    assert story in words(seen(race.url, bob))
    pass_time(minutes=6)
    assert arrive(race, bob) == ""


def test_a_page_that_is_never_looked_at_uses_nothing_up(race, bob):
    assert "Turn 1: the ace" in seen(race.url, bob)
    pass_time(hours=1)
    assert "Turn 1: the ace" in arrive(race, bob)


def test_what_was_watched_is_not_told(race, bob):
    first = arrive(race, bob)
    watch(race.to_turn(2), bob)
    assert arrive(race, bob) == first
    story = arrive(race.to_turn(3), bob)
    assert [turn for turn in (1, 2, 3) if f"Turn {turn}" in story] == [3]


def test_news_joins_a_story_that_is_still_fresh(race, bob):
    first = arrive(race, bob)
    story = arrive(race.to_turn(2), bob)
    assert story.startswith(first)
    assert "Turn 2" in story


def test_it_points_to_the_chat_if_the_opponent_had_the_last_word(race, ada, bob):
    line = talk.say(race.match, ada, "Good luck")
    assert "written in the chat" in arrive(race, bob)
    assert "written in the chat" not in arrive(race, ada)
    talk.hide(line)
    assert "written in the chat" not in arrive(race, bob)


def test_the_bar_says_whose_move_it_is(race, ada, bob):
    def waiting(player, url=race.url):
        state = browser_of(player).post(f"{url}visit/").json()["waiting"]
        assert f'data-waiting="{state}"' in seen(url, player)
        return state

    assert (waiting(ada), waiting(bob)) == ("mine", "theirs")
    race.store(EdgeTaken("in_strip", slots=(8, 9), seat=0))
    assert waiting(ada) == "reveal"
    operations.resign(race.match, bob.pk)
    assert waiting(ada) == "ended"
    assert waiting(ada, make_match(ada, game="dash", options={"correspondence": True}).get_absolute_url()) == "open"


def test_only_its_players_visit_and_only_a_correspondence_table(race, ada, bob, eve):
    live = make_match(ada, bob).get_absolute_url()
    for url, viewer in ((race.url, eve), (race.url, None), (live, ada)):
        assert browser_of(viewer).post(f"{url}visit/").status_code == 404
        assert 'id="visit"' not in seen(url, viewer)


def test_visits_and_consent_are_handed_over_and_go_with_the_account(race, ada, bob):
    arrive(race, ada)
    key = give_consent(ada).key
    download = browser_of(ada).get("/accounts/data.json")
    assert [(row["match"], row["result_seen"]) for row in download.json()["correspondence_visits"]] == [
        (race.match.id, False)
    ]
    assert [row["wanted"] for row in download.json()["mail_consent"]] == [True]
    assert key not in download.text
    delete_account(ada)
    assert not Consent.objects.exists()
    assert [visit.player for visit in Visit.objects.all()] == [bob]
    assert "Your match against Deleted player has ended" in words(seen("/", bob))
