"""The site's settings, and the log of what its admins did."""

from django_filters import CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from league.api.access import Audience
from league.api.base import Resource
from league.api.fields import Slug
from league.api.filters import Filters, moment_filter
from league.models import AuditEntry, League, SiteSettings
from league.services.site import QUOTAS, update_site


class SiteSettingsSerializer(serializers.ModelSerializer[SiteSettings]):
    featured = Slug(
        League,
        allow_null=True,
        allow_blank=True,
        help_text="The league on the home page; null for the one started last.",
    )

    class Meta:
        model = SiteSettings
        fields = ["name", "sign_up", "featured", *QUOTAS]


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    actor = serializers.CharField(
        source="actor.username", allow_null=True, help_text="Null for a command or the scheduler."
    )

    class Meta:
        model = AuditEntry
        fields = ["id", "created_at", "actor", "action", "subject", "detail"]


class AuditFilters(Filters):
    actor = CharFilter("actor__username", "iexact", help_text="A username.")
    action = CharFilter(help_text="Such as `void match`.")
    search = CharFilter("subject", "icontains", help_text="Part of the subject.")
    since = moment_filter("created_at", "gte", "A time in ISO 8601.")


@extend_schema(tags=["Site"])
class Settings(Resource):
    serializer_class = SiteSettingsSerializer

    def retrieve(self, request: Request) -> Response:
        """Read the site's settings and quotas"""
        return self.answer(SiteSettings.load())

    def partial_update(self, request: Request) -> Response:
        """Change the site's settings"""
        changes = self.sent(SiteSettingsSerializer, partial=True)
        return self.answer(update_site(actor=self.actor, **changes))


@extend_schema(tags=["Administration"])
class Audit(Resource):
    queryset = AuditEntry.objects.select_related("actor").order_by("-pk")
    serializer_class = AuditEntrySerializer
    filterset_class = AuditFilters
    readers = Audience.ADMINS

    def list(self, request: Request) -> Response:
        """List what admins did

        The newest comes first.
        """
        return self.listing()
