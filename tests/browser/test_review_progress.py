"""A replay whose review is not ready. The server's worker is stopped for as long as the test needs it to be slow."""

import os
import re
import signal
import sys

import pytest
from playwright.sync_api import expect

from tests.support import workers
from tests.support.access import serious_faults

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def go_on(site, visit):
    """No review is finished until this is called."""
    expect(visit(f"/matches/{workers.imports(site)[0]}/replay/").locator("#review[data-ready]")).to_be_attached()
    os.kill(worker := workers.review_worker(site), signal.SIGSTOP)
    yield lambda: os.kill(worker, signal.SIGCONT)
    os.kill(worker, signal.SIGCONT)


def loaded(page):
    page.wait_for_selector("#replay[data-loaded]")
    return page


def step_of(page):
    return int(re.search(r"step=(\d+)", page.locator("#moment").input_value())[1])


@pytest.mark.parametrize(("game", "size"), [("speed", "phone"), ("dash", "laptop"), ("dash", "sideways")])
def test_progress_gives_way_to_a_review_that_works_at_the_present_step(site, visit, go_on, game, size):
    first, second = workers.imports(site, 2, game)
    ahead = visit(f"/matches/{first}/replay/")
    expect(ahead.locator("#review-graph")).to_have_text("The review is being worked out.", use_inner_text=True)
    page = loaded(visit(f"/matches/{second}/replay/?step=5&view=0", size=size))
    expect(page.locator("#review-graph")).to_contain_text("waiting behind 1 other.")
    expect(page.get_by_text("Download the review")).to_be_hidden()
    assert not serious_faults(page)
    for key in ["End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "v"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("view=1"))
    step, place = step_of(page), page.locator("#play").bounding_box()

    go_on()
    graph = page.locator("#review-graph [data-scrubs]")
    # The worker has a low priority, so on a busy machine it gets a tenth of a core.
    expect(graph).to_be_visible(timeout=90_000)
    expect(page.locator("#review[data-ready] h2:visible").first).to_be_visible()
    expect(page.get_by_text("Download the review")).to_be_visible()
    assert (step_of(page), page.locator("#play").bounding_box()) == (step, place)
    time = page.get_by_role("slider").input_value()
    expect(graph.locator(".playhead")).to_have_attribute("transform", f"translate({time})")
    seqs = page.locator("#review-graph [data-follows] > *").evaluate_all("rows => rows.map((row) => +row.dataset.seq)")
    marked = page.locator("#review-graph [data-follows] > [aria-current]")
    expect(marked).to_have_attribute("data-seq", str(max(seq for seq in seqs if seq <= step)))

    page.evaluate("window.sameDocument = true")
    graph.click()
    assert 1 < step_of(page) < step
    link = page.locator("#review a[data-step]:visible").first
    link.click()
    expect(page).to_have_url(re.compile(f"step={link.get_attribute('data-step')}&"))
    # The view that the page opened with was kept from before the review came.
    page.locator("[data-view='0']").click()
    expect(page).to_have_url(re.compile("view=0"))
    expect(graph).to_be_visible()
    assert page.evaluate("window.sameDocument")


def test_without_scripts_a_link_reloads_the_same_step(site, visit, go_on):
    [match_id] = workers.imports(site)
    page = visit(f"/matches/{match_id}/replay/?step=9&view=1", java_script_enabled=False)
    go_on()
    expect(visit(f"/matches/{match_id}/replay/").locator("#review[data-ready]")).to_be_attached()
    page.get_by_role("link", name="Reload to see it").click()
    expect(page.locator("[data-scrubs]")).to_be_visible()
    expect(page).to_have_url(re.compile(r"\?step=9&view=1$"))


def test_the_page_asks_on_after_a_lost_answer_and_stops_once_the_match_is_taken_down(site, visit, go_on):
    [match_id] = workers.imports(site)
    page = visit(f"/matches/{match_id}/replay/")
    with page.expect_event("requestfailed"):
        page.route("**/replay/review/*", lambda route: route.abort(), times=1)
    site.run("Match.objects.filter(pk=id).update(has_replay=False)", id=match_id)
    expect(page.locator("#review-graph")).to_contain_text("could not be loaded")
    expect(page.locator("[data-pending]")).to_have_count(0)


def race_against_hard(site, visit):
    """The page, the match's ID, and the edges that the bot took."""
    match_id = site.match("ada", "hard", game="dash", seed=5)
    page = visit(f"/matches/{match_id}/", "ada", reduced_motion="reduce")
    page.wait_for_selector("#table[data-connection=open]")
    for control in ("[data-does=suggest]", "[data-does=lay]"):
        page.locator(control).click()
    while True:
        page.wait_for_selector("[data-may=edge], .banner", state="attached", timeout=90_000)
        if page.locator(".banner").count():
            break
        turn = page.locator("[data-may=edge]").get_attribute("data-turn")
        for control in ("[data-place=hand-0-1]", "[data-place=target]", "[data-does=confirm]"):
            page.locator(control).click()
        page.wait_for_selector(f"[data-may=edge][data-turn='{turn}']", state="detached")
    edges = [event for event in site.events(match_id) if event["type"] == "edge_taken" and event["seat"] == 1]
    return page, match_id, edges


def test_a_race_against_hard_ends_in_a_review(site, visit):
    site.player("ada")
    # The browser's nonce changes the deal, and now and then the bot wins no turn.
    races = (race_against_hard(site, visit) for _ in range(5))
    page, match_id, edges = next(race for race in races if race[2])
    assert {edge.get("auto", False) for edge in edges} == {False}
    page.goto(f"/matches/{match_id}/replay/")
    expect(page.locator("#review-graph [data-scrubs]")).to_be_visible()
