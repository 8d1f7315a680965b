"""A duration belongs to the creature, and not to its token or its fight."""

import pytest
from attrs import evolve

from gridwarden.rules.model.board import Condition, Map
from gridwarden.rules.model.events import MapSeen, TokenGone, TokenSeen
from gridwarden.rules.model.game import Game
from tests.harness import Scene
from tests.rules.test_conditions import cast, fight


def play(scene, lines):
    return "\n".join(scene.do(line) for line in lines.split("; "))


def test_an_effect_ends_at_the_place_of_a_caster_who_has_left(tmp_path):
    scene = fight(tmp_path)
    play(scene, "next; condition Imp poisoned rounds=1; next; withdraw Orc; next")
    assert scene.conditions("Imp") == ["poisoned"]
    scene.do("next")
    assert scene.conditions("Imp") == []


@pytest.mark.parametrize(
    ("duration", "goes_on"),
    [
        ("rounds=10", False),
        ("minutes=1", False),
        ("until=next-turn-end", False),
        ("rounds=11", True),
        ("rounds=600", True),
        ("minuten=1,5", True),
        ("hours=1", True),
    ],
)
def test_a_fights_end_ends_what_had_a_minute_or_less_to_run(tmp_path, duration, goes_on):
    scene = fight(tmp_path)
    said = play(scene, f"condition Orc poisoned {duration}; end")
    assert (bool(scene.conditions("Orc")), "goes on" in said) == (goes_on, goes_on)


def test_rounds_and_time_count_down_the_same_duration(tmp_path):
    scene = fight(tmp_path)
    play(scene, "condition Ada poisoned hours=1; next; next; next; end; time 59 minutes")
    assert "poisoned (9 rounds left)" in scene.types("Alice", "help")
    play(scene, "zeit 8 Runden; order Orc Ada")
    assert scene.conditions("Ada") == ["poisoned"]
    scene.do("next")
    assert scene.conditions("Ada") == []


def test_a_rule_set_says_how_long_a_round_is(tmp_path):
    rules = 'extends = "dnd5e"\nsettings.round_seconds = 45'
    scene = Scene(tmp_path, house_rules=rules, tokens=cast())
    assert "2 minutes (3 rounds)" in scene.do("condition Orc poisoned minutes=2")
    play(scene, "time 1 minute; time 59 seconds")
    assert scene.conditions("Orc") == ["poisoned"]
    scene.do("time seconds=1")
    assert scene.conditions("Orc") == []


def test_time_is_taken_back_though_rounds_have_passed_since(tmp_path):
    scene = fight(tmp_path)
    play(scene, "condition Ada poisoned minutes=10; time 5 minutes")
    number = scene.rulings()[-1].number
    play(scene, f"next; next; next; force undo {number}")
    assert "9 minutes 54 seconds left" in scene.types("Alice", "help")


def test_time_and_durations_can_be_amended(tmp_path):
    scene = fight(tmp_path)
    play(scene, "condition Ada poisoned rounds=3; amend hours=2; amend value=2")
    play(scene, 'time 8 hours; amend amount="30 minutes"')
    assert "poisoned 2 (1 hour 30 minutes left)" in scene.types("Alice", "help")


def test_a_round_counts_once_for_a_creature_with_two_seats(tmp_path):
    scene = fight(tmp_path)
    play(scene, "join Ada initiative=-5; next; next; next; condition Orc poisoned rounds=1; next; next; next")
    assert scene.conditions("Orc") == ["poisoned"]
    scene.do("next")
    assert scene.conditions("Orc") == []


def made_anew(scene, name, **changes):
    """The table shows a second token of this character, on another map and with its conditions."""
    old = scene.token(name)
    shown = tuple(Condition(each.name) for each in old.conditions)
    scene.table.report(MapSeen(Map("cave", "Cave")))
    scene.table.report(TokenSeen(evolve(old, id="anew", map="cave", conditions=shown, **changes)))


def test_a_characters_copy_on_another_map_keeps_the_duration(tmp_path):
    scene = fight(tmp_path, keys={"order": []})
    scene.do("condition Ada poisoned minutes=10 save=con cl=13")
    made_anew(scene, "Ada")
    assert scene.token("anew").conditions[0].save == ("con",)
    scene.do("time 10 minutes")
    assert scene.conditions("anew") == []


def test_a_foe_of_the_same_name_is_another_creature(tmp_path):
    scene = fight(tmp_path)
    scene.do("condition Orc poisoned minutes=10")
    made_anew(scene, "Orc")
    assert scene.token("anew").conditions[0].expiry is None


@pytest.mark.parametrize(("minutes", "left"), [(9, ["poisoned"]), (10, [])])
def test_time_passes_for_a_character_that_has_no_token(tmp_path, minutes, left):
    scene = fight(tmp_path, keys={"order": []})
    scene.do("condition Ada poisoned minutes=10")
    old = scene.token("Ada")
    scene.table.report(TokenGone(old.id))
    scene.do(f"time {minutes} minutes")
    scene.table.report(TokenSeen(evolve(old, id="anew", conditions=(Condition("poisoned"),))))
    assert scene.conditions("anew") == left
    scene.do("time 1 minute")
    assert scene.conditions("anew") == []


def test_terms_and_a_waiting_save_are_rebuilt_from_the_journal(tmp_path):
    scene = fight(tmp_path)
    scene.types("Alice", "own-dice on")
    play(scene, "condition all poisoned seconds=100 value=2 save=con cl=13 damage=1d4 type=fire; next")
    scene.table.report(TokenGone(scene.token("Imp").id))
    game = scene.table.game
    rebuilt = Game(effect for ruling in scene.rulings() for effect in ruling.effects)
    assert game.questions
    assert (rebuilt.tokens, rebuilt.questions, [*rebuilt.notes]) == (
        game.tokens,
        game.questions,
        [*game.notes],
    )


def test_undo_finds_a_condition_on_the_token_that_took_it_over(tmp_path):
    scene = fight(tmp_path, keys={"order": []})
    scene.do("condition Ada poisoned hours=1")
    old = scene.token("Ada")
    made_anew(scene, "Ada")
    scene.table.report(TokenGone(old.id))
    scene.do("force undo")
    assert scene.conditions("anew") == []
