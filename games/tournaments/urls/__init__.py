from games.tournaments.urls import entering, pages

urlpatterns = [*entering.urlpatterns, *pages.urlpatterns]
