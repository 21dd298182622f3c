from django.urls import include, path

from games.tournaments.views import downloads, lists, organising, projector, tournament

_of_one = [
    path("", tournament.tournament, name="tournament"),
    path("qr.svg", tournament.qr_code, name="tournament_qr_code"),
    path("standings.json", downloads.standings_json, name="standings_json"),
    path("standings.csv", downloads.standings_csv, name="standings_csv"),
    path("projector/", projector.projector, name="projector"),
    path("projector/<match:match_id>/", projector.projected_table, name="projected_table"),
    path("entrants/<int:entrant_id>/", tournament.entrant, name="entrant"),
    path("entrants/<int:entrant_id>/remove/", organising.remove, name="remove_entrant"),
    path("start/", organising.start, name="start_tournament"),
    path("end/", organising.end, name="end_tournament"),
    path("again/", organising.run_again, name="run_tournament_again"),
    path("stop-repeating/", organising.stop_repeating, name="stop_repeating"),
]

urlpatterns = [
    path("tournaments/", lists.tournaments, name="tournaments"),
    path("tournaments/new/", organising.new_tournament, name="new_tournament"),
    path("tournaments/now.json", tournament.now, name="server_time"),
    path("tournaments/<match:tournament_id>/", include(_of_one)),
]
