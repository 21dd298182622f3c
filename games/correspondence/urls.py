from django.urls import path

from games.correspondence.views import mail, tables

urlpatterns = [
    path("turns/next/", tables.next_turn, name="next_turn"),
    path("matches/<match:match_id>/visit/", tables.visit, name="visit"),
    path("turns/mail/", mail.switch, name="turn_mail"),
    path("turns/mail/<slug:key>/confirm/", mail.confirm, name="confirm_mail"),
    path("turns/mail/<slug:key>/stop/", mail.stop, name="stop_mail"),
]
