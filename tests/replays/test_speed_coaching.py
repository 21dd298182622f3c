"""Speed's habits and move list as a page. Their figures are tested with the rules."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.engine.events import Paused, Resumed
from games.engine.moves import Resign
from games.matches.models import Match, Seat
from games.replays.records import store
from games.rules.speed.events import Misplayed
from tests.replays.pages import address, words
from tests.rules.speed import modelled
from tests.support.reviews import store_review
from tests.support.table import Table, speed

pytestmark = pytest.mark.django_db

OTHER_HAND = "QS QH QD QC JS"


def reviewed(table, player=None, seat=0):
    match = store(table.record(), imported=False, listed=False)
    Seat.objects.filter(match=match, number=seat).update(player=player)
    store_review(match)
    return match


def played(player, *habits, key=1, **options):
    return reviewed(modelled.play(key, habits, **options)[0], player)


def sections(client, match, view=0):
    """Each player's habits, with the views in which they show."""
    page = client.get(address(match, 5, view)).text
    found = re.findall(r'review-habits seat-\d"(?: data-in-views="(.*?)")?>(.*?)</section>', page, re.S)
    return [(views or "always", text) for views, text in found]


def own_words(client, match):
    return words(sections(client, match)[0][1])


def test_the_review_leads_with_the_habits_and_links_to_their_moments(client, ada):
    match = played(ada, "draw", "runs")
    client.force_login(ada)
    page, (first, second) = client.get(address(match, 5, 1)).text, store_review(match).habits[0].found
    titles = ["Where you lost time", f"Slow to draw {first.ms / 1000:.1f} s", "Runs split up", "Who was", "Moments to"]
    places = [words(page).index(title) for title in titles]
    assert places == sorted(places)
    links = re.findall(r'href="\?step=(\d+)&amp;view=0"', sections(client, match, 1)[0][1])
    assert links == [str(loss.seq) for loss in first.worst + second.worst]


def test_a_player_gets_their_own_habits_and_anybody_else_those_of_the_view(client, bob):
    match = reviewed(modelled.play(1, ("draw",))[0], bob, seat=1)
    shown = {view: [(views, " open>" in text) for views, text in sections(client, match, view)] for view in (0, "all")}
    assert shown == {0: [("all 0", True), ("all 1", False)], "all": [("all 0", False), ("all 1", False)]}
    client.force_login(bob)
    (always, own), (only_in, other) = sections(client, match)
    assert (always, only_in) == ("always", "all")
    assert "Where you lost time No habit stood out" in words(own)
    assert "Slow to draw" in other


def test_earlier_matches_are_compared_for_their_own_player_alone(client, ada, bob):
    for key in (1, 2):
        played(ada, "draw", key=key)
    match = played(ada, "right_pile")
    played(ada, "right_pile", key=2)
    for reader in (None, bob, ada):
        if reader:
            client.force_login(reader)
        assert ("earlier" in "".join(text for _, text in sections(client, match))) == (reader == ada)
    assert "This is new: it showed in none of 2 earlier matches." in own_words(client, match)
    assert "Slow to draw. It showed in 2 of 2 earlier matches, but not in this one." in own_words(client, match)


def test_only_like_is_compared_with_like(client, ada, bob):
    resigned = Table("speed").deal()
    resigned.wait(5_000)
    resigned.send(0, Resign())
    reviewed(resigned, ada)
    played(ada, auto_draw=True)
    played(bob)
    Match.objects.filter(pk=played(ada).pk).update(has_replay=False)
    client.force_login(ada)
    assert "In your last" not in own_words(client, played(ada, "draw", timed=False))
    assert "It showed in 1 of 1 earlier match too" in own_words(client, played(ada, "draw", key=2))


def test_the_comparison_takes_as_many_queries_for_any_number_of_matches(client, ada):
    client.force_login(ada)
    matches, counts = [played(ada, key=key) for key in range(13)], []
    own_words(client, matches[0])
    for match, said in [(matches[1], "In your last match"), (matches[12], "In your last 10 matches")]:
        with CaptureQueriesContext(connection) as queries:
            assert said in own_words(client, match)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_record_without_times_is_told_what_can_be_counted(client):
    table = speed(hands=("5H 6H 7H KH KS", OTHER_HAND), centre=("4D", "2D"))
    for card in ("5H", "6H", "7H"):
        table.play(0, card)
    table.send(1, Resign())
    first, second = (words(text) for _, text in sections(client, reviewed(table)))
    assert "Runs split up 2 times" in first
    assert first.endswith("Step 4 Step 5 Try it again from here")
    assert "Without times" in second


def test_the_move_list_says_each_line_in_words_and_leads_to_its_end(client):
    table = speed(hands=("5H 6H 7H KH KS", OTHER_HAND), centre=("4D", "2D"))
    for card in ("5H", "6H"):
        table.wait(700)
        table.play(0, card)
    table.send(1, Resign())
    page = client.get(address(reviewed(table), 5)).text
    [line] = re.findall(r'<li data-seq="4" aria-current="step">(.*?)</li>', page, re.S)
    assert 'data-step="5"' in line
    assert "ada played the five of hearts and the six of hearts on the left." in words(line)


def test_the_page_does_not_grow_with_the_log(client):
    sizes = []
    for rounds in (100, 900):
        table = speed(hands=("5H 6H 7H KH KS", OTHER_HAND), centre=("4D", "9D"))
        table.write(*[Misplayed(0, 0, ("KH",)), Paused(), Resumed()] * rounds)
        table.send(1, Resign())
        page = client.get(address(reviewed(table), 3)).text
        assert "Only the first are listed." in page
        sizes.append(page.count("<"))
    assert sizes[0] == sizes[1]
