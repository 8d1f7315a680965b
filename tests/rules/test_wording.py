"""What people read says what they need, in their own language."""

import pytest

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.config.rulesets import shipped_ruleset
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.schema.pack import Contact, Once, OnSave, Reset, Until
from tests.dungeon.support import dungeon, piece
from tests.harness import write_config


def alone(folder, **keys):
    return dungeon(folder, tokens={"Ada": piece(0, 0, owner="Ann", stats={"pc": True})}, **keys)


@pytest.mark.parametrize(
    ("ruleset", "words"),
    [
        ("dnd5e", "death save"),
        ("chaos", "death save"),
        ("pf1e", "Constitution check"),
        ("pf2e", "recovery check"),
        ("slowfast", "first aid"),
        ("vampire", "until you are healed"),
    ],
)
def test_help_tells_the_dying_how_they_can_survive(tmp_path, ruleset, words):
    scene = alone(tmp_path, ruleset=ruleset)
    assert words not in scene.types("Ann", "help")
    scene.do("damage Ada 32")
    assert words in scene.types("Ann", "help")
    if "dead" in scene.table.pack.conditions:
        scene.do("condition Ada dead")
        assert words not in scene.types("Ann", "help")


@pytest.mark.parametrize(
    ("language", "save", "skill"),
    [
        ("en", "Ada makes the Dexterity save:", "Ada fails the Athletics roll:"),
        ("de", "Ada gelingt ein Geschicklichkeits-Rettungswurf:", "Ada misslingt der Wurf auf Athletik:"),
    ],
)
def test_a_roll_is_called_a_roll_once(tmp_path, language, save, skill):
    scene = alone(tmp_path, language=language)
    assert save in scene.do("Ada: check dex dc=10", dice=[15])
    assert skill in scene.do("Ada: check athletics dc=10", dice=[5])


def test_a_players_why_is_all_german(tmp_path):
    scene = alone(tmp_path, language="de")
    scene.types("Ann", "hide")
    assert "edition = 5.1" in scene.do("warum")
    told = scene.types("Ann", "warum")
    assert "Hier gilt: 5.1." in told and "edition" not in told


def test_each_moment_has_a_german_word(tmp_path):
    words = shipped_ruleset("dnd5e").pack.words
    assert [
        each for kind in (Until, Contact, Once, OnSave, Reset) for each in kind if each not in words
    ] == []
    scene = alone(tmp_path, language="de")
    scene.do("zustand Ada blind bis=nächstes-zugende")
    scene.do("falle 1,0 zustand=blind bis=rundenende einmal=bewegung")
    assert "nächstes-zugende" in scene.do("zustand Ada blind bis=bald", refused=True)


def test_a_wrong_maptool_port_is_told_in_german_with_its_key(tmp_path):
    table = {"adapter": "maptool", "ruleset": "chaos", "password": "x", "version": "1.18.6", "port": 0}
    with pytest.raises(Problem) as caught:
        load_config(write_config(tmp_path, {"t": table}))
    said = catalogue("de").render(caught.value.reason)
    assert "tables.t.port" in said and "eine Zahl von 1 bis 65535" in said
