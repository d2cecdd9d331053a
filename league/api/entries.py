"""A league's entrants."""

from functools import cached_property

from django.db.models import QuerySet
from django_filters import ChoiceFilter
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from league.api.access import Audience
from league.api.base import Fields, Resource, find, no_content
from league.api.fields import Slug
from league.api.filters import Filters
from league.api.matches import ReasonSerializer
from league.models import Bot, Entry, League
from league.services import corrections, entries

NAMES_A_BOT = [OpenApiParameter("bot", str, "path", description="The bot's slug.")]


class EntrySerializer(serializers.ModelSerializer[Entry]):
    bot = serializers.CharField(source="bot.slug")
    version = serializers.IntegerField(
        source="version.number", allow_null=True, help_text="Null until the league starts."
    )

    class Meta:
        model = Entry
        fields = ["bot", "version", "status", "reason", "created_at"]


class NewEntrySerializer(Fields):
    bot = Slug(Bot, help_text="The slug of a ready bot.")


class EntryFilters(Filters):
    status = ChoiceFilter(choices=Entry.Status.choices)


@extend_schema(tags=["Entries"])
class Entries(Resource):
    queryset = Entry.objects.none()
    serializer_class = EntrySerializer
    filterset_class = EntryFilters
    lookup_field, lookup_url_kwarg, lookup_value_converter = "bot__slug", "bot", "slug"
    writers = Audience.USERS

    @cached_property
    def league(self) -> League:
        return find(League.objects.all(), slug=self.kwargs["slug"])

    def get_queryset(self) -> QuerySet[Entry]:
        named = self.league.entries.select_related("bot", "version")
        return named.defer("version__log", "version__problem").order_by("pk")

    def list(self, request: Request, slug: str) -> Response:
        """List a league's entries"""
        return self.listing()

    @extend_schema(request=NewEntrySerializer, responses={201: EntrySerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Enter a bot

        An author enters their own while the league is open to authors. An admin enters any.
        """
        league, bot = self.league, self.sent(NewEntrySerializer)["bot"]
        entry = entries.enter(actor=self.actor, league=league, bot=bot)
        return self.answer(entry, status=201)

    @extend_schema(parameters=NAMES_A_BOT)
    def retrieve(self, request: Request, slug: str, bot: str) -> Response:
        """Read an entry"""
        return self.answer(self.get_object())

    @extend_schema(parameters=NAMES_A_BOT)
    def destroy(self, request: Request, slug: str, bot: str) -> Response:
        """Withdraw a bot

        Its owner or an admin can. The matches that it has played stay rated.
        """
        entries.withdraw(actor=self.actor, league=self.league, bot=self.get_object().bot)
        return no_content()

    @extend_schema(parameters=NAMES_A_BOT, request=ReasonSerializer)
    @action(detail=True, methods=["post"], writers=Audience.ADMINS)
    def disqualify(self, request: Request, slug: str, bot: str) -> Response:
        """Disqualify a bot

        Its matches are voided, and the ratings are rebuilt from the rest.
        """
        entrant, why = self.get_object().bot, self.sent(ReasonSerializer)
        corrections.disqualify(actor=self.actor, league=self.league, bot=entrant, **why)
        return self.answer(self.get_object())

    @extend_schema(parameters=NAMES_A_BOT, request=None)
    @action(detail=True, methods=["post"], writers=Audience.ADMINS)
    def reinstate(self, request: Request, slug: str, bot: str) -> Response:
        """Let a bot that was set aside play again"""
        entry = self.get_object()
        corrections.reinstate(actor=self.actor, league=self.league, bot=entry.bot)
        return self.answer(entry)
