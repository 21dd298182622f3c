"""What a table's page and its result offer, by the kind of match."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from games.matches.models import Match
from games.ratings.models import Result
from tests.support.matches import make_match, play, played_match
from tests.support.pages import browser_of, seen, words

CHALLENGE = "Challenge a friend to this deal"


def offers(match, viewer):
    return seen(f"/matches/{match.id}/aftermath/", viewer)


@pytest.mark.parametrize("with_bot", [True, False])
def test_what_is_there_for_strangers_is_left_out_against_a_bot(ada, bob, with_bot):
    match = make_match(ada, "easy" if with_bot else bob)
    page = seen(match.get_absolute_url(), ada)
    for markup in ('id="chat"', ">Report<", f"<code>{match.commitment}", 'role="timer"', 'data-move="ready"'):
        assert (markup in page) != with_bot, markup
    assert ("data-says-ready" in page) == with_bot
    assert 'class="in-short"' in page
    assert "data-says-ready" not in seen(match.get_absolute_url(), None)


def test_the_time_shown_is_the_one_that_is_kept(ada):
    match = make_match(ada, "easy")
    play(match, levels=("hard", "easy"))
    kept = Result.objects.get(match=match, player=ada).winning_seconds
    shown = re.search(r"<dd data-time>([\d.]+) s", seen(match.get_absolute_url(), ada))[1]
    assert float(shown) == pytest.approx(kept, abs=0.051)


def test_a_win_offers_the_next_level_and_is_not_sent_again_while_nothing_changes(ada):
    match = make_match(ada, "easy")
    play(match, levels=("hard", "easy"))
    panel = offers(match, ada)
    assert re.search(f"Next level .*Play again Review {CHALLENGE}", words(panel))
    assert "csrfmiddlewaretoken" in panel
    have = re.search(r'name="have" value="(\w+)"', panel)[1]
    assert browser_of(ada).get(f"/matches/{match.id}/aftermath/", {"have": have}).status_code == 204


def test_a_match_without_a_replay_offers_neither_review_nor_its_deal(ada, bob):
    match = played_match(ada, bob)
    Match.objects.filter(pk=match.pk).update(has_replay=False)
    assert words(offers(match, ada)).endswith("Play again Lobby")


def test_a_private_match_keeps_its_result_and_its_deal_to_itself(ada, bob):
    match = played_match(ada, "easy", private_until=timezone.now() + timedelta(hours=1))
    assert "Review" in offers(match, ada)
    assert CHALLENGE not in offers(match, ada)
    for path in ("", "aftermath/"):
        assert browser_of(bob).get(match.get_absolute_url() + path).status_code == 404


def test_both_people_are_told_of_known_cards_before_they_say_ready(ada, bob):
    source = played_match(ada, bob)
    table = browser_of(ada).post(f"/matches/{source.id}/from/12/", {"seat": 1, "friend": "on"}).url
    browser_of(bob).post(table + "join/")
    for player in (ada, bob):
        page = seen(table, player)
        panel = page.split('class="table-call"')[1].split('class="board-area"')[0]
        assert 'data-move="ready"' in panel
        assert "may be known" in panel
        assert "<code>" not in page
    match = Match.objects.get(status="running")
    play(match)
    assert "Play again" not in offers(match, ada)
    assert 'id="receipt"' not in browser_of().get(table + "replay/", follow=True).text
