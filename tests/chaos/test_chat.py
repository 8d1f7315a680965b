"""What the players and the GM read in chat during a fight under `chaos`."""

import pytest

from tests.harness import Scene

PLAIN = {"hp": 30, "ac": 10, "str": 0, "ref": 0, "int": 0}
# Numbers that nothing else in these scenes comes to.
ORC = PLAIN | {"hp": 871, "ac": 73, "mc": 74, "soak": 1, "move_bonus": 70}


def scene_in(folder, language="en", **keys):
    tokens = {
        "Mara": {"side": "party", "owner": "Alice", "at": [0, 0], "stats": PLAIN | {"magic_skill": 2}},
        "Tork": {"side": "party", "owner": "Bob", "at": [2, 0], "stats": PLAIN | {"weapon_skill": 2}},
        "Orc": {"owner": "", "at": [1, 0], "stats": ORC},
        "Ghost": {"owner": "", "at": [5, 5], "stats": PLAIN, "visible": False},
    }
    return Scene(folder, language=language, tokens=tokens, order=["Mara", "Tork", "Orc"], **keys)


@pytest.mark.parametrize("language", ["en", "de"])
def test_players_learn_none_of_an_enemys_numbers(tmp_path, language):
    house_rules = 'extends = "chaos"\nsettings.damage_reduction = "soak + 77"'
    scene = scene_in(tmp_path, language, house_rules=house_rules)
    for player, line, dice in (
        ("Alice", "cast Orc", [5]),
        ("Alice", "attack Orc", [5]),
        ("GM", "next", []),
        ("Bob", "sneak", [1] * 6),
        ("GM", "condition Orc incapacitated", []),
        ("Bob", "attack Orc", [5, *[6] * 5]),
        ("GM", "clear Orc incapacitated", []),
        ("GM", "next", []),
        ("GM", "Orc: dash", []),
    ):
        scene.types(player, line, dice=dice)
        scene.types("Alice", "why")
    heard, gm_heard = ("\n".join(scene.chat(viewer)) for viewer in ("Alice", "GM"))
    assert all(number in gm_heard for number in ("73", "74", "78"))
    assert [secret for secret in ("871", "73", "74", "75", "78", "Ghost") if secret in heard] == []


def test_everyone_hears_a_spell_that_is_cast_from_hiding(tmp_path):
    scene = scene_in(tmp_path)
    scene.types("GM", "condition Mara hidden")
    scene.types("Alice", "cast Orc frost")
    assert "Mara casts frost on Orc" in scene.chat("Bob")[-1]


def test_only_the_gm_gets_the_flanking_hint_and_can_follow_it(tmp_path):
    scene = scene_in(tmp_path)
    hint = "amend advantage"

    def hinted(line):
        return hint in scene.types("GM", f"force {line}", dice=[2] * 20)

    assert not hinted("Mara: attack Orc")
    scene.types("GM", "force Orc: attack Tork", dice=[2])
    assert not hinted("Tork: attack Orc")
    for bearer, condition in (("Orc", "busy"), ("Orc", "incapacitated"), ("Mara", "hidden")):
        scene.types("GM", f"condition {bearer} {condition}")
        assert not hinted("Mara: attack Orc")
        scene.types("GM", f"clear {bearer} {condition}")
    assert hinted("Mara: attack Orc")
    assert "the other roll was 2" in scene.types("GM", hint, dice=[9])
    assert hint not in "\n".join(scene.chat("Alice"))
    scene.types("GM", "rule C28 off")
    assert not hinted("Mara: attack Orc")


def test_no_flanking_hint_where_nobody_flanks(tmp_path):
    scene = scene_in(tmp_path, house_rules='extends = "chaos"\nsettings.flanking = "off"')
    scene.types("GM", "force Orc: attack Tork", dice=[2])
    assert "amend" not in scene.types("GM", "Mara: attack Orc", dice=[2])


def test_only_the_gm_reads_what_a_critical_roll_might_mean(tmp_path):
    scene = scene_in(tmp_path)
    for face in (20, 1):
        assert "interpret" not in scene.types("Alice", "attack Orc", dice=[face, 5])
        assert "interpret" in scene.chat("GM")[-1]


def test_soak_is_named_only_when_it_takes_something_off(tmp_path):
    scene = scene_in(tmp_path)
    scene.types("GM", "set Orc ac=1")
    assert "lessens it with soak." in scene.types("Alice", "attack Orc", dice=[5, 6, 1, 1])
    assert "lessens" not in scene.types("Alice", "attack Orc", dice=[5, 1, 1, 1])
    assert "lessens" not in scene.types("GM", "force Orc: attack Tork", dice=[15, 6, 6, 6])


def test_a_trap_that_is_laid_aloud_draws_a_warning(tmp_path):
    scene = scene_in(tmp_path)
    scene.types("GM", "set Mara traps=2")
    scene.types("GM", "condition Mara hidden")
    before = scene.chat("Bob")
    whispered, aloud = (scene.types("Alice", "lay-trap 0,2", overheard=each) for each in (False, True))
    assert "whisper" in aloud.lower()
    assert "whisper" not in whispered.lower()
    assert scene.chat("Bob") == before


def test_on_ask_the_player_decides_whether_to_counter(tmp_path):
    scene = scene_in(tmp_path, "de", rules={"riposte": "ask"})
    scene.types("GM", "setzen Orc rk=10")
    scene.types("GM", "weiter")
    scene.types("Bob", "konter")
    scene.types("GM", "weiter")
    scene.types("GM", "Orc: angriff Tork", dice=[2])
    assert "Konterangriff" in scene.chat("Bob")[-1]
    assert "Konterangriff" not in "\n".join(scene.chat("Alice"))
    assert "Tork trifft Orc" in scene.types("Bob", "ja", dice=[7, 6, 6, 6, 1, 1])
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (869, ["staggered"])


def test_a_player_types_the_faces_of_an_attack_and_its_damage(tmp_path):
    scene = scene_in(tmp_path, "de")
    scene.types("GM", "setzen Orc rk=10")
    scene.types("Alice", "eigene-würfel an")
    assert "W20" in scene.types("Alice", "angriff Orc", dice=[])
    assert "3W6" in scene.types("Alice", "wurf 11")
    scene.types("Alice", "wurf 6 5 4")
    assert (scene.hp("Orc"), scene.dice.asked) == (869, [])
