"""Matches, and an admin's corrections to them."""

from typing import Any

from django.db.models import Prefetch, Q, QuerySet
from django_filters import CharFilter, ChoiceFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bots.stats import elo_lead
from league.api.base import Fields, Resource
from league.api.fields import PageAddress, text, two
from league.api.filters import Filters, FlagFilter, WholeFilter, moment_filter
from league.models import Match, Version
from league.services import corrections

# Fetched apart from the matches: joined, they would be read for every row before the sort.
_NAMED_VERSIONS = Version.objects.select_related("bot").only("number", "bot__slug", "bot__owner")
MATCHES = Match.objects.prefetch_related(
    "league", Prefetch("first", _NAMED_VERSIONS), Prefetch("second", _NAMED_VERSIONS)
).order_by("pk")


class MatchSerializer(serializers.ModelSerializer[Match]):
    """Each two-item list is in the order of `bots`. While it runs, the score is the one so far."""

    url = PageAddress()
    league = serializers.CharField(
        source="league.slug", allow_null=True, help_text="Null for a challenge."
    )
    bots = serializers.SerializerMethodField(help_text="The two slugs.")
    versions = serializers.SerializerMethodField(help_text="The numbers of the versions that play.")
    wins = two(serializers.IntegerField())
    faults = two(serializers.IntegerField(), help_text="Games forfeited.")
    reason = serializers.CharField(help_text="Why it was cancelled, voided or failed.")

    class Meta:
        model = Match
        fields = ["id", "status", "url", "league", "game", "bots", "versions", "pairs", "wins"]
        fields += ["draws", "faults", "round", "number", "reason", "created_at", "started_at"]
        fields += ["finished_at"]

    def get_bots(self, match: Match) -> list[str]:
        return [version.bot.slug for version in match.versions]

    def get_versions(self, match: Match) -> list[int]:
        return [version.number for version in match.versions]


class MatchDetailSerializer(MatchSerializer):
    """A match. `seed` and the first bot's Elo lead are there once it has been played."""

    options = serializers.DictField()
    commitment = serializers.CharField(help_text="SHA-256 of the seed, in hex.")
    seed = serializers.CharField(source="revealed_seed", required=False, help_text="In hex.")
    elo = serializers.FloatField(required=False)
    elo_low = serializers.FloatField(required=False)
    elo_high = serializers.FloatField(required=False)

    class Meta(MatchSerializer.Meta):
        fields = [*MatchSerializer.Meta.fields, "options", "moves", "seconds", "commitment"]
        fields += ["seed", "elo", "elo_low", "elo_high"]

    def to_representation(self, instance: Match) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if not instance.was_played:
            del shown["seed"]
        elif instance.pair_counts:
            shown["elo"], shown["elo_low"], shown["elo_high"] = elo_lead(instance.pair_counts)
        return shown


class ReasonSerializer(Fields):
    reason = text("Shown with the result, and kept in the audit log.")


class MatchFilters(Filters):
    league = CharFilter("league__slug", help_text="A league's slug.")
    bot = CharFilter(method="played_by", help_text="A bot's slug.")
    opponent = CharFilter(method="played_by", help_text="A second bot's slug.")
    game = CharFilter()
    status = ChoiceFilter(choices=Match.Status.choices)
    round = WholeFilter()
    challenge = FlagFilter("league", "isnull", help_text="Challenges, or league matches.")
    finished_after = moment_filter("finished_at", "gt", "A time in ISO 8601.")

    def played_by(self, rows: QuerySet[Match], name: str, slug: str) -> QuerySet[Match]:
        versions = Version.objects.filter(bot__slug=slug).values("id")
        return rows.filter(Q(first__in=versions) | Q(second__in=versions))


@extend_schema(tags=["Matches"])
class Matches(Resource):
    queryset = MATCHES
    serializer_class = MatchDetailSerializer
    filterset_class = MatchFilters

    @extend_schema(responses=MatchSerializer(many=True))
    def list(self, request: Request) -> Response:
        """List matches"""
        return self.listing(shape=MatchSerializer)

    def retrieve(self, request: Request, id: int) -> Response:
        """Read a match"""
        return self.answer(self.get_object())

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def void(self, request: Request, id: int) -> Response:
        """Void a match

        The ratings are rebuilt without it. Its games can still be watched.
        """
        match, why = self.get_object(), self.sent(ReasonSerializer)
        return self.answer(corrections.void_match(actor=self.actor, match=match, **why))

    @extend_schema(request=ReasonSerializer, responses={201: MatchDetailSerializer})
    @action(detail=True, methods=["post"])
    def replay(self, request: Request, id: int) -> Response:
        """Play a match again

        Voids it, and answers with the match that takes its place, which has new deals.
        """
        match, why = self.get_object(), self.sent(ReasonSerializer)
        again = corrections.replay_match(actor=self.actor, match=match, **why)
        return self.answer(again, status=201)
