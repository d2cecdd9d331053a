"""The site's settings, and the log of what admins did."""

from functools import reduce
from operator import or_

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from league.models import AuditEntry, League, SiteSettings, User
from league.services.site import QUOTAS, update_site
from league.views.forms import ServiceForm, asked, page_of
from league.views.visitors import for_admins


class SiteForm(ServiceForm):
    name = forms.CharField(label="Name of the site", max_length=60)
    sign_up = forms.ChoiceField(
        label="Sign-up", choices=SiteSettings.SignUp.choices, widget=forms.RadioSelect
    )
    featured = forms.ModelChoiceField(
        League.objects.exclude(started_at=None).order_by("-started_at"),
        label="League on the leaderboard",
        required=False,
        empty_label="The one started last",
    )
    bots_per_author = forms.IntegerField(label="Bots", min_value=0)
    uploads_per_hour = forms.IntegerField(label="Uploads an hour", min_value=0)
    storage_mib_per_author = forms.IntegerField(label="Storage in MiB", min_value=0)
    challenges_per_day = forms.IntegerField(label="Challenges a day", min_value=0)

    def quota_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in QUOTAS]


@for_admins
def site_settings(request: HttpRequest, user: User) -> HttpResponse:
    form = SiteForm.of(request, initial=forms.model_to_dict(SiteSettings.load()))
    if form.is_valid():
        with form.catching_refusals():
            update_site(actor=user, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect("console-settings")
    return form.page(request, "console/settings.html")


@require_safe
@for_admins
def audit_log(request: HttpRequest, user: User) -> HttpResponse:
    search = asked(request, "q")
    entries = AuditEntry.objects.select_related("actor").order_by("-id")
    if search:
        columns = ("actor__username", "action", "subject", "detail")
        entries = entries.filter(
            reduce(or_, (Q(**{f"{column}__icontains": search}) for column in columns))
        )
    context = {"search": search, "page_obj": page_of(request, entries)}
    return render(request, "console/audit.html", context)
