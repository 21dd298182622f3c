from django.urls import path

from games.moderation import notices, reports, standing
from games.moderation.admin import site

urlpatterns = [
    path("report/<int:player_id>/", reports.of_player, name="report_player"),
    path("matches/<match:match_id>/report/", reports.of_match, name="report_match"),
    path("matches/<match:match_id>/report/<int:line_id>/", reports.of_line, name="report_line"),
    path("standing/", standing.standing, name="standing"),
    path("standing/notices/", notices.notices, name="moderation_notices"),
    path("standing/seen/", notices.acknowledge, name="acknowledge"),
    path("standing/<int:sanction_id>/appeal/", standing.appeal, name="appeal"),
    path("admin/", site.urls),
]
