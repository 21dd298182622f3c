"""What each action changes. The players' rows are locked, and pages hear of it when the transaction commits."""

from django.contrib.auth.models import Group
from django.db.models import Max
from django.template.loader import render_to_string

from games.accounts import held_names
from games.accounts.models import HeldName, Player
from games.accounts.spelling import shape
from games.api import owners
from games.chat import talk
from games.chat import topics as chat_topics
from games.chat.models import Line
from games.lifecycle import operations
from games.matches import seating
from games.matches.models import Match
from games.moderation import roles, tournament_effects
from games.moderation.models import Action, FormerName, Kind, Sanction
from games.moderation.proposals import Proposal
from games.push import pages
from games.push.connection import Close
from games.push.consumers import close_sockets, player_topic
from games.ratings import results
from games.tournaments import departures, entries, scoring
from games.tournaments.models import Tournament

NEED_AN_ACCOUNT = (Kind.WARN, Kind.MUTE, Kind.SUSPEND, Kind.RENAME, *roles.FOR_ADMINISTRATORS)


def carry_out(proposal: Proposal, action: Action) -> bool:
    """False if there was nothing left to do: somebody else was quicker, or the match ended."""
    match proposal:
        case Proposal(tournament=Tournament() as tournament):
            return tournament_effects.carry_out(action, tournament)
        case Proposal(Kind.HIDE, line=Line() as line):
            return talk.hide(line)
        case Proposal(Kind.STOP, match=Match() as match):
            return operations.stop(match)
        case Proposal(Kind.VOID, match=Match() as match):
            return results.void(match) and _rescore(match)
        case Proposal(Kind.TAKE_DOWN, match=Match() as match):
            return bool(Match.objects.filter(pk=match.pk, has_replay=True).update(has_replay=False))
        case Proposal(Kind.LIFT, match=Match() as match):
            voids = Sanction.objects.filter(action__match=match, action__kind=Kind.VOID, lifted=None)
            voids.update(lifted=action, seen=False)
            return results.restore(match) and _rescore(match)
        case Proposal(Kind.LIFT, sanction=Sanction() as sanction):
            return _lift(sanction, action)
        case Proposal(Kind.REFUSE, sanction=Sanction() as sanction):
            return bool(Sanction.objects.appealed().filter(pk=sanction.pk).update(refused=action, seen=False))
        case Proposal(Kind.MUTE, Player() as player):
            _recount(player)
        case Proposal(Kind.SUSPEND, Player() as player):
            _recount(player)
            _show_out(player, *owners.bots_of(player))
        case Proposal(Kind.RENAME, Player() as player):
            FormerName.keep(player, taken_by=action)
            _take_name(player, action)
            close_sockets(player_topic(player.pk))
        case Proposal(Kind.APPOINT | Kind.RETIRE, Player() as player):
            player.is_staff = proposal.kind == Kind.APPOINT
            player.save(update_fields=["is_staff"])
            player.groups.set(Group.objects.filter(name=roles.GROUP) if player.is_staff else [])
    return True


def _rescore(match: Match) -> bool:
    if match.tournament:
        # It may have been read before it ended.
        match.refresh_from_db()
        scoring.rescore(match)
    return True


def _take_name(player: Player, action: Action) -> None:
    """A guest goes back to a name such as they had before they picked a nickname."""
    if player.is_guest:
        HeldName.hold(player, {player.folded_name, player.name_shape}, action_id=action.pk)
        player.rename(Player.objects.unused_guest_name(), player.name_shape)
    else:
        player.lose_name(action.pk)


def _recount(player: Player) -> None:
    """Sanctions may overlap, so each end is worked out afresh from all that are in force.

    A bot's row holds its owner's too, so whatever turns a suspended player away turns their bots away.
    """
    for one in (player, *owners.bots_ever_of(player)):
        in_force = Sanction.objects.filter(player__in=(one.pk, owners.answerable_id(one))).in_force()
        ends = dict(in_force.values_list("action__kind").annotate(Max("action__until")))
        one.muted_until, one.suspended_until = ends.get(Kind.MUTE), ends.get(Kind.SUSPEND)
        one.save(update_fields=["muted_until", "suspended_until"])


def _show_out(*players: Player) -> None:
    for player in players:
        running = seating.sitting_at(player, Match.Status.RUNNING)
        for opponent in Player.objects.filter(seats__match__in=running).exclude(pk=player.pk).distinct():
            pages.swap(player_topic(opponent.pk), render_to_string("moderation/opponent_gone.html", {"player": player}))
    operations.leave_every_table(*players)
    for player in players:
        entries.leave_all(player)
        departures.stand_down(player)
        close_sockets(player_topic(player.pk), Close.FORBIDDEN if player.is_bot else Close.RELOAD)


def _lift(sanction: Sanction, lifting: Action) -> bool:
    if not Sanction.objects.filter(pk=sanction.pk, lifted=None).update(lifted=lifting, seen=False):
        return False
    player, action = Player.objects.get(pk=sanction.player_id), sanction.action
    if action.kind == Kind.RENAME:
        held_names.release(player, action.pk)
    if action.kind in (Kind.MUTE, Kind.SUSPEND):
        _recount(player)
    elif action.tournament_id:
        tournament_effects.lift(action)
    elif player.kind == Player.Kind.DELETED:
        # What went with the account must not come back.
        return True
    elif action.kind == Kind.HIDE and action.match_id:
        Line.objects.filter(pk=action.line_id or 0).update(hidden=False)
        pages.nudge(chat_topics.everybody(action.match_id), "chat")
    elif action.kind == Kind.TAKE_DOWN:
        Match.objects.filter(pk=action.match_id or "").update(has_replay=True)
    elif action.kind == Kind.RENAME and player.barred_shape == shape(action.name_taken.name):
        # They have picked no other, and nobody else can have taken a name that is barred.
        player.rename(action.name_taken.name)
    if action.kind in (Kind.SUSPEND, Kind.RENAME):
        # An open socket knows the player as they were when it connected.
        close_sockets(player_topic(player.pk))
    return True
