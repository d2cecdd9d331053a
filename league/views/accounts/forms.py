from typing import Any

from django import forms

from league.services.accounts import LONGEST_USERNAME
from league.views.forms import ServiceForm

PASSWORD_HELP = "At least 8 characters, not a common password and not only digits."


def password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


def username_field(**options: Any) -> forms.CharField:
    hints = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
    return forms.CharField(widget=forms.TextInput(hints), **options)


class SignInForm(ServiceForm):
    username = username_field(max_length=150)
    password = password_field("Password", "current-password")


class NewPasswordForm(ServiceForm):
    password = password_field("New password", "new-password", PASSWORD_HELP)
    password_again = password_field("New password again", "new-password")

    def clean_password_again(self) -> None:
        again = self.cleaned_data["password_again"]
        if self.cleaned_data.get("password", again) != again:
            raise forms.ValidationError("The two passwords differ.")


class ChangePasswordForm(NewPasswordForm):
    old_password = password_field("Current password", "current-password")
    field_order = ["old_password"]


class EmailForm(ServiceForm):
    email = forms.EmailField(
        label="Email (optional)",
        required=False,
        widget=forms.EmailInput({"autocomplete": "email"}),
        help_text="Only for resetting your password. Admins see it; nobody else does.",
    )


class SignUpForm(NewPasswordForm, EmailForm):
    invitation = forms.CharField(label="Invitation code")
    username = username_field(
        max_length=LONGEST_USERNAME,
        help_text="Shown beside your bots. Letters, digits and @.+-_ only.",
    )
    password = password_field("Password", "new-password", PASSWORD_HELP)
    password_again = password_field("Password again", "new-password")
    field_order = ["invitation", "username", "password", "password_again", "email"]

    def __init__(self, *sent: Any, by_invitation: bool, **options: Any) -> None:
        super().__init__(*sent, **options)
        if not by_invitation:
            del self.fields["invitation"]


class TokenForm(ServiceForm):
    name = forms.CharField(
        label="Name of a new token",
        max_length=60,
        widget=forms.TextInput({"placeholder": "My laptop"}),
    )
