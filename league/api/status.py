"""The site's health, as the status page shows it."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from league.api.access import Audience
from league.api.base import Fields, Resource
from league.queries.health import Level, site_health


def _ids(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), help_text=help_text)


class CheckSerializer(Fields):
    name = serializers.CharField()
    level = serializers.ChoiceField([level.value for level in Level])
    summary = serializers.CharField()
    advice = serializers.CharField(allow_blank=True, help_text="What to do about it.")


class ProcessSerializer(Fields):
    name = serializers.CharField(help_text="Its host and process id.")
    role = serializers.CharField(help_text="`matches`, `tables` or `scheduler`.")
    alive = serializers.BooleanField()
    seen_at = serializers.DateTimeField()
    confined = serializers.BooleanField(allow_null=True, help_text="Its sandbox's self-test.")
    matches = _ids("The matches that it is playing.")


class ActivitySerializer(Fields):
    processes = ProcessSerializer(many=True)
    queued = serializers.IntegerField(help_text="Matches that a worker could take now.")
    running = serializers.IntegerField()
    checking = serializers.IntegerField(help_text="Uploads that have no verdict yet.")
    matches_a_minute = serializers.IntegerField(help_text="Finished in the last minute.")
    stuck_matches = _ids("Matches that lost their worker and were not requeued.")
    stuck_uploads = serializers.IntegerField()
    failed_matches = _ids("Matches that the site gave up in the last day.")


class DatabaseSerializer(Fields):
    engine = serializers.CharField()
    version = serializers.CharField()
    size_bytes = serializers.IntegerField()


class DiskSerializer(Fields):
    free_bytes = serializers.IntegerField()
    total_bytes = serializers.IntegerField()


class HealthSerializer(Fields):
    ok = serializers.BooleanField(help_text="False while any check is a fault.")
    checked_at = serializers.DateTimeField()
    checks = CheckSerializer(many=True)
    activity = ActivitySerializer()
    database = DatabaseSerializer()
    disk = DiskSerializer()


@extend_schema(tags=["Site"])
class Status(Resource):
    readers = Audience.ADMINS
    serializer_class = HealthSerializer

    def retrieve(self, request: Request) -> Response:
        """Check the site's health"""
        return self.answer(site_health())
