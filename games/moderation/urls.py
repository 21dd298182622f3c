from django.urls import path

from games.moderation.admin.sites import site
from games.moderation.views import account_status, reports, tournament_guests

urlpatterns = [
    path("report/<int:player_id>/", reports.of_player, name="report_player"),
    path("matches/<match:match_id>/report/", reports.of_match, name="report_match"),
    path("matches/<match:match_id>/report/<int:line_id>/", reports.of_line, name="report_line"),
    path("tournaments/<match:tournament_id>/report/", reports.of_tournament, name="report_tournament"),
    path("tournaments/<match:tournament_id>/guests/", tournament_guests.admit, name="admit_guests"),
    path("standing/", account_status.account_status, name="account_status"),
    path("standing/notices/", account_status.unread_notices, name="moderation_notices"),
    path("standing/seen/", account_status.acknowledge, name="acknowledge"),
    path("standing/<int:sanction_id>/appeal/", account_status.appeal, name="appeal"),
    path("admin/", site.urls),
]
