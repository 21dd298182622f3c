from django.contrib.auth.views import LogoutView
from django.urls import path

from games.accounts import auth_views, login_link_views, password_reset, views

urlpatterns = [
    path("accounts/signup/", auth_views.sign_up, name="account_signup"),
    path("accounts/login/", auth_views.LogIn.as_view(), name="account_login"),
    path("accounts/invite/<secret>/", auth_views.accept_invitation, name="invitation"),
    # Short, since pupils type them.
    path("in/", login_link_views.type_code, name="login_code"),
    path("in/<secret>/", login_link_views.follow_link, name="login_link"),
    path("accounts/logout/", LogoutView.as_view(), name="account_logout"),
    path("accounts/reset/", password_reset.ask, name="account_reset"),
    path("accounts/reset/<uidb64>/<token>/", password_reset.Reset.as_view(), name="password_reset_confirm"),
    path("accounts/password/", views.change_password, name="account_password"),
    path("accounts/email/", views.change_email, name="account_email"),
    path("accounts/name/", views.rename, name="account_rename"),
    path("accounts/data.json", views.download, name="account_data"),
    path("accounts/delete/", views.delete, name="account_delete"),
]
