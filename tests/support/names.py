from django.core.exceptions import ValidationError

from games.accounts.models import Player


def refusal(name, **how):
    """The code of the error, or None if the name may be had."""
    try:
        Player.objects.check_name(name, **how)
    except ValidationError as error:
        return error.code
    return None
