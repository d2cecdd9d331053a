from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.generic import TemplateView

from league.views.accounts import account, doors, passwords

urlpatterns = [
    path("sign-in/", doors.sign_in, name="sign-in"),
    path("sign-up/", doors.sign_up, name="sign-up"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<secret>/", doors.sign_in_by_link, name="sign-in-link"),
    path("account/", account.account, name="account"),
    path("account/password/", passwords.change_password, name="password"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="token-revoke"),
    path("reset/", passwords.AskForReset.as_view(), name="password-reset"),
    path(
        "reset/sent/",
        TemplateView.as_view(template_name="accounts/reset_sent.html"),
        name="password-reset-sent",
    ),
    path(
        "reset/<uidb64>/<token>/", passwords.ConfirmReset.as_view(), name="password-reset-confirm"
    ),
]
