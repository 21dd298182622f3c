"""Asking the mail server whether it would take a mail, with nothing sent."""

from smtplib import SMTP, SMTPResponseException

from django.conf import settings
from django.core.mail.backends.base import BaseEmailBackend
from django.utils.encoding import punycode


def try_out(backend: BaseEmailBackend, email: str) -> None:
    """Takes an open backend. A refused sender or recipient raises SMTPResponseException, and a hang-up another OSError.

    Django has no call for this. Without its SMTP backend's `connection`, nothing is asked.
    """
    if not isinstance(server := getattr(backend, "connection", None), SMTP):
        return
    mailbox, _, domain = email.rpartition("@")
    server.ehlo_or_helo_if_needed()
    try:
        for code, reply in (server.mail(settings.DEFAULT_FROM_EMAIL), server.rcpt(f"{mailbox}@{punycode(domain)}")):
            if code // 100 != 2:
                raise SMTPResponseException(code, reply)
    finally:
        server.rset()
