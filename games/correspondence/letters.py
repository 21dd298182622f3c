"""The mails themselves. They are plain text, and are given no card to name."""

from typing import Any

from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse

from games.configuration.models import SiteSettings
from games.correspondence.models import Consent


def write(kind: str, consent: Consent, context: dict[str, Any]) -> EmailMessage:
    """A template's first line is the subject."""
    stop = consent.link(reverse("stop_mail", args=[consent.key]))
    context = context | {"player": consent.player, "site": consent.link("/"), "stop": stop}
    subject, _, body = render_to_string(f"correspondence/mail/{kind}.txt", context).strip().partition("\n")
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    sender = SiteSettings.load().mail_sender
    return EmailMessage(subject, body.strip() + "\n", sender, [consent.player.email], headers=headers)
