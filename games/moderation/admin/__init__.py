"""Every page of the Django admin. Nothing is edited in it: rows are read, and `decisions.decide` changes things."""

from games.accounts.models import Player
from games.chat.models import Line
from games.matches.models import Match
from games.moderation.admin.audit import ActionAdmin, SanctionAdmin
from games.moderation.admin.cases import CaseAdmin
from games.moderation.admin.matches import LineAdmin, MatchAdmin
from games.moderation.admin.players import PlayerAdmin
from games.moderation.admin.sites import ModerationSite
from games.moderation.models import Action, Case, Sanction

site = ModerationSite()
site.register(Case, CaseAdmin)
site.register(Sanction, SanctionAdmin)
site.register(Player, PlayerAdmin)
site.register(Match, MatchAdmin)
site.register(Line, LineAdmin)
site.register(Action, ActionAdmin)
