"""Accounts and invitations."""

from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Lower
from django.utils import timezone

from league.models import Invitation, SignInLink, SiteSettings, User
from league.services import audit, tokens
from league.services.errors import Forbidden, Refused
from league.services.inputs import check_range, clean_line
from league.services.locks import Lock, hold
from league.services.throttle import Rate

# A whole class may sign up from behind one address, some of them more than once.
SIGN_UPS = Rate("sign-ups from your address", 600, 3600)
LONGEST_USERNAME = 40
LONGEST_PASSWORD = 1024
BAD_INVITATION = "This invitation is unknown, used up or expired. Ask the organiser for a new one."


def sign_up(
    *, username: str, password: str, email: str = "", invitation: str = "", address: str
) -> User:
    mode = SiteSettings.load().sign_up
    if mode == SiteSettings.SignUp.CLOSED:
        raise Forbidden("Sign-up is closed on this site.")
    by_invitation = mode == SiteSettings.SignUp.INVITATION
    if by_invitation and not invitation.strip():
        raise Forbidden("Sign-up needs an invitation on this site.", field="invitation")
    offered = open_invitations().filter(digest=tokens.digest_of(invitation.strip()))
    if by_invitation and not offered.exists():
        raise Forbidden(BAD_INVITATION, field="invitation")

    user = User(username=_clean_username(username), email=_clean_email(email))
    _check_password(password, user)
    SIGN_UPS.spend(address)
    user.set_password(password)  # slow, so before the lock
    with transaction.atomic():
        hold(Lock.CATALOGUE)
        if _is_taken(user.username):
            raise Refused(f"The name {user} is taken.", field="username")
        if by_invitation and not offered.update(uses_left=F("uses_left") - 1):
            raise Forbidden(BAD_INVITATION, field="invitation")
        user.save()
    return user


def set_email(*, actor: User, email: str) -> User:
    actor.email = _clean_email(email)
    actor.save(update_fields=["email"])
    return actor


def set_password(*, actor: User, password: str) -> None:
    """The caller has made sure who is asking. The user's other sessions and links end."""
    _check_password(password, actor)
    actor.set_password(password)
    actor.save(update_fields=["password"])
    SignInLink.objects.filter(user=actor).delete()


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(uses_left__gt=0, expires_at__gt=timezone.now())


@transaction.atomic
def create_invitation(
    *, actor: User, note: str = "", uses: int = 1, days: int = 14
) -> tuple[Invitation, str]:
    audit.require_admin(actor)
    check_range(uses, field="uses", least=1, most=10_000)
    check_range(days, field="days", least=1, most=365)
    secret = tokens.new_secret()
    invitation = Invitation.objects.create(
        digest=tokens.digest_of(secret),
        note=clean_line(note, field="note", longest=100),
        uses_left=uses,
        expires_at=timezone.now() + timedelta(days=days),
    )
    audit.record(actor, "create invitation", invitation, f"uses = {uses}, days = {days}")
    return invitation, secret


@transaction.atomic
def revoke_invitation(*, actor: User, invitation: Invitation) -> None:
    audit.require_admin(actor)
    audit.record(actor, "revoke invitation", invitation)
    invitation.delete()


@transaction.atomic
def update_user(
    *, actor: User, user: User, is_admin: bool | None = None, is_active: bool | None = None
) -> User:
    """A suspended user's sessions, tokens and links stop working; their bots play on."""
    audit.require_admin(actor)
    hold(Lock.CATALOGUE)
    user = User.objects.get(pk=user.pk)
    admins = User.objects.filter(is_staff=True, is_active=True)
    is_last_admin = list(admins.values_list("pk", flat=True)[:2]) == [user.pk]
    if is_last_admin and False in (is_admin, is_active):
        raise Refused(f"{user} is the last admin. Make someone else an admin first.")
    if is_admin not in (None, user.is_staff):
        user.is_staff = bool(is_admin)
        audit.record(actor, "make admin" if is_admin else "remove admin", user)
    if is_active not in (None, user.is_active):
        user.is_active = bool(is_active)
        audit.record(actor, "restore user" if is_active else "suspend user", user)
    if not user.is_active:
        SignInLink.objects.filter(user=user).delete()
    user.save(update_fields=["is_staff", "is_active"])
    return user


@transaction.atomic
def reset_link(*, actor: User, user: User) -> str:
    """The path of a link that signs `user` in once, to choose a new password."""
    audit.require_admin(actor)
    if not user.is_active:
        raise Refused(f"The account {user} is suspended. Restore it first.")
    audit.record(actor, "make sign-in link", user)
    return tokens.create_sign_in_link(user=user)


def _is_taken(username: str) -> bool:
    """Sign-in compares upper case and the constraint lower case, which differ for a few letters."""
    users = User.objects.alias(lower=Lower("username"))
    return users.filter(Q(username__iexact=username) | Q(lower=Lower(Value(username)))).exists()


def _clean_username(username: str) -> str:
    name = User.normalize_username(username)
    name = clean_line(name, field="username", longest=LONGEST_USERNAME, required=True)
    return _clean_field("username", name)


def _clean_email(email: str) -> str:
    address = clean_line(email, field="email", longest=254)
    return _clean_field("email", User.objects.normalize_email(address))


def _clean_field(field: str, value: str) -> str:
    others = [other.name for other in User._meta.fields if other.name != field]
    try:
        User(**{field: value}).clean_fields(exclude=others)
    except ValidationError as error:
        raise Refused(" ".join(error.messages), field=field) from error
    return value


def _check_password(password: str, user: User) -> None:
    if len(password) > LONGEST_PASSWORD or not password.isprintable():
        raise Refused(
            f"A password is at most {LONGEST_PASSWORD} printable characters.", field="password"
        )
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages), field="password") from error
