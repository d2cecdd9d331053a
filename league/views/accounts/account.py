"""A user's own page: their bots, tokens and quotas."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from league.models import User
from league.queries.bots import catalogue
from league.queries.quotas import quotas
from league.services import accounts, tokens
from league.views.accounts.forms import EmailForm, TokenForm
from league.views.forms import reporting
from league.views.visitors import for_users, link_to_share


@for_users
def account(request: HttpRequest, user: User) -> HttpResponse:
    """A new token is shown in the answer to its own form, so that it is never stored in clear."""
    sent = request.POST if request.method == "POST" else None
    is_email = "email" in request.POST
    email_form = EmailForm(sent if is_email else None, initial={"email": user.email})
    token_form = TokenForm(None if is_email else sent)
    secret = ""
    if email_form.is_valid():
        with email_form.catching_refusals():
            accounts.set_email(actor=user, **email_form.cleaned_data)
            messages.success(request, "Your email address is saved.")
            return redirect("account")
    if token_form.is_valid():
        with token_form.catching_refusals():
            _, secret = tokens.create_token(user=user, **token_form.cleaned_data)
            token_form = TokenForm()
    return token_form.page(
        request,
        "accounts/account.html",
        email_form=email_form,
        secret=secret,
        origin=link_to_share(request, "/").rstrip("/"),
        bots=catalogue().filter(owner=user),
        tokens=user.tokens.order_by("-id"),
        quotas=[] if user.is_staff else quotas(user),
    )


@require_POST
@for_users
def revoke_token(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    token = get_object_or_404(user.tokens, pk=pk)
    with reporting(request, f"The token {token.name} is revoked."):
        tokens.revoke_token(actor=user, token=token)
    return redirect("account")
