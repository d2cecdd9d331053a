"""The caller's own account, and the ways to get one."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from league.api.access import Audience
from league.api.base import Fields, Resource, no_content
from league.api.fields import text
from league.api.tokens import NewTokenSerializer, issue
from league.api.users import UserSerializer
from league.queries.quotas import quotas
from league.services import accounts, sign_in
from league.views.visitors import address_of


def _password() -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, max_length=accounts.LONGEST_PASSWORD)


class QuotaSerializer(Fields):
    name = serializers.CharField()
    used = serializers.FloatField()
    most = serializers.IntegerField()


class MeSerializer(UserSerializer):
    quotas = QuotaSerializer(many=True, help_text="Admins have none.")

    class Meta(UserSerializer.Meta):
        fields = [*UserSerializer.Meta.fields, "quotas"]


class EmailSerializer(Fields):
    email = text("For password resets. It may be empty.")


class PasswordChangeSerializer(Fields):
    old_password = _password()
    password = _password()


class SignInSerializer(Fields):
    username = serializers.CharField(max_length=150)
    password = _password()


class SignUpSerializer(SignInSerializer, EmailSerializer):
    invitation = text("Its secret, where sign-up is by invitation.")


@extend_schema(tags=["Account"])
class Account(Resource):
    serializer_class = MeSerializer
    readers = writers = Audience.USERS

    def retrieve(self, request: Request) -> Response:
        """Read your account and its quotas"""
        me = self.actor
        me.quotas = [] if me.is_staff else quotas(me)  # type: ignore[attr-defined]
        return self.answer(me)

    @extend_schema(request=EmailSerializer)
    def partial_update(self, request: Request) -> Response:
        """Change your email address"""
        if changes := self.sent(EmailSerializer):
            accounts.set_email(actor=self.actor, **changes)
        return self.retrieve(request)

    @extend_schema(request=PasswordChangeSerializer, responses={204: None})
    def password(self, request: Request) -> Response:
        """Change your password

        Browsers that are signed in as you are signed out. Tokens go on working.
        """
        sent = self.sent(PasswordChangeSerializer)
        sign_in.check_password(
            username=self.actor.username, password=sent["old_password"], address=address_of(request)
        )
        accounts.set_password(actor=self.actor, password=sent["password"])
        return no_content()


@extend_schema(tags=["Account"])
class Doors(Resource):
    writers = Audience.ANYONE

    @extend_schema(request=SignUpSerializer, responses={201: NewTokenSerializer})
    def sign_up(self, request: Request) -> Response:
        """Sign up, and get a first token"""
        user = accounts.sign_up(**self.sent(SignUpSerializer), address=address_of(request))
        return issue(user, "sign-up")

    @extend_schema(request=SignInSerializer, responses={201: NewTokenSerializer})
    def sign_in(self, request: Request) -> Response:
        """Get a token for a name and a password"""
        user = sign_in.check_password(**self.sent(SignInSerializer), address=address_of(request))
        return issue(user, "sign-in")
