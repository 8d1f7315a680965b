"""What is proposed for a sheet, and what is left alone."""

import pytest

from gridwarden.adapters.contract import Property, Survey
from gridwarden.bridge.config.rulesets import shipped_ruleset
from gridwarden.bridge.setup.matching import proposals


def proposed(*names, value=5, read=()):
    unread = tuple(Property(name, (("Mara", value),)) for name in names)
    found = proposals(shipped_ruleset("chaos").pack, Survey(1, dict.fromkeys(read, ()), unread))
    return {stat: each.name for stat, each in found.items()}


@pytest.mark.parametrize(
    ("name", "stat"),
    [
        ("Leben", "hp"),
        ("CurrentHP", "hp"),
        ("LP_aktuell", "hp"),
        ("status.health.value", "hp"),
        ("status.health.max", "hp_max"),
        ("LebenMax", "hp_max"),
        ("MaximumHP", "hp_max"),
        ("TempHitPoints", "hp_temp"),
        ("Strenght", "str"),
        ("Reflexwert", "ref"),
        ("characteristics.int.value", "int"),
        ("Stream", None),
        ("Initiative", None),
        ("MaxMana", None),
        ("MaxAC", None),
        ("Action", None),
        ("Dexterity", None),
        ("value", None),
        ("生命", None),
    ],
)
def test_names(name, stat):
    assert proposed(name) == ({stat: name} if stat else {})


def test_text_is_no_number():
    assert proposed("Leben", value="a long one") == {}


def test_the_likelier_of_two_wins():
    assert proposed("Lebenslauf", "Leben", "MaxLeben") == {"hp": "Leben", "hp_max": "MaxLeben"}


def test_a_stat_that_is_read_is_doubted_only_beside_a_current_value():
    assert proposed("Leben", read=["hp"]) == {}
    assert proposed("CurrentHP", read=["hp"]) == {"hp": "CurrentHP"}
