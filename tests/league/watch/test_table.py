"""The card table in Chromium at phone size, given scenes from the real engines."""

from itertools import combinations

import msgspec
import pytest
from playwright.sync_api import expect

from games.cuarenta.setup import position
from games.dealing import decks_for
from games.registry import get_game
from tests.league.axe import serious_faults

SET_TABLE = """async (scene) => {
  const { CardTable } = await import("/static/league/js/table/table.js");
  const root = document.createElement("div");
  document.querySelector("main").replaceChildren(root);
  const names = ["North", "East", "South", "West"].slice(0, scene.hands.length);
  window.moves = [];
  window.table = new CardTable(root, { names, onMove: (move) => moves.push(move) });
  await table.show(scene);
}"""
WATCH_A_MOVE = """async (scene) => {
  const shown = table.show(scene);
  await new Promise((wake) => setTimeout(wake));
  const marked = [...document.querySelectorAll(".card.taken")].map((card) => card.dataset.card);
  const moving = document.getAnimations().length > 0;
  await shown;
  return { marked, moving };
}"""


def scene_of(state, game="cuarenta"):
    return msgspec.to_builtins(get_game(game).scene(state, [0]))


@pytest.fixture
def seat_at(site, new_page):
    def sit(scene, **options):
        page = new_page(**options)
        page.goto(f"{site.url}/leagues/")
        page.evaluate(SET_TABLE, scene)
        return page

    return sit


def card(page, notation):
    return page.locator(f'button[data-card="{notation}"]')


def test_twenty_cards_are_separate_targets_for_a_thumb(seat_at):
    sueca = get_game("sueca")
    state = sueca.start(sueca.parse_options({}), decks_for(bytes(32), 0))
    page = seat_at(scene_of(state, "sueca"))
    boxes = page.locator(".hand button").evaluate_all(
        "(cards) => cards.map((card) => card.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 20
    assert all(box["width"] >= 44 and box["left"] >= 0 and box["right"] <= 360 for box in boxes)
    for one, other in combinations(boxes, 2):
        assert one["right"] <= other["left"] or one["bottom"] <= other["top"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.locator(".hand button").first.dblclick()
    assert len(page.evaluate("moves")) == 1


def test_a_capture_is_chosen_on_the_table(seat_at):
    page = seat_at(scene_of(position(["5C KD", "6S 7S"], table="2C 3H 5H 6D")))
    card(page, "5C").click()
    expect(page.locator(".prompt button")).to_have_count(2)
    card(page, "6D").click()  # both captures take it
    assert page.evaluate("moves") == []
    assert serious_faults(page) == []
    card(page, "3H").click()
    assert page.evaluate("moves") == ["5C:2C,3H,6D"]

    page.evaluate("table.unlock('Try again.')")
    expect(page.locator(".prompt")).to_have_text("Try again.")
    card(page, "KD").click()
    assert page.evaluate("moves")[1:] == ["KD"]


def test_a_move_can_be_made_by_keyboard(seat_at):
    page = seat_at(scene_of(position(["AD 5C", "6S 7S"], table="2C 3H 5H")))
    page.get_by_role("button", name="ace of diamonds").focus()
    for key in ("ArrowRight", "Enter", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate("moves") == ["5C:5H"]


def test_picking_by_hand_gives_no_hint_and_allows_a_forgotten_run(seat_at):
    state = position(["5C KD", "6S 7S"], table="2C 5H 6D", forgotten_run=True)
    page = seat_at(scene_of(state))
    card(page, "5C").click()
    expect(page.locator(".zone-main .legal")).to_have_count(3)
    page.get_by_role("button", name="Lay it down").click()
    expect(page.locator(".prompt")).to_contain_text("must take something")
    card(page, "5H").click()
    page.get_by_role("button", name="Take 1 card").click()
    assert page.evaluate("moves") == ["5C:5H"]


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_capture_is_marked_called_out_and_read_aloud(seat_at, motion):
    state = position(["5C KD", "6S 7S", "AH 2H", "3H"], table="5H 6D", last_laid="5H")
    page = seat_at(scene_of(state), reduced_motion=motion)
    after = state.play(get_game("cuarenta").parse_move("5C:5H,6D"))
    seen = page.evaluate(WATCH_A_MOVE, scene_of(after))
    animated = {"marked": ["5H", "6D", "5C"], "moving": True}
    assert seen == ({"marked": [], "moving": False} if motion == "reduce" else animated)
    expect(page.locator(".call strong")).to_have_text(["Caída +2", "Limpia +2"])
    expect(page.locator(".last-move .token")).to_have_count(3)
    expect(page.get_by_role("log")).to_contain_text("North plays the 5 of clubs and takes")
