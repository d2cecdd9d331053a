"""Choosing, changing and resetting a password."""

import time
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash, views
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.debug import sensitive_post_parameters

from league.models import SiteSettings, User
from league.services import accounts
from league.services.errors import Refused
from league.services.sign_in import check_password, forgive
from league.services.throttle import Rate
from league.views.accounts.forms import ChangePasswordForm, NewPasswordForm
from league.views.visitors import address_of, for_users

WAIVED_UNTIL = "old_password_waived_until"
WAIVER_SECONDS = 3600
RESETS_BY_MAILBOX = Rate("reset mails to this address", 5, 3600)
RESETS_BY_ADDRESS = Rate("password resets from your address", 250, 3600)


def waive_old_password(request: HttpRequest) -> None:
    request.session[WAIVED_UNTIL] = time.time() + WAIVER_SECONDS


@sensitive_post_parameters()
@for_users
def change_password(request: HttpRequest, user: User) -> HttpResponse:
    is_waived = request.session.get(WAIVED_UNTIL, 0) > time.time()
    needs_old = user.has_usable_password() and not is_waived
    form = (ChangePasswordForm if needs_old else NewPasswordForm).of(request)
    if form.is_valid():
        with form.catching_refusals():
            if needs_old:
                _check_old_password(request, user, form.cleaned_data["old_password"])
            accounts.set_password(actor=user, password=form.cleaned_data["password"])
            request.session.pop(WAIVED_UNTIL, None)
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is saved.")
            return redirect("account")
    return form.page(request, "accounts/password.html", needs_old=needs_old)


def _check_old_password(request: HttpRequest, user: User, password: str) -> None:
    try:
        check_password(username=user.username, password=password, address=address_of(request))
    except Refused as refusal:
        if type(refusal) is Refused:
            raise Refused("That is not your current password.", field="old_password") from None
        raise


class AskForReset(views.PasswordResetView):
    template_name = "accounts/reset_ask.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_mail.txt"
    success_url = reverse_lazy("password-reset-sent")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.MAIL_ENABLED:
            return render(request, self.template_name)
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        RESETS_BY_ADDRESS.spend(address_of(self.request))
        RESETS_BY_MAILBOX.spend(form.cleaned_data["email"].casefold())
        self.extra_email_context = {
            "origin": _own_origin(self.request),
            "site_name": SiteSettings.load().name,
        }
        return super().form_valid(form)


def _own_origin(request: HttpRequest) -> str:
    """Never from the Host header: whoever asks for the mail could point its link at themselves."""
    host, port = request.META["SERVER_NAME"], request.META["SERVER_PORT"]
    return settings.SITE_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"


class ConfirmReset(views.PasswordResetConfirmView):
    template_name = "accounts/reset_confirm.html"
    post_reset_login = True
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        forgive(user=form.user, address=address_of(self.request))
        messages.success(self.request, "Your password is saved.")
        return super().form_valid(form)

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None
