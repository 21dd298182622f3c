"""The secrets in invitations and login links, which people copy by eye from paper or a projector."""

import re
import secrets

# Without 0, 1, i, l and o, which are mistaken for each other, and without u, so that few words can turn up.
ALPHABET = "23456789abcdefghjkmnpqrstvwxyz"
LENGTH, GROUP = 12, 4


def from_number(number: int) -> str:
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(LENGTH))


def new() -> str:
    return from_number(secrets.randbits(128))


def grouped(code: str) -> str:
    return "-".join(code[start : start + GROUP] for start in range(0, LENGTH, GROUP))


def read(typed: str) -> str:
    """From the code or its whole link, in any case and with any dashes or spaces. "" if it cannot be one."""
    last_part = typed.partition("?")[0].strip(" /.").rpartition("/")[2]
    code = re.sub(r"[\W_]", "", last_part).lower()
    return code if re.fullmatch(f"[{ALPHABET}]{{{LENGTH}}}", code) else ""
