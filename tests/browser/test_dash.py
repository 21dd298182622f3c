import pytest
from playwright.sync_api import expect

from tests.browser.dash_table import does, expect_in, holding, keys, place, swipe
from tests.support.browser import drag, middle, seated
from tests.support.services import wait_until

COUNT_FLIGHTS = """() => {
  window.flights = 0;
  new MutationObserver(() => (flights += document.querySelectorAll(".in-flight").length))
    .observe(document.body, { childList: true });
}"""


@pytest.mark.smoke
def test_two_people_play_a_whole_race_while_a_third_watches(site, visit):
    site.player("ada"), site.player("bob")
    match = site.match("ada", "bob", game="dash", seed=3)
    seats = [("ada", "laptop"), ("bob", "phone")]
    players = [seated(visit(f"/matches/{match}/", *seat, reduced_motion="reduce")) for seat in seats]
    watcher = seated(visit(f"/matches/{match}/"))
    for page in (*players, watcher):
        page.evaluate(COUNT_FLIGHTS)
    for page in players:
        page.locator("[data-move=ready]").click()
    for page in players:
        does(page, "suggest").click()
        does(page, "lay").click()

    for turn in range(1, 10):
        watcher.wait_for_selector(f".turns > .run:nth-child({turn})", state="attached")
        winner = watcher.locator(".turns > b").nth(turn - 1).get_attribute("data-car")
        if winner:
            page = players[int(winner)]
            page.wait_for_selector(f"[data-may=edge][data-turn='{turn}']", state="attached")
            place(page, f"hand-{winner}-1").click()
            place(page, "target").click()
            does(page, "confirm").click()

    expect(watcher.locator(".banner")).to_be_attached()
    events = site.events(match)
    last_cards, ending = events[-2]["cards"], events[-1]["reason"]
    for page in (*players, watcher):
        expect(page.locator(".turns")).to_have_attribute("data-ending", ending)
        for seat, card in enumerate(last_cards):
            expect_in(page, f"slot-{seat}-10", card)
    won = [event["winner"] for event in events if event["type"] == "revealed" and event["winner"] is not None]
    assert [(event["seat"], event["kind"]) for event in events if "kind" in event] == [(seat, "target") for seat in won]
    assert watcher.locator(".hand [data-card]").count() == 0
    assert [page.evaluate("flights > 0") for page in (*players, watcher)] == [False, False, True]
    # The deal is left to chance, and a car that loses spins out two lengths short of the end.
    wait_until(lambda: middle(players[0].locator(".car.near"))["x"] > middle(place(players[0], "slot-0-6"))["x"])


def test_a_strip_is_arranged_by_mouse_and_survives_a_reload(race):
    page = race()
    drag(page, holding(page, "KH"), place(page, "slot-0-10"))
    drag(page, holding(page, "AS"), place(page, "slot-0-3"))
    drag(page, place(page, "slot-0-3"), place(page, "slot-0-9"))
    holding(page, "QS").dblclick()
    drag(page, holding(page, "2C"), place(page, "slot-0-2"))
    drag(page, place(page, "slot-0-2"), page.locator("button.held:not(:has(.trial > .token))").first)
    drag(page, holding(page, "JD"), page.locator(".words"))
    expect(page.locator("#slot-0-1 [data-card=QS]")).to_be_attached()
    drag(page, holding(page, "4H"), place(page, "slot-0-1"))

    page.reload()

    for slot, card in [(1, "4H"), (9, "AS"), (10, "KH")]:
        expect_in(page, f"slot-0-{slot}", card)
    expect(page.locator(".lane.near .card:visible")).to_have_count(3)
    expect(page.locator(".hand.near .card:visible")).to_have_count(12)
    expect(does(page, "lay")).to_be_disabled()


def test_a_strip_is_laid_by_touch(race):
    page = race(size="phone")
    strip = ["7S", "7H", "7D", "7C", "AS", "AH", "AD", "AC", "KH", "6S"]
    place(page, "slot-0-1").tap()
    for card in strip:
        holding(page, card).tap()
    expect(page.locator("[data-when=faceless]")).to_be_visible()
    swipe(page, place(page, "slot-0-9"), place(page, "slot-0-10"))
    expect(page.locator("[data-when=full]")).to_be_visible()
    does(page, "lay").tap()

    expect(page.locator("#commentary")).to_contain_text("On the starting line")
    assert page.logged("strip_set") == [{"seat": 0, "cards": [*strip[:8], "6S", "KH"]}]


def test_a_strip_is_laid_by_keyboard_and_quick_changes_are_saved_as_one(race):
    page = race(reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(1)
    keys(page, "h" + " 1 ArrowRight 2 ArrowRight 3 ArrowRight 4 ArrowRight 5 ArrowRight 6 ArrowRight 7 ArrowRight 8")
    keys(page, "ArrowRight 9 ArrowRight 0 ArrowUp Delete l")
    expect(does(page, "lay")).to_be_disabled()
    keys(page, "Enter ArrowDown ArrowRight Enter 0 8 l")

    expect(page.locator("#commentary")).to_contain_text("On the starting line")
    assert page.logged("strip_set")[0]["cards"] == ["7C", "6S", "7S", "QS", "AH", "4H", "7H", "2C", "AC", "KH"]
    assert len(page.logged("arranged")) == 2


def test_the_suggestion_fills_the_strip_in_every_tab_and_can_be_cleared(race):
    page = race()
    other = page.context.new_page()
    other.goto(page.url)
    does(page, "suggest").click()

    expect(other.locator(".lane.near .card:visible")).to_have_count(10)
    expect(other.locator("[data-when=full]")).to_be_visible()
    does(seated(other), "clear").click()
    expect(page.locator(".lane.near .card:visible")).to_have_count(0)


def test_the_clock_lays_the_arrangement_in_progress(site, race):
    page = race(seconds_gone=1)
    drag(page, holding(page, "2C"), place(page, "slot-0-10"))
    expect(page.locator("#slot-0-10 [data-card='2C']")).to_be_attached()

    site.run(
        "from games.engine import clocks, state as s\n"
        "now = log.current_state(Match.objects.get(pk=id))\n"
        "operations.append(id, s.stamp(now, clocks.due_events(now, clocks.next_clock(now).at, None), now.at))",
        id=page.match,
    )

    expect(page.locator("#commentary")).to_contain_text("On the starting line")
    expect_in(page, "slot-0-10", "2C")
    expect(page.locator(".hand.near .card:visible")).to_have_count(5)


def by_mouse(page, one, other):
    drag(page, place(page, one), place(page, other))


def by_touch(page, one, other):
    for name in (one, other):
        place(page, name).tap()


@pytest.mark.parametrize(("size", "join"), [("laptop", by_mouse), ("phone", by_touch)])
def test_each_kind_of_edge_is_previewed_and_only_the_confirmed_one_is_taken(race, size, join):
    page = race(turn=1, size=size)
    lamp, prompts = page.locator(".lamp:visible"), page.locator(".prompts")
    expect(page.locator("#commentary")).to_contain_text("The ace beats the 5")
    expect(lamp).to_have_attribute("data-matches", "no")

    for one, other, arrives, question, matches in [
        ("hand-0-3", "slot-0-10", "QS", "Put the queen of spades in slot 10?", "yes"),
        ("slot-0-1", "slot-0-9", "AS", "Switch slots 1 and 9?", "no"),
        ("hand-0-2", "target", "9D", "Make the nine of diamonds the Target?", "no"),
        ("hand-0-1", "target", "4H", "Make the four of hearts the Target?", "yes"),
    ]:
        if does(page, "cancel").is_visible():
            does(page, "cancel").click()
        expect_in(page, "target", "9S")
        join(page, one, other)
        expect_in(page, other, arrives)
        expect(prompts).to_contain_text(question, use_inner_text=True)
        expect(lamp).to_have_attribute("data-matches", matches)
    assert page.logged("edge_taken") == []
    does(page, "confirm").click()

    expect(page.locator("#outlook .lamp")).to_have_attribute("data-matches", "yes")
    expect_in(page, "hand-0-1", "9S")
    expect(place(page, "hand-0-1").get_by_label("seen by the opponent")).to_be_visible()
    assert page.logged("edge_taken") == [{"seat": 0, "kind": "target", "card": "4H"}]


def test_each_kind_of_edge_is_taken_by_keyboard(race):
    page = race(turn=1)
    for turn, presses in enumerate(["t 0 Escape 1 9", "h ArrowRight ArrowRight Space 0", "t h Enter", "d"], 1):
        page.wait_for_selector(f"[data-may=edge][data-turn='{turn}']", state="attached")
        keys(page, presses)
        expect(does(page, "confirm")).to_be_focused()
        keys(page, "Enter")

    expect(page.locator("#hand-0-6 .card")).to_be_attached()
    assert page.logged("edge_taken") == [
        {"seat": 0, "kind": "in_strip", "slots": [1, 9]},
        {"seat": 0, "kind": "from_hand", "slot": 10, "card": "QS"},
        {"seat": 0, "kind": "target", "card": "KH"},
        {"seat": 0, "kind": "draw", "card": "3S"},
    ]


def test_keys_do_nothing_in_a_dialog_or_a_text_field(race):
    page = race(turn=1)
    keys(page, "?")
    expect(page.locator("#dash-help")).to_be_visible()
    keys(page, "d Escape")
    page.evaluate("document.body.appendChild(document.createElement('input')).focus()")
    keys(page, "d 1 2")

    expect(page.locator("body > input")).to_have_value("d12")
    expect(page.locator("[data-when=choosing]")).to_be_visible()


@pytest.mark.parametrize(
    ("suggest", "hand", "slot"),
    [("ы KeyS", "р KeyH", "2 Digit2"), ("s KeyS", "h KeyH", "é Digit2"), ("S Semicolon", "H KeyJ", "2 Numpad2")],
    ids=["Russian", "AZERTY", "Dvorak with Caps Lock"],
)
def test_keys_work_on_other_layouts(race, suggest, hand, slot):
    page = race()

    def press(key):
        page.locator("body").dispatch_event("keydown", dict(zip(("key", "code"), key.split(), strict=True)))

    press(suggest)
    expect(page.locator(".lane.near .card:visible")).to_have_count(10)
    press(hand)
    expect(place(page, "hand-0-1")).to_be_focused()
    press(slot)
    expect(place(page, "slot-0-2")).to_have_attribute("aria-pressed", "true")


def test_a_strip_arranged_without_a_connection_is_kept_through_the_pause_and_saved(site, visit, race):
    page = race(reduced_motion="reduce")
    site.stop()
    expect(page.locator("#table")).to_have_attribute("data-connection", "lost")
    drag(page, holding(page, "KH"), place(page, "slot-0-10"))
    expect_in(page, "slot-0-10", "KH")
    site.start()
    expect(page.locator("[data-phase=paused]")).to_be_visible()
    assert not page.evaluate("document.dispatchEvent(new Event('upgrade:reload', {cancelable: true}))")

    visit(page.url, "bob")
    expect(page.locator("#slot-0-10 [data-card=KH]")).to_be_attached()
    assert page.logged("arranged") == [{"seat": 0, "cards": [None] * 9 + ["KH"]}]


def test_the_last_change_to_a_strip_is_saved_when_a_phone_hides_the_page(race):
    page = race(reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(1)
    keys(page, "h 1 ArrowRight 2")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
    expect(page.locator("#slot-0-2 .card")).to_be_attached()


def test_the_help_speaks_of_jokers_only_at_a_table_that_has_them(site, visit):
    site.player("ada")
    for jokers in (True, False):
        page = seated(visit(f"/matches/{site.match('ada', 'easy', game='dash', options={'jokers': jokers})}/", "ada"))
        expect(page.get_by_text("A joker ties, and changes")).to_be_visible(visible=jokers)
        page.get_by_role("button", name="How to race").click()
        expect(page.get_by_text("It has no suit")).to_be_visible(visible=jokers)
