"""Pages of a long list. Django's Paginator counts the whole list first, which gets slower as it grows."""

import re
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Page(Generic[M]):
    rows: list[M]
    number: int
    skipped: int
    has_next: bool


def page_number(request: HttpRequest) -> int:
    """Raises Http404 if `?page=` is no number."""
    asked = request.GET.get("page", "1")
    if not re.fullmatch("[1-9][0-9]{0,6}", asked):
        raise Http404
    return int(asked)


def page_of(request: HttpRequest, rows: QuerySet[M], size: int) -> Page[M]:
    """The page that `?page=` asks for, in one query. Raises Http404 if there is none."""
    number = page_number(request)
    skipped = (number - 1) * size
    found = list(rows[skipped : skipped + size + 1])
    if skipped and not found:
        raise Http404
    return Page(found[:size], number, skipped, len(found) > size)
