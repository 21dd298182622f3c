"""The front page's dialogs have about forty switches and radio buttons, which differ little between visitors."""

import json
from functools import lru_cache
from typing import Any

from django.forms import CheckboxInput, RadioSelect
from django.forms.renderers import BaseRenderer, get_default_renderer
from django.http import HttpRequest

CHOICES = (CheckboxInput.template_name, RadioSelect.option_template_name)


class ChoiceRenderer(BaseRenderer):
    """For forms whose choices are plain strings."""

    def render(self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None) -> str:
        if template_name in CHOICES:
            return _choice(template_name, json.dumps(context))
        return get_default_renderer().render(template_name, context, request)


@lru_cache(maxsize=512)
def _choice(template_name: str, context: str) -> str:
    return get_default_renderer().render(template_name, json.loads(context))
