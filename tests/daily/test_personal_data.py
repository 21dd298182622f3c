from games.accounts.personal_data import delete_account
from games.daily import tries
from games.daily.models import Answer, FirstTry
from tests.daily.test_puzzle_pages import answer
from tests.support.daily import RIGHT
from tests.support.matches import play
from tests.support.pages import browser_of


def test_tries_and_answers_are_handed_over_and_go_with_the_account(ada):
    client = browser_of(ada)
    answer(client)
    play(match := tries.play(ada))
    data = client.get("/accounts/data.json").json()
    assert [(each["date"], each["match"]) for each in data["daily_deals"]] == [("2026-03-10", match.id)]
    assert [(each["date"], each["edge"], each["right"]) for each in data["puzzles"]] == [("2026-03-10", RIGHT, True)]
    delete_account(ada)
    assert not Answer.objects.exists()
    assert not FirstTry.objects.exists()
