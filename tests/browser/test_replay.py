"""With seed 5, Speed is dealt at step 4 and starts at step 5. Seat 0 holds the queen of hearts, seat 1 the ace."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.replay_pages import control, import_file
from tests.support.access import serious_faults

HEAR_CUES = """() => {
  window.heard = [];
  document.addEventListener("board:changed", ({ detail }) => heard.push(...detail.cues.map((cue) => cue.dataset.cue)));
}"""
CARDS = """() => [...document.querySelectorAll("#stage [id]:not(#speed) [data-card]")].map((c) => c.dataset.card)"""
# Not links inside a sentence, nor the graph, for which the scrubber stands in.
SMALL_CONTROLS = """() => [...document.querySelectorAll("main :is(a, button, input, select, summary):not(svg *)")]
  .filter((control) => control.checkVisibility() && !control.matches("p > a:not(.button)"))
  .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
  .map((control) => `${control.offsetWidth}x${control.offsetHeight} ${control.outerHTML.slice(0, 100)}`)"""


@pytest.fixture(scope="module")
def replays(site):
    site.player("ada"), site.player("bob")
    ids = {game: site.match("ada", "bob", game=game, seed=5) for game in ("speed", "dash")}
    site.run("for id in ids: play(Match.objects.get(pk=id), levels=('medium', 'easy'))", ids=list(ids.values()))
    review = "from tests.support.reviews import store_review\nfor id in ids: store_review(Match.objects.get(pk=id))"
    site.run(review, ids=list(ids.values()))
    return {game: f"/matches/{match_id}/replay/" for game, match_id in ids.items()}


def loaded(page):
    page.wait_for_selector("#replay[data-loaded]")
    return page


def expect_at(page, step, view):
    expect(page).to_have_url(re.compile(rf"\?step={step}&view={view}(&|$)"))


def frames_of(page, replay, view):
    return page.request.get(f"{replay}frames.json?view={view}").json()


@pytest.mark.parametrize("scripts", [True, False], ids=["scripts on", "scripts off"])
def test_every_control_leads_to_its_step(visit, replays, scripts):
    page = visit(f"{replays['speed']}?step=5&view=0", java_script_enabled=scripts)
    data = frames_of(page, replays["speed"], "all")
    for name, step in [("Next", 6), ("Back", 5), ("Last", len(data["frames"])), ("First", 1)]:
        control(page, name).click()
        expect_at(page, step, 0)
    page.locator("#moves [data-cue=started]").click()
    expect_at(page, 5, 0)
    expect(page.locator("#moves [aria-current]")).to_contain_text("Play started")
    expect(page.locator("#stage [data-card=QH]")).to_be_visible()
    expect(page.locator("#stage [data-card=AH]")).to_have_count(0)

    control(page, "As bob").click()
    expect_at(page, 5, 1)
    expect(page.locator("#stage [data-card=AH]")).to_be_visible()
    expect(page.locator("#stage [data-card=QH]")).to_have_count(0)
    control(page, "All cards").click()
    expect_at(page, 5, "all")

    page.get_by_role("slider").fill(str(data["frames"][19]["time"]))
    if not scripts:
        page.get_by_role("button", name="Go").click()
    expect_at(page, 20, "all")
    stretch = page.locator("[data-scrubs] a").nth(3)
    step = stretch.get_attribute("data-step")
    stretch.click(position={"x": 1, "y": 5})
    expect_at(page, step, "all")

    control(page, "4×").click()
    expect_at(page, step, "all&pace=4")
    control(page, "Play").click()
    expect(page).not_to_have_url(re.compile(f"step={step}&"))


@pytest.mark.parametrize("game", ["speed", "dash"])
def test_the_address_gives_the_board_that_the_keys_led_to(visit, replays, game):
    page = loaded(visit(f"{replays[game]}?step=4&view=0"))
    page.keyboard.press("End")
    for key in [*["ArrowLeft"] * 7, "ArrowRight", "v"]:
        page.keyboard.press(key)
    expect_at(page, r"\d+", 1)
    cards, move = page.evaluate(CARDS), page.locator("#moves [aria-current]").inner_text()
    page.reload()
    assert len(cards) > 2
    assert page.evaluate(CARDS) == cards
    assert page.locator("#moves [aria-current]").inner_text() == move
    expect(page.locator("#moves [aria-current]")).to_be_in_viewport()
    loaded(page).keyboard.press("Home")
    expect_at(page, 1, 1)


def test_dash_steps_by_turn(visit, replays):
    page = loaded(visit(f"{replays['dash']}?step=4&view=all"))
    for _ in range(3):
        page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#moves [aria-current]")).to_contain_text("Turn 3")
    control(page, "Previous turn").click()
    expect(page.locator("#moves [aria-current]")).to_contain_text("Turn 2")
    expect(page.locator(".review-now > :visible")).to_have_count(1)


@pytest.mark.parametrize("game", ["speed", "dash"])
def test_playback_keeps_time_with_late_timers_and_no_network(visit, replays, game):
    page = visit("/replays/")
    page.clock.install(time=0)
    page.goto(f"{replays[game]}?step=4&view=0&pace=4")
    frames = frames_of(loaded(page), replays[game], 0)["frames"]
    page.clock.pause_at(3600)
    page.context.set_offline(True)
    page.evaluate(HEAR_CUES)
    page.keyboard.press("Space")
    for jump in range(1, 13):
        # Every timer rings late, by up to 310 ms.
        page.clock.fast_forward(310)
        due = sum(frame["time"] <= frames[3]["time"] + jump * 310 * 4 for frame in frames)
        assert page.get_by_role("slider").get_attribute("aria-valuetext") == f"Step {due} of {len(frames)}"
    assert page.evaluate("heard") == re.findall(r'data-cue="(\w+)"', "".join(frame["cues"] for frame in frames[4:due]))
    page.clock.fast_forward(100_000)
    expect(control(page, "Play")).to_be_visible()
    expect(page.locator("#moves [aria-current] [data-cue=ended]")).to_be_in_viewport()


def test_on_a_slow_link_early_presses_count_and_later_ones_need_no_request(visit, replays):
    page, held, requests = visit("/replays/"), [], []
    link = {"offline": False, "latency": 200, "downloadThroughput": -1, "uploadThroughput": -1}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", link)
    page.route("**/frames.json*", lambda route: held.append(route))
    with page.expect_request("**/frames.json*"):
        page.goto(f"{replays['speed']}?step=5&view=all")
    page.on("request", lambda request: requests.append(request.url))
    page.keyboard.press("ArrowRight")
    control(page, "Next").click()
    held[0].continue_()
    expect_at(page, 7, "all")
    page.keyboard.press("ArrowRight")
    expect_at(page, 8, "all")
    assert [url for url in requests if "/matches/" in url] == []


def test_if_the_frames_never_come_the_links_still_work(visit, replays):
    page = visit("/replays/")
    page.route("**/frames.json*", lambda route: route.abort())
    page.goto(f"{replays['speed']}?step=5&view=all")
    control(page, "Next").click()
    expect_at(page, 6, "all")


@pytest.mark.parametrize("start", ["address", "button", "key"])
def test_without_the_frames_play_says_so_and_tries_again(visit, replays, start):
    page = visit("/replays/", size="phone")
    page.route("**/frames.json*", lambda route: route.fulfill(status=503))
    page.goto(f"{replays['speed']}?step=5&view=all{'&play=1' * (start == 'address')}")
    notice = page.get_by_text("Playback could not be loaded")
    expect(notice).to_be_in_viewport(ratio=1)
    if start != "address":
        with page.expect_response("**/frames.json*"):
            control(page, "Play").click() if start == "button" else page.keyboard.press("Space")
    expect(control(page, "Play")).not_to_have_attribute("aria-busy", "true")
    expect(notice).to_be_visible()
    page.unroute("**/frames.json*")
    control(page, "Play").click()
    expect(control(page, "Pause")).to_be_visible()
    expect(page).not_to_have_url(re.compile("step=5&"))
    expect(notice).to_be_hidden()


def test_without_the_frames_the_keys_follow_the_links(visit, replays):
    page = visit("/replays/")
    page.route("**/frames.json*", lambda route: route.abort())
    page.goto(f"{replays['speed']}?step=5&view=all")
    for key, step, view in [("ArrowRight", 6, "all"), ("v", 6, 0)]:
        with page.expect_navigation():
            page.keyboard.press(key)
        expect_at(page, step, view)


def test_play_waits_for_late_frames_and_a_second_press_does_not_undo_it(visit, replays):
    page, held = visit("/replays/"), []
    page.route("**/frames.json*", lambda route: held.append(route))
    with page.expect_request("**/frames.json*"):
        page.goto(f"{replays['speed']}?step=5&view=all&play=1")
    expect(control(page, "Play")).to_have_attribute("aria-busy", "true")
    control(page, "Play").click()
    held[0].continue_()
    expect(control(page, "Pause")).to_be_visible()
    expect(page).not_to_have_url(re.compile("step=5&"))


def test_the_keys_work_on_a_russian_layout_and_after_copying_the_link_but_not_in_a_report(visit, replays):
    page = loaded(visit(f"{replays['speed']}?step=5&view=0", "ada"))
    page.locator("body").dispatch_event("keydown", {"key": "м", "code": "KeyV"})
    expect_at(page, 5, 1)
    page.get_by_role("button", name="Copy the link").click()
    expect(page.locator("#moment")).to_be_focused()
    page.keyboard.press("v")
    expect_at(page, 5, "all")
    page.keyboard.press("ArrowRight")
    expect_at(page, 6, "all")
    page.get_by_text("Report", exact=False).first.click()
    page.locator("dialog textarea").press_sequentially("v v")
    expect(page.locator("dialog textarea")).to_have_value("v v")
    expect_at(page, 6, "all")


def test_dragging_along_the_graph_scrubs(visit, replays):
    page = loaded(visit(f"{replays['speed']}?step=5&view=all"))
    box = page.locator("[data-scrubs]").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 5, box["y"] - 50, steps=5)
    page.mouse.up()
    expect(page.locator("#moves [aria-current]")).to_contain_text("ada won")
    expect(page.locator(".review-now > :visible b").first).to_have_text("0")


def test_a_marked_moment_brings_the_board_back_with_that_hand_in_view(visit, replays):
    page = loaded(visit(f"{replays['speed']}?step=5&view=0", size="phone"))
    moment = page.locator(".review-rows a[data-needs='1']").first
    moment.tap()
    expect_at(page, moment.get_attribute("data-step"), 1)
    expect(page.locator("#stage")).to_be_in_viewport(ratio=0.95)


def test_the_receipt_is_checked_against_what_the_browser_stored(visit, site):
    site.player("ada")
    match_id = site.match("ada", "easy")
    page = visit(f"/matches/{match_id}/", "ada")
    page.wait_for_selector("[data-connection=open]")
    page.wait_for_selector("[data-phase=countdown], [data-phase=playing]", state="attached")
    site.run("operations.stop(Match.objects.get(pk=id))", id=match_id)
    page.goto(f"/matches/{match_id}/replay/")
    verdicts = page.locator("[data-verdict]:visible")
    page.get_by_text("The shuffle checks out.").click()
    expect(verdicts).to_have_text([re.compile("are the ones this browser stored")])

    key = f"receipt:{match_id}"
    kept = json.loads(page.evaluate("(key) => localStorage[key]", key))
    page.add_init_script("Object.defineProperty(crypto, 'subtle', {})")
    for change, said in [
        ({"nonce": "00"}, "not the nonce"),
        ({"commitment": "00"}, "not the commit"),
        ({}, "plain http"),
    ]:
        page.evaluate("([key, receipt]) => localStorage[key] = receipt", [key, json.dumps(kept | change)])
        page.reload()
        if change:
            expect(page.locator("#receipt summary")).to_have_text("The shuffle failed its check.")
        else:
            page.get_by_text("The shuffle checks out.").click()
        expect(verdicts.last).to_contain_text(said)


@pytest.mark.parametrize("game", ["speed", "dash"])
def test_the_board_and_its_controls_share_a_screen_on_any_phone(visit, replays, game):
    page = loaded(visit(f"{replays[game]}?step=15&view=0", size="phone"))
    for width, height in [(390, 750), (740, 360)]:
        page.set_viewport_size({"width": width, "height": height})
        for piece in (page.locator("#stage"), control(page, "4×")):
            expect(piece).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("path", ["{speed}?step=20&view=all", "{dash}?step=15&view=0", "/replays/", "/replays/import/"])
def test_a_page_fits_a_phone_and_a_finger_and_passes_axe(visit, replays, path):
    page = visit(path.format(**replays), "ada", size="phone")
    if "import" in path:
        import_file(page, page.request.get(replays["dash"].replace("replay/", "record.json")).body())
        loaded(page).goto(path)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    if "step" in path:
        expect(control(loaded(page), "4×")).to_be_in_viewport(ratio=1)
    assert serious_faults(page) == []
    assert page.evaluate(SMALL_CONTROLS) == []
