from django.urls import path

from games.boards import views

urlpatterns = [
    path("rules/", views.first_rules, name="first_rules"),
    path("rules/<slug:game>/", views.rules, name="rules"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
]
