"""Setting up a table or an exhibition, for whichever game is chosen."""

from typing import Any

from django import forms

from games import Game
from league.models import Bot
from league.queries.rooms import bots_for
from league.services import rooms
from league.views.forms import GameOptionsForm, ServiceForm

FRIEND = ""
NO_SUCH_BOT = {"invalid_choice": "That bot cannot play this game here now. Choose another."}


def name_field() -> forms.CharField:
    return forms.CharField(
        label="Your name",
        required=False,
        max_length=rooms.LONGEST_NAME,
        widget=forms.TextInput({"placeholder": "Guest", "autocomplete": "nickname"}),
    )


class SetUpForm(GameOptionsForm):
    against_people: bool

    def __init__(self, *sent: Any, game: Game, **options: Any) -> None:
        super().__init__(*sent, **options)
        self.game = game
        self.bots = {b.slug: b for b in bots_for(game.name, against_people=self.against_people)}

    def bot_choices(self) -> list[Any]:
        groups: dict[str, list[tuple[str, str]]] = {}
        for slug, bot in self.bots.items():
            if bot.owner:
                groups.setdefault("Authors' bots", []).append((slug, f"{bot}, by {bot.owner}"))
            else:
                groups.setdefault("House bots", []).append((slug, bot.name))
        return list(groups.items())

    def rule_fields(self, *, deciding_seats: bool | None = None) -> list[forms.BoundField]:
        return [
            self[self.option_field(self.game.name, spec.name)]
            for spec in self.game.option_specs
            if deciding_seats in (None, self._decides_seats(spec.name, spec.choices))
        ]

    def _decides_seats(self, option: str, choices: tuple[object, ...]) -> bool:
        return len({rooms.count_seats(self.game.name, {option: each}) for each in choices}) > 1


class RoomForm(SetUpForm):
    """Has as many seats as the options that it was sent, or given to start with, call for."""

    against_people = True
    name = name_field()

    def __init__(self, *sent: Any, opponent: str, **options: Any) -> None:
        super().__init__(*sent, **options)
        self.seats = range(1, self._count_seats())
        for seat in self.seats:
            self.fields[f"seat{seat}"] = forms.ChoiceField(
                label=self._role(seat),
                choices=[(FRIEND, "A friend, by link"), *self.bot_choices()],
                initial=opponent if opponent in self.bots else FRIEND,
                required=False,
                error_messages=NO_SUCH_BOT,
            )

    def seating_fields(self) -> list[forms.BoundField]:
        return self.rule_fields(deciding_seats=True)

    def other_rule_fields(self) -> list[forms.BoundField]:
        return self.rule_fields(deciding_seats=False)

    def seat_fields(self) -> list[forms.BoundField]:
        return [self[f"seat{seat}"] for seat in self.seats]

    def others(self) -> list[Bot | None]:
        return [self.bots.get(self.cleaned_data[field.name]) for field in self.seat_fields()]

    def _count_seats(self) -> int:
        chosen = {}
        for spec in self.game.option_specs:
            value = str(self[self.option_field(self.game.name, spec.name)].value())
            if value in map(str, spec.choices):
                chosen[spec.name] = value
        return rooms.count_seats(self.game.name, chosen)

    def _role(self, seat: int) -> str:
        if len(self.seats) == 1:
            return "Opponent"
        return f"Seat {seat + 1}: {'opponent' if seat % 2 else 'your partner'}"


class ExhibitionForm(SetUpForm):
    against_people = False
    first = forms.ChoiceField(label="First bot", error_messages=NO_SUCH_BOT)
    second = forms.ChoiceField(label="Second bot", error_messages=NO_SUCH_BOT)
    length = forms.IntegerField(
        label="Games",
        initial=rooms.DEFAULT_GAMES,
        min_value=1,
        max_value=rooms.MOST_GAMES,
        help_text="The bots swap sides after each.",
    )
    pace = forms.ChoiceField(
        initial="normal",
        choices=[
            (name, f"{name.title()}: {wait:g} s a move") for name, wait in rooms.PACES.items()
        ],
    )

    def __init__(self, *sent: Any, first: str, **options: Any) -> None:
        super().__init__(*sent, **options)
        likely = dict.fromkeys([first, *rooms.HOUSE_OPPONENTS, *self.bots])
        offered = (slug for slug in likely if slug in self.bots)
        for name in "first", "second":
            self.fields[name].choices = self.bot_choices()  # type: ignore[attr-defined]
            self.fields[name].initial = next(offered, None)


class JoinForm(ServiceForm):
    name = name_field()
    seat = forms.IntegerField(required=False)
