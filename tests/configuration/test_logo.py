import re
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from games.configuration import logos
from games.configuration.forms import LONGEST_PAGE, LONGEST_WELCOME
from games.configuration.models import Icon
from games.moderation.models import Action
from tests.support.configuration import save_settings, settings_tab


def encoded(picture, kind="PNG", **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def upload(data):
    return SimpleUploadedFile("logo.png", data)


def red():
    return upload(encoded(Image.new("RGB", (300, 300), "red")))


def icon_of(data, name="512"):
    return Image.open(BytesIO(logos.from_upload(upload(data)).icons[name]))


def test_a_logo_is_in_the_header_the_tab_and_on_the_home_screen_until_it_is_removed(boss, client):
    save_settings(boss, logo=red())
    addresses = re.findall(r'"(/logo/.*?)"', client.get("/").text)
    addresses += [icon["src"] for icon in client.get("/manifest.webmanifest").json()["icons"]]
    responses = [client.get(address) for address in addresses]
    assert {response["Cache-Control"] for response in responses} == {"public, max-age=31536000"}
    icons = [Image.open(BytesIO(response.content)) for response in responses]
    assert [icon.width for icon in icons] == [96, 180, 96, 192, 512, 512]
    assert {icon.getpixel((icon.width // 2,) * 2) for icon in icons} == {(255, 0, 0)}
    save_settings(boss, name="Class 7B")
    assert "/logo/" in client.get("/").text
    save_settings(boss, remove_logo=True)
    assert "/logo/" not in client.get("/").text + client.get("/manifest.webmanifest").text
    assert not Icon.objects.exists()


def test_only_another_picture_is_a_change_and_it_has_another_address(boss, client):
    addresses = []
    for logo in (red(), red(), upload(encoded(Image.new("RGB", (9, 9), "blue")))):
        save_settings(boss, logo=logo)
        addresses.append(re.search(r'"/logo/.*?"', client.get("/").text)[0])
    assert addresses[0] == addresses[1] != addresses[2]
    assert Action.objects.count() == 2


def test_a_phones_photo_is_turned_upright_and_loses_its_metadata():
    photo, exif = Image.new("RGB", (200, 100), "black"), Image.Exif()
    photo.paste("white", (100, 0, 200, 100))
    exif.update({0x0112: 6, 0x013B: "Ada Lovelace"})
    icon = icon_of(encoded(photo, "JPEG", exif=exif))
    assert [icon.getpixel((256, y))[0] > 128 for y in (50, 460)] == [False, True]
    assert icon.info == {}


@pytest.mark.parametrize(
    ("mode", "kind", "size", "grey"),
    [
        ("CMYK", "JPEG", (9, 9), (0, 0, 0, 127)),
        ("I;16", "PNG", (9, 9), 0x8000),
        ("L", "GIF", (1, 1), 128),
        ("L", "WEBP", (9, 9), 128),
        ("LA", "PNG", (4096, 8), (128, 255)),
    ],
)
def test_every_kind_of_picture_keeps_its_colour(mode, kind, size, grey):
    assert icon_of(encoded(Image.new(mode, size, grey), kind)).getpixel((256, 255)) == pytest.approx((128,) * 3, abs=3)


@pytest.mark.parametrize(("ink", "light_ground"), [("white", False), ("black", True)])
def test_a_cut_out_logo_gets_a_ground_on_which_it_shows(ink, light_ground):
    picture = Image.new("RGBA", (90, 90))
    for box in ((40, 0, 50, 90), (0, 40, 90, 50)):
        picture.paste(ink, box)
    assert (icon_of(encoded(picture)).getpixel((0, 0))[0] > 128) == light_ground


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', logos.UNREADABLE),
        (lambda: encoded(Image.effect_noise((99, 99), 50))[:500], logos.UNREADABLE),
        (lambda: encoded(Image.new("L", (9, 9)), "TIFF"), logos.UNREADABLE),
        (lambda: encoded(Image.new("1", (4097, 1))), logos.TOO_LARGE),
        (lambda: encoded(Image.new("RGBA", (9, 9))), logos.BLANK),
        (lambda: bytes(logos.MAX_BYTES + 1), logos.TOO_HEAVY),
    ],
)
def test_a_file_that_will_not_do_is_refused_with_the_reason(boss, make, reason):
    response = settings_tab(boss)(logo=upload(make()))
    assert response.context["form"].errors == {"logo": [reason]}


def test_the_fullest_form_fits_in_a_request(settings):
    assert logos.MAX_BYTES + 4 * (3 * LONGEST_PAGE + LONGEST_WELCOME) + 10_000 < settings.DATA_UPLOAD_MAX_MEMORY_SIZE
