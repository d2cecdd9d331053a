"""Signing up and signing in."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET

from league.models import SiteSettings
from league.services import accounts, tokens
from league.services.sign_in import check_password, forgive
from league.views.accounts.forms import SignInForm, SignUpForm
from league.views.accounts.passwords import waive_old_password
from league.views.visitors import address_of


@never_cache
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated and request.method != "POST":
        return _onwards(request, "account")
    form = SignInForm.of(request)
    if form.is_valid():
        with form.catching_refusals():
            auth.login(request, check_password(**form.cleaned_data, address=address_of(request)))
            return _onwards(request, "account")
    return form.page(request, "accounts/sign_in.html")


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return _onwards(request, "account")
    mode = SiteSettings.load().sign_up
    if mode == SiteSettings.SignUp.CLOSED:
        status = 403 if request.method == "POST" else 200
        return render(request, "accounts/sign_up.html", status=status)
    form = SignUpForm.of(
        request,
        by_invitation=mode == SiteSettings.SignUp.INVITATION,
        initial={"invitation": request.GET.get("invitation", "")},
    )
    if form.is_valid():
        with form.catching_refusals():
            del form.cleaned_data["password_again"]
            user = accounts.sign_up(**form.cleaned_data, address=address_of(request))
            auth.login(request, user)
            messages.success(request, f"Welcome, {user}. Your account is ready.")
            return _onwards(request, "bot-upload")
    return form.page(request, "accounts/sign_up.html")


@never_cache
@require_GET  # a HEAD, as from a link checker, must not use the link up
def sign_in_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    user = tokens.use_sign_in_link(secret)
    auth.login(request, user)
    forgive(user=user, address=address_of(request))
    waive_old_password(request)
    messages.success(request, f"You are signed in as {user}.")
    return redirect("password")


def _onwards(request: HttpRequest, otherwise: str) -> HttpResponse:
    target = request.POST.get("next") or request.GET.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return HttpResponseRedirect(target if is_ours else reverse(otherwise))
