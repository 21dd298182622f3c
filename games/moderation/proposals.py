"""What could be done about a case, a player, a match, a tournament, a line or a sanction, as each stands now."""

from dataclasses import dataclass

from django.db.models import QuerySet

from games.accounts.models import Player
from games.api import owners
from games.chat.models import Line
from games.matches.models import Match
from games.moderation.models import Case, Kind, Sanction
from games.tournaments.models import Tournament


@dataclass(frozen=True)
class Proposal:
    """An action that has not been taken yet."""

    kind: Kind
    player: Player | None = None
    match: Match | None = None
    line: Line | None = None
    sanction: Sanction | None = None
    tournament: Tournament | None = None
    new_name: str = ""

    @property
    def key(self) -> str:
        """Its name in a form."""
        target = None if self.kind == Kind.LIFT else self.line or self.match or self.tournament
        return f"{self.kind}:{target.pk}" if target else self.kind.value

    @property
    def changes_a_result(self) -> bool:
        """Then it concerns both players, and `player` is the one at fault, if anybody is."""
        return self.match is not None and self.kind in (Kind.STOP, Kind.VOID, Kind.LIFT)

    @property
    def touched(self) -> list[Player]:
        if self.changes_a_result:
            return list(Player.objects.filter(seats__match=self.match))
        return [self.player] if self.player else []


def against(player: Player | None) -> list[Proposal]:
    if player is None or player.kind == Player.Kind.DELETED:
        return []
    kinds = [Kind.WARN, Kind.MUTE, Kind.SUSPEND]
    if (player.is_person or player.nickname or owners.owner_of(player)) and not player.must_rename:
        kinds.append(Kind.RENAME)
    return [Proposal(kind, player) for kind in kinds]


def for_account(player: Player) -> list[Proposal]:
    if not player.is_person:
        return []
    rank = [] if player.is_superuser else [Kind.RETIRE if player.is_staff else Kind.APPOINT]
    return [Proposal(kind, player) for kind in (*rank, Kind.RESET_LINK)]


def for_match(match: Match, suspect: Player | None = None) -> list[Proposal]:
    if match.imported:
        return [Proposal(Kind.TAKE_DOWN, uploader(match), match)] if match.has_replay else []
    if suspect and not match.seats.filter(player=suspect).exists():
        # They were reported for what they said as a spectator.
        suspect = None
    if match.status != Match.Status.ENDED:
        return [Proposal(Kind.STOP, suspect, match)]
    return [Proposal(Kind.VOID, suspect, match)] if match.has_replay and not match.voided else []


def for_void(match: Match) -> list[Proposal]:
    if not match.voided:
        return []
    sanction = Sanction.objects.filter(action__match=match, action__kind=Kind.VOID).in_full().first()
    return [Proposal(Kind.LIFT, sanction.action.player if sanction else None, match, sanction=sanction)]


def for_tournaments(*tournaments: Tournament) -> list[Proposal]:
    """Given one organiser's, the latest first. In this order none leaves a later one with nothing to do."""
    wanted = {
        # A new name goes to all that had the old one.
        Kind.RENAME_TOURNAMENT: list({one.name: one for one in tournaments}.values()),
        Kind.STOP_TOURNAMENT: [one for one in tournaments if not one.is_over],
        Kind.TAKE_DOWN_TOURNAMENT: [one for one in tournaments if not one.taken_down],
    }
    return [
        Proposal(kind, one.organiser, tournament=one, new_name=one.plain_name if kind == Kind.RENAME_TOURNAMENT else "")
        for kind in wanted
        for one in wanted[kind]
    ]


def for_line(line: Line) -> list[Proposal]:
    return [] if line.hidden else [Proposal(Kind.HIDE, line.author, line.match, line)]


def for_sanction(sanction: Sanction) -> list[Proposal]:
    voided = sanction.action.match if sanction.action.kind == Kind.VOID else None
    lift = [Proposal(Kind.LIFT, sanction.player, voided, sanction=sanction)]
    if sanction.awaits_answer:
        return [*lift, Proposal(Kind.REFUSE, sanction.player, sanction=sanction)]
    return lift if sanction.can_be_lifted else []


def for_closing(case: Case) -> list[Proposal]:
    """With no new sanction."""
    sanctioned = case.player and Sanction.objects.on_record().filter(player=case.player, lifted=None).exists()
    kinds = [Kind.CLOSE, Kind.DISMISS] if sanctioned or case.was_acted_on else [Kind.DISMISS]
    return [Proposal(kind, case.player) for kind in kinds]


def for_evidence(case: Case, readable: QuerySet[Line]) -> list[Proposal]:
    """These go along with a verdict."""
    lines = readable.filter(pk__in=case.reports.values("line")).select_related("match").order_by("id")
    matches = [report.match for report in case.reports.select_related("match") if report.match]
    matches += [match for signal in case.signals.prefetch_related("matches") for match in signal.matches.all()]
    tournaments = Tournament.objects.filter(pk__in=case.reports.values("tournament"), organiser=case.player_id or 0)
    return [
        *(proposal for line in lines for proposal in for_line(line)),
        *(proposal for match in dict.fromkeys(matches) for proposal in for_match(match, case.player)),
        *for_tournaments(*tournaments.select_related("organiser").order_by("-created_at")),
    ]


def uploader(match: Match) -> Player | None:
    return Player.objects.filter(uploads__match=match).first()
