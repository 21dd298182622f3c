from django.urls import path

from games.live import views

urlpatterns = [path("matches/<match:match_id>/", views.table, name="table")]
