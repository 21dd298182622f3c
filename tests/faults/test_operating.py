"""The commands in docs/deployment.md, run as they stand there."""

import asyncio
import configparser
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support import bots
from tests.support.docs import documented, follow
from tests.support.server import ROOT, Server

pytestmark = pytest.mark.process

# Rated matches, their chat and whatever else the other apps hang on them.
FILL = """
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from games.accounts.models import Block
from games.chat import talk
from games.lobby import rematches
from games.moderation import reports
from games.moderation.models import FOR_GOOD, Action, Sanction
ada, bob = occupant("ada"), occupant("Zoë")
ada.groups.add(*Group.objects.all())
ada.user_permissions.add(Permission.objects.get(codename="view_match"))
result = []
for game in ("speed", "dash"):
    match = make_match(ada, bob, game, rated=True)
    talk.say(match, bob, "bonne chance ♠")
    play(match)
    result.append(match.id)
rematches.ask(match, ada)
with transaction.atomic():
    case = reports.file(ada, bob, "abuse", "rude", match=match).case
action = Action.objects.create(moderator=ada, kind="mute", reason="rude", player=bob, case=case, until=FOR_GOOD)
Sanction.objects.create(action=action, player=bob)
Block.objects.create(blocker=ada, blocked=occupant("north"))
"""
ADMINISTER = """
from games.accounts.models import Invitation, LoginLink, Pupil, Sheet
from games.api.models import Ownership
from games.configuration.models import Icon, LegalPage, SiteSettings
from games.moderation.models import FOR_GOOD, Action
ada, bob = occupant("ada"), occupant("Zoë")
SiteSettings.objects.create(name="Zoë's ♠", legal_pages=["terms"], logo="0123")
LegalPage.objects.create(slug="terms", text="# One\\r\\n\\u2028two")
Icon.objects.create(name="192", png=bytes(range(256)) * 400)
Action.objects.create(moderator=ada, kind="settings", details={"name": ["cardgames", "Zoë's ♠"]})
Invitation.objects.create(uses=2, used=1, expires_at=FOR_GOOD).players.add(bob)
Pupil.objects.create(sheet=Sheet.objects.create(title="7b"), player=bob, name="Zoë Ng")
LoginLink.objects.create(player=bob, prefix="ab", digest="d" * 64, expires_at=FOR_GOOD)
Ownership.objects.create(bot=occupant("south"), owner=ada)
"""
EVERY_ROW = """
from django.apps import apps
from django.core import serializers
result = {
    model._meta.label: json.loads(
        serializers.serialize("json", model._base_manager.order_by("pk"), use_natural_foreign_keys=True)
    )
    for model in apps.get_models()
    if model._meta.label not in ("contenttypes.ContentType", "auth.Permission")
}
"""


async def test_a_backup_taken_during_play_restores_to_a_match_that_can_be_finished(lone, mid_match):
    game = await mid_match([lone], [lone])
    shown = game.players[0].state["seq"]
    for player in game.players:
        player.pace = 1.0
    await asyncio.to_thread(follow, "deployment.md", "sh backup", lone)
    for player in game.players:
        player.task.cancel()
    later = lone.match("north")
    lone.stop()
    follow("deployment.md", "sh restore", lone)
    lone.start()
    assert len(lone.events(game.id)) > shown
    assert bots.fetch(f"{lone.url}/matches/{later}/")[0] == 404
    game.players = [bots.Bot(key, game.id, lone) for key in lone.keys.values()]
    await game.finish()


def test_a_site_moves_to_postgresql_with_every_row_and_replay(lone, postgres, redis, tmp_path):
    login, _ = lone.player("ada"), lone.player("Zoë")
    ids = lone.run(FILL)
    lone.run(ADMINISTER)
    paths = [f"/matches/{match_id}/record.json" for match_id in ids]
    records = [bots.fetch(lone.url + path) for path in paths]
    lone.stop()
    follow("deployment.md", "sh move", lone, NEW_DATABASE=(database := postgres.new_database()))
    rows = lone.run(EVERY_ROW)
    assert all(rows[label] for label in ("matches.Event", "ratings.RatingChange", "moderation.Action", "auth.Group"))
    lone.start()
    variables = {"DATABASE_URL": database, "REDIS_URL": redis.url, "CARDGAMES_DATA_DIR": str(lone.folder / "data")}
    moved = Server(tmp_path, **variables)
    # Before it starts: a running server does the follow-ups that were moved with the rest.
    assert moved.run(EVERY_ROW) == rows
    with moved:
        assert [bots.fetch(moved.url + path) for path in paths] == records
        for match_id in ids:
            assert bots.audit(moved, match_id, [])
            assert bots.fetch(f"{moved.url}/matches/{match_id}/replay/")[0] == 200
        assert "/players/ada/" in bots.fetch(f"{moved.url}/", login=login)[1]
        # New rows must not be given the ids of moved ones.
        assert bots.fetch(f"{moved.url}/api/v1/matches", lone.keys["north"], {"game": "dash", "bot": "easy"})[0] == 201


def test_the_systemd_unit_keeps_restarting_and_can_see_its_home(tmp_path):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(documented("deployment.md", "systemd"))
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert unit["Service"]["Environment"] == f"HOME=/var/lib/{unit['Service']['StateDirectory']}"
    assert f"--home-dir /var/lib/{unit['Service']['StateDirectory']} " in documented("deployment.md", "sh")
    if analyze := shutil.which("systemd-analyze"):
        file = tmp_path / "cardgames@8000.service"
        file.write_text(documented("deployment.md", "systemd").replace("/opt/cardgames/bin/cardgames", sys.executable))
        run = subprocess.run([analyze, "verify", file], capture_output=True, text=True)
        assert (run.returncode, file.name in run.stderr) == (0, False), run.stderr


def test_no_install_gets_the_openskill_that_rates_draws_wrongly():
    assert "pip install -c constraints.txt" in documented("deployment.md", "sh")
    required = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    (openskill,) = (requirement for requirement in required if requirement.name == "openskill")
    assert list(openskill.specifier.filter(["6.1.0", "6.1.3", "6.2.0"])) == ["6.2.0"]


@pytest.mark.parametrize("system", ["linux", "darwin"])
@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
def test_each_machine_has_one_pin_for_each_package(system, machine):
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#"]
    here = [
        pin
        for pin in pins
        if not pin.marker or pin.marker.evaluate({"sys_platform": system, "platform_machine": machine})
    ]
    assert sorted(pin.name for pin in here) == sorted({pin.name for pin in pins})
    (cryptography,) = (pin for pin in here if pin.name == "cryptography")
    # Later releases have no wheel for an Intel Mac.
    assert cryptography.specifier.contains("48.0.1") == ((system, machine) == ("darwin", "x86_64"))
