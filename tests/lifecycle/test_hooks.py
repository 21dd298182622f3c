"""No type checker follows a dotted path, so this does."""

import inspect

import pytest
from django.utils.module_loading import import_string

from games import hooks
from games.accounts.models import Player
from games.matches.models import FollowUp, Match

GIVEN = {
    Match: [*hooks.MATCH_OPENED, *hooks.MATCH_STARTED, *hooks.MATCH_ENDED],
    Player: [*hooks.PLAYER_RENAMING, *hooks.ACCOUNT_DELETING, *hooks.PERSONAL_DATA.values()],
}


def signature(path):
    return inspect.signature(import_string(path))


def takes(path):
    return [parameter.annotation for parameter in signature(path).parameters.values()]


@pytest.mark.parametrize(("path", "given"), [(path, given) for given, paths in GIVEN.items() for path in paths])
def test_a_hook_takes_what_it_is_given(path, given):
    assert takes(path) == [given]


@pytest.mark.parametrize(("key", "step"), hooks.FOLLOW_UPS.items())
def test_a_follow_up_stores_what_it_computes(key, step):
    assert takes(step.compute or step.store) == [Match]
    assert takes(step.store) == [signature(step.compute).return_annotation if step.compute else Match]
    assert len(key) <= FollowUp._meta.get_field("step").max_length


def test_the_download_keeps_its_keys(client, ada):
    client.force_login(ada)
    keys = "account reports sanctions former_names matches uploads chat ratings rating_changes"
    assert set(client.get("/accounts/data.json").json()) >= set(keys.split())
