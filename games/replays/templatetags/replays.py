"""What replay and review templates are written with."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.boards.templatetags.times import duration
from games.engine.cards import SEATS, Pair, Seat
from games.matches.models import Match
from games.replays.built import BuiltReplay
from games.replays.replay import Replay

register = template.Library()

# Filled shapes on the 24-unit grid of the site's other icons.
CONTROLS = {
    "first": "M5 5h2v14H5zM19 5v14L8 12z",
    "turn_back": "M12 6v12l-9-6zM21 6v12l-9-6z",
    "back": "m15 4 2 2-6 6 6 6-2 2-8-8z",
    "play": "M7 4v16l13-8z",
    "pause": "M6 5h4v14H6zM14 5h4v14h-4z",
    "next": "M9 4 7 6l6 6-6 6 2 2 8-8z",
    "turn_next": "M12 6v12l9-6zM3 6v12l9-6z",
    "last": "M17 5h2v14h-2zM5 5v14l11-7z",
}


class Span(NamedTuple):
    """The stretch of playback during which a row of a review is the latest."""

    row: Any
    start: int
    length: int


@register.simple_tag
def control_icon(name: str) -> SafeString:
    return format_html(
        '<svg class="control-icon {}" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', name, CONTROLS[name]
    )


@register.simple_tag(takes_context=True)
def to_step(context: template.Context, step: int, needs: Seat | None = None) -> SafeString:
    """The attributes of a link to a step: `<a {% to_step 12 %}>`. It changes to a view of the cards it `needs`."""
    there = context["here"].at(step)
    if needs is None:
        return format_html('href="{}" data-step="{}"', there, step)
    view = there.view if there.view == "all" else needs
    return format_html('href="{}" data-step="{}" data-needs="{}"', there._replace(view=view), step, needs)


@register.simple_tag(takes_context=True)
def latest(context: template.Context, rows: Iterable[Any]) -> Any:
    """The last row whose `seq` has been reached. In a `data-follows` element the script keeps it marked."""
    return max((row for row in rows if row.seq <= context["here"].step), key=lambda row: row.seq, default=None)


@register.simple_tag(takes_context=True)
def who(context: template.Context, seat: Seat) -> SafeString:
    return format_html('<bdi class="who seat-{}">{}</bdi>', seat, context["names"][seat])


@register.simple_tag
def winner_name(match: Match, plain: bool) -> str:
    """Isolated from the text around it, unless it must be `plain` for an attribute."""
    name = "" if match.winner is None else match.seats.all()[match.winner].name
    return name if plain else format_html("<bdi>{}</bdi>", name)


@register.simple_tag(takes_context=True)
def clock_at(context: template.Context, step: int) -> str:
    """The time since the deal, or the step's number if the record has no times."""
    replay: Replay | BuiltReplay = context["replay"]
    if not replay.has_times:
        return str(step)
    return duration(max(replay[step].at - replay[replay.deal].at, 0))


@register.simple_tag(takes_context=True)
def spans(context: template.Context, rows: Sequence[Any]) -> list[Span]:
    """Rows laid along the scrubber, for a drawing whose x runs from 0 to `replay.length`."""
    replay: BuiltReplay = context["replay"]
    times = [*(replay[row.seq].time for row in rows), replay.length]
    return [Span(row, start, end - start) for row, (start, end) in zip(rows, pairwise(times), strict=True)]


@register.simple_tag(takes_context=True)
def time_at(context: template.Context, step: int) -> int:
    replay: BuiltReplay = context["replay"]
    return replay[step].time


@register.simple_tag(takes_context=True)
def cues_at(context: template.Context, step: int) -> SafeString:
    """Only in the move list."""
    replay: Replay = context["replay"]
    return SafeString("".join(replay[step].cues))


@register.simple_tag
def stairs(stretches: Sequence[Span], field: str) -> Pair[str]:
    """For each seat, an SVG path through a pair-valued field of the rows. Greater values are higher: y is negative."""
    first, second = (
        "".join(
            f"{'V' if place else f'M{start} '}{-getattr(row, field)[seat]}h{length}"
            for place, (row, start, length) in enumerate(stretches)
        )
        for seat in SEATS
    )
    return first, second


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "\N{MINUS SIGN}") if number else "0"


@register.filter
def tenths(ms: int) -> str:
    """Seconds, for an estimate."""
    return f"{ms / 1000:.1f}\N{NO-BREAK SPACE}s"


@register.filter
def seconds(ms: int | None) -> str:
    return "–" if ms is None else f"{ms / 1000:.{2 if ms < 10_000 else 1}f}\N{NO-BREAK SPACE}s"
