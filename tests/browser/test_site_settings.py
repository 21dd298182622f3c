"""An administrator changes the site while others have it open."""

from PIL import Image
from playwright.sync_api import expect

from games.configuration import logos
from tests.browser import speed_table
from tests.support.access import serious_faults
from tests.support.browser import button
from tests.support.configuration import SETTINGS

ADMINISTRATOR = {"is_staff": True, "is_superuser": True}


def save(page, **fields):
    page.goto(SETTINGS)
    for name, value in fields.items():
        page.locator(f"#id_{name}").fill(value)
    button(page, "Save").click()
    expect(page.locator(".notice.success")).to_contain_text("Saved.")


def test_the_banner_reaches_open_pages_and_waits_for_the_end_of_a_race(site, visit):
    admin, reader = visit(SETTINGS, "boss", fields=ADMINISTRATOR), visit("/rules/speed/")
    racer = speed_table.Seat(visit, speed_table.start(site), "ada", "phone").page
    board = racer.locator(".board-area").bounding_box()
    save(admin, banner="Back at <noon>")
    for page in (reader, racer):
        expect(page.locator("#site-banner")).to_have_text("Back at <noon>")
    expect(reader.locator("#site-banner")).to_be_visible()
    expect(racer.locator("#site-banner")).to_be_hidden()
    assert racer.locator(".board-area").bounding_box() == board
    button(racer, "Resign").click()
    button(racer, "Yes, resign").click()
    expect(racer.locator("#site-banner")).to_be_in_viewport()

    save(admin, banner="")
    expect(reader.locator("#site-banner")).to_be_hidden()

    site.stop()
    site.run("from tests.support.configuration import configure\nconfigure(banner='Upgraded')")
    reader.evaluate("window.sameDocument = true")
    site.start()
    expect(reader.locator("#site-banner")).to_have_text("Upgraded")
    assert reader.evaluate("window.sameDocument")


def test_a_phones_photo_a_glaring_colour_and_a_wide_name_leave_pages_usable(visit, tmp_path):
    Image.effect_noise((1600, 1200), 60).save(photo := tmp_path / "photo.jpg", quality=95)
    assert photo.stat().st_size > 3 * logos.MAX_BYTES
    page = visit(SETTINGS, "boss", "phone", fields=ADMINISTRATOR)
    page.locator("#id_logo").set_input_files(photo)
    expect(page.locator("#id_logo:valid")).to_be_visible()
    table = "|" + "Responsibilities|" * 5 + "\n|" + "-:|" * 5
    for name, value in {"name": "王" * 40, "colour": "#ffff00", "terms": f"[Rules](/rules/)\n\n{table}"}.items():
        page.locator(f"#id_{name}").fill(value)
    button(page, "Save").dblclick()
    expect(page.locator(".brand img")).to_have_js_property("naturalWidth", 96)
    for path, scheme in ((SETTINGS, "light"), ("/terms/", "dark")):
        page.emulate_media(color_scheme=scheme)
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert serious_faults(page) == []
    for width in (360, 870, 1070, 1290):
        page.set_viewport_size({"width": width, "height": 640})
        for link in page.locator(".site-header :is(a, summary):visible").all():
            expect(link).to_be_in_viewport(ratio=0.99)
