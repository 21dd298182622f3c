"""A teacher's lesson: setting up, the projector, and standings that change under the pupils' eyes."""

from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button

PRELUDE = """
from games.tournaments import entries, services
from games.tournaments.models import Tournament
from tests.support.matches import is_dealt, make_player
from tests.support.tournaments import decide, direct, make_tournament, players_of
tournament = Tournament.objects.order_by("created_at").last()
"""
FITS = """() => [...document.querySelectorAll("#standings_region li, .invitation > *, iframe, .podium")]
  .map((element) => element.getBoundingClientRect())
  .every(({ top, right, bottom }) => top >= 0 && right <= innerWidth && bottom <= innerHeight)"""


def test_a_teacher_sets_one_up_on_a_phone_and_projects_it(site, visit):
    phone = visit("/tournaments/new/", "teacher", "phone", timezone_id="Pacific/Auckland")
    phone.get_by_label("Length in minutes").fill("7")
    phone.get_by_label("Round robin").check()
    phone.get_by_label("At a set time").check()
    start = phone.get_by_label("Day and time").input_value()
    assert serious_faults(phone, ["dark"]) == []
    button(phone, "Set it up").dblclick()
    expect(phone.locator(".tournament-time")).to_contain_text("Starts in")
    expect(phone.locator(".tournament-time time")).to_contain_text(start[-5:])
    expect(button(phone, "Start now")).to_be_disabled()

    screen = visit(f"{phone.url}projector/", "teacher")
    screen.set_viewport_size({"width": 1280, "height": 720})
    site.run(PRELUDE + "for n in range(30): entries.join(tournament, make_player(f'Maximiliane_Wood{n}'))")
    expect(screen.get_by_role("heading", name="30 players")).to_be_visible()
    assert screen.evaluate(FITS)
    button(screen, "Start").click()
    frame = screen.locator("iframe")
    expect(frame.content_frame.locator("#table")).to_have_attribute("data-connection", "open")
    assert screen.evaluate(FITS)

    # The crosstable is larger than any message that the server would take in.
    expect(phone.locator(".mark.playing")).to_have_count(30)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    remove = phone.locator(".crosstable .removing a").first.bounding_box()
    assert remove["x"] + remove["width"] <= 360
    shown = frame.get_attribute("src")
    held = phone.locator(".who a").last
    held.focus()
    name = held.inner_text()
    site.run(PRELUDE + "match = Match.objects.get(pk=id); decide(match, players_of(match)[1])", id=shown.split("/")[-2])
    expect(phone.locator(".mark.won")).to_have_count(1)
    expect(phone.locator(":focus")).to_have_text(name)
    expect(frame).not_to_have_attribute("src", shown)

    site.run(PRELUDE + "services.close(tournament, 'finished')")
    expect(screen.locator(".podium")).to_contain_text("2 points")
    expect(frame).to_have_count(0)
    button(phone, "Run it again").click()
    screen.get_by_role("link", name="Show the next one").click()
    expect(screen.get_by_role("heading", name="Waiting for players")).to_be_visible()


def test_standings_hold_still_under_a_finger_and_keep_the_focus(site, visit):
    site.player("ada"), site.player("bob")
    players = "players = [occupant('ada'), occupant('bob')]\n"
    address = site.run(PRELUDE + players + "result = make_tournament(players[0], players, started=True).pk")
    site.run(PRELUDE + players + "entries.pause(tournament, players[0]); entries.pause(tournament, players[1])")
    site.run(PRELUDE + "for match in direct(tournament): decide(match, None)")
    page = visit("/healthz")
    names = page.locator("tbody .who a")
    with page.expect_websocket() as opened:
        page.goto(f"/tournaments/{address}/")
    names.last.hover()
    page.mouse.down()
    with opened.value.expect_event("framereceived", lambda frame: ">97<" in frame):
        site.run(PRELUDE + "tournament.entrants.filter(player__username='bob').update(points=97)")
    page.wait_for_timeout(500)
    assert names.all_inner_texts() == ["ada", "bob"]
    page.mouse.move(0, 0)
    page.mouse.up()
    expect(names).to_have_text(["bob", "ada"])
    expect(names.first).to_be_focused()
    assert serious_faults(page) == []
