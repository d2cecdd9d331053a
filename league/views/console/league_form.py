"""The form that drafts a league, and edits what may still change in one that has started."""

from datetime import datetime
from typing import Any, cast

from django import forms

from league.models import Bot, League
from league.queries.bots import catalogue
from league.services.leagues import ALWAYS_EDITABLE, LIMIT_RANGES, RANGES, Details
from league.views.forms import GameOptionsForm


def _number(name: str, label: str, help_text: str = "", *, whole: bool = True) -> forms.Field:
    least, most = {**RANGES, **LIMIT_RANGES}[name]
    options: dict[str, Any] = {"min_value": least, "max_value": most, "help_text": help_text}
    return (forms.IntegerField if whole else forms.FloatField)(label=label, **options)


def _in_living_memory(moment: datetime) -> None:
    if not 2000 <= moment.year <= 2200:
        raise forms.ValidationError("Check the year.")


def _moment(label: str, help_text: str) -> forms.Field:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return forms.DateTimeField(
        label=label,
        help_text=help_text,
        required=False,
        widget=widget,
        validators=[_in_living_memory],
    )


class LeagueForm(GameOptionsForm):
    name = forms.CharField(max_length=80)
    description = forms.CharField(
        label="Description (optional)",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
    )
    kind = forms.ChoiceField(
        choices=League.Kind.choices,
        widget=forms.RadioSelect,
        help_text="In a round robin everyone meets everyone, and then it ends. A ladder goes on, "
        "and takes new bots and versions at any time.",
    )
    bots = forms.ModelMultipleChoiceField(Bot.objects.all(), to_field_name="slug", required=False)
    # Authors may enter or withdraw while the form is open, and saving must not undo that.
    entered_before = forms.CharField(required=False, widget=forms.HiddenInput)

    cycles = _number("cycles", "Cycles", "How often each two bots meet.")
    pairs = _number("pairs", "Pairs a match", "Two games on the same deals, sides swapped.")
    rating = forms.ChoiceField(
        choices=League.Rating.choices, help_text="Fitted Elo ignores the order of results."
    )
    k_factor = _number("k_factor", "K factor", "The most that a match moves Elo.", whole=False)

    game_seconds = _number("game_seconds", "CPU seconds a game", whole=False)
    move_seconds = _number("move_seconds", "Plus seconds a move", whole=False)
    start_seconds = _number("start_seconds", "Seconds to start", whole=False)
    memory_mib = _number("memory_mib", "Memory in MiB")
    log_kib = _number("log_kib", "Log in KiB a match")

    open_entry = forms.BooleanField(label="Authors may enter their own bots", required=False)
    entries_per_author = _number("entries_per_author", "Bots from each author")
    entries_open_at = _moment("Entries open", "Empty: at once.")
    entries_close_at = _moment("Entries close", "Empty: no deadline.")
    starts_at = _moment("Start by itself at", "Empty: when you press Start.")

    def __init__(self, *sent: Any, league: League, **options: Any) -> None:
        super().__init__(*sent, **options)
        self.league = league
        self.is_draft = league.status == League.Status.DRAFT
        self.fields["games"] = forms.MultipleChoiceField(
            choices=self.game_choices(),
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Choose at least one game."},
        )
        self.initial = self._as_it_stands()
        if not self.is_draft:
            self.fields = {name: self.fields[name] for name in ALWAYS_EDITABLE}

    def limit_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in LIMIT_RANGES]

    def candidates(self) -> list[tuple[str, str, str | None, bool]]:
        """The slug, name and author of each bot that can play, and whether it is ticked."""
        ticked = set(self["bots"].value() or [])
        ready = catalogue().filter(status=Bot.Status.READY)
        rows = ready.values_list("slug", "name", "owner__username")
        return [(slug, name, author, slug in ticked) for slug, name, author in rows]

    def details(self) -> Details:
        data = self.cleaned_data
        details = {name: data[name] for name in data if name in Details.__annotations__}
        if self.is_draft:
            details["limits"] = {name: data[name] for name in LIMIT_RANGES}
            details["options"] = {game: self.options_of(game) for game in data["games"]}
            details["bots"] = self._entrants()
        return cast(Details, details)

    def _entrants(self) -> list[Bot]:
        before = set(self.cleaned_data["entered_before"].split())
        ticked = {bot.slug for bot in self.cleaned_data["bots"]}
        slugs = (set(self.initial["bots"]) - (before - ticked)) | (ticked - before)
        return list(catalogue().filter(slug__in=slugs))

    def _as_it_stands(self) -> dict[str, Any]:
        league = self.league
        plain = Details.__annotations__.keys() - {"games", "options", "bots", "limits"}
        values = {name: getattr(league, name) for name in plain}
        values |= {name: getattr(league.bot_limits, name) for name in LIMIT_RANGES}
        if league.pk is None:
            return {**values, "games": list(self.games), "bots": []}
        contests = list(league.contests.all())
        for contest in contests:
            for option, value in contest.options.items():
                values[self.option_field(contest.game, option)] = value
        bots = list(league.entries.values_list("bot__slug", flat=True))
        games = [contest.game for contest in contests]
        return {**values, "games": games, "bots": bots, "entered_before": " ".join(bots)}
