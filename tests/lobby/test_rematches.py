import pytest

from games.accounts.models import Block, Player
from games.lifecycle import operations
from games.lobby import rematches
from games.matches.models import Match
from tests.support.matches import is_dealt, make_match, make_player, play
from tests.support.pages import browser_of, words

HTMX = {"HX-Request": "true"}


def lost_by(player, match):
    play(match, until=is_dealt)
    operations.resign(match, player.pk)
    match.refresh_from_db()
    return match


def panel(client, match):
    return client.get(f"/matches/{match.id}/aftermath/").text


def press(client, match):
    return client.post(f"/matches/{match.id}/rematch/", headers=HTMX)


@pytest.fixture
def ended(ada, bob):
    return lost_by(bob, make_match(ada, bob, options={"jokers": True}, rated=True, listed=False))


def test_an_offer_outlives_the_page_and_accepting_takes_both_there(ada, bob, ended):
    assert press(browser_of(bob), ended).status_code == 204
    assert "Rematch offered" in panel(browser_of(bob), ended)
    assert "wants a rematch" in panel(browser_of(ada), ended)
    assert "wants a rematch" in browser_of(ada).get("/lobby/notices/").text
    url = press(browser_of(ada), ended)["HX-Redirect"]
    rematch = Match.objects.get(status="running")
    assert (rematch.options, rematch.rated, rematch.listed) == (ended.options, True, False)
    assert rematch.seed != ended.seed
    followed = browser_of(bob).get(f"/matches/{ended.id}/aftermath/?follow=", headers=HTMX)
    assert followed["HX-Redirect"] == url == rematch.get_absolute_url()
    assert "Go to the rematch" in panel(browser_of(bob), ended)


def test_a_link_only_rematch_is_not_given_away_to_spectators(client, ada, bob, eve, ended):
    assert rematches.ask(ended, ada).id not in panel(browser_of(eve), ended)
    rematch = rematches.ask(ended, bob)
    for outsider in (client, browser_of(eve)):
        assert rematch.id not in outsider.get(f"/matches/{ended.id}/aftermath/?follow=").text
        assert press(outsider, ended).status_code == 403


def test_a_declined_offer_can_be_made_again_by_either(ada, bob, ended):
    browser_of(bob).post(f"/matches/{rematches.ask(ended, ada).id}/cancel/")
    assert "declined the rematch" in panel(browser_of(ada), ended)
    assert "declined" not in panel(browser_of(bob), ended)
    assert rematches.ask(ended, bob).status == "open"
    assert rematches.ask(ended, ada).status == "running"


def test_a_built_in_bot_agrees_at_once_and_a_bot_account_is_invited(ada):
    rematch = rematches.ask(lost_by(ada, make_match(ada, "hard")), ada)
    assert (rematch.status, [seat.name for seat in rematch.seats.all()]) == ("running", ["ada", "Hard Bot"])
    assert rematches.score(lost_by(ada, rematch)).wins == (0, 2)
    robo = make_player("robo", kind="bot")
    assert rematches.ask(lost_by(ada, make_match(ada, robo)), ada).invited == robo


def test_the_score_follows_the_players_across_seats(ada, bob, ended):
    run = [ended]
    for loser in (bob, ada):
        rematches.ask(run[-1], bob)
        run.append(lost_by(loser, rematches.ask(run[-1], ada)))
    assert [rematches.score(match).wins for match in run] == [(1, 0), (0, 2), (1, 2)]
    Match.objects.filter(pk=run[0].pk).update(voided=True)
    Match.objects.filter(pk=run[1].pk).update(winner=None, reason="deadlock")
    assert rematches.score(run[2]) == ((1, 0), 1)
    assert rematches.score(lost_by(ada, make_match(ada, bob))).wins == (0, 1)


def test_the_score_keeps_its_sides_whoever_offers(client, ada, bob, ended):
    match = ended
    for wins, (host, other) in enumerate([(bob, ada), (ada, bob), (bob, ada)], 2):
        rematches.ask(match, host)
        match = lost_by(bob, rematches.ask(match, other))
        assert f"ada {wins} – 0 bob" in words(panel(client, match))
        assert f"ada {wins} – 0 You" in words(panel(browser_of(bob), match))


@pytest.mark.parametrize("pages", [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_rematch_that_was_called_off_breaks_no_run_whichever_page_asks_again(ada, bob, ended, pages):
    rematches.ask(ended, ada)
    operations.resign(called_off := rematches.ask(ended, bob), bob.pk)
    offered_on, accepted_on = ((ended, called_off)[page] for page in pages)
    press(browser_of(bob), offered_on)
    assert "wants a rematch" in panel(browser_of(ada), accepted_on)
    assert "wants a rematch" not in browser_of(ada).get("/lobby/notices/", {"at": accepted_on.id}).text
    press(browser_of(ada), accepted_on)
    second = lost_by(bob, Match.objects.get(status="running"))
    rematches.ask(second, ada)
    third = lost_by(bob, rematches.ask(second, bob))
    assert "data-score" not in panel(browser_of(ada), ended)
    for match, score in ((called_off, "1-0"), (second, "2-0"), (third, "3-0")):
        assert f'data-score="{score}"' in panel(browser_of(ada), match)


@pytest.mark.parametrize("why", ["blocked", "deleted"])
def test_no_rematch_with_somebody_who_cannot_be_played(ada, bob, ended, why):
    if why == "blocked":
        Block.objects.create(blocker=bob, blocked=ada)
    else:
        Player.objects.filter(pk=bob.pk).update(kind="deleted", is_active=False)
    assert 'id="rematch"' not in panel(browser_of(ada), ended)
    assert press(browser_of(ada), ended)["HX-Redirect"] == "/"
    assert Match.objects.count() == 1


def test_no_rematch_before_the_end(ada, bob):
    assert press(browser_of(ada), make_match(ada, bob)).status_code == 404


def test_a_rematch_takes_few_queries(ada, bob, ended, django_assert_max_num_queries):
    rematches.ask(ended, ada)
    second = lost_by(bob, rematches.ask(ended, bob))
    offers, accepts = browser_of(ada), browser_of(bob)
    with django_assert_max_num_queries(13):
        assert "Your rating" in panel(offers, second)
    with django_assert_max_num_queries(37):
        offered = offers.post(f"/matches/{second.id}/rematch/", headers=HTMX | {"HX-Target": "aftermath"})
    assert "Rematch offered" in offered.text
    with django_assert_max_num_queries(46):
        table = press(accepts, second)["HX-Redirect"]
    with django_assert_max_num_queries(16):
        assert 'hx-trigger="load' not in accepts.get(table).text
