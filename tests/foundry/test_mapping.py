"""The GM's own lines for stats and states, on Foundry's actors."""

import pytest
from attrs import evolve

from gridwarden.adapters.common.sources import Modifier, Wounds
from gridwarden.adapters.foundry.stat_maps import system_named
from gridwarden.adapters.foundry.stats import NoPlaceError, StatMap, Step
from gridwarden.adapters.foundry.wire import Sheet
from gridwarden.adapters.writes import Harm, SetStat
from tests.foundry.host import vocabulary


def actor(values, type="npc"):
    return Sheet("", type, values={f"system.{path}": value for path, value in values.items()})


@pytest.mark.parametrize(
    ("mapped", "values", "expected"),
    [
        ({"hp": ("a", "b")}, {"a": None, "b.value": 4, "b.max": 9}, {"hp": 4, "hp_max": 9}),
        ({"hp": Wounds("hurt", "most")}, {"hurt.value": 3, "most": 9}, {"hp": 6, "hp_max": 9}),
        ({"hp": Wounds("hurt", "most")}, {"hurt": 3}, {}),
        ({"ac": "armour"}, {"armour": "15 (leather)"}, {"ac": 15}),
        ({"ac": Modifier("dex")}, {"dex": 7}, {"ac": -2}),
        ({"ac": "A B"}, {"props.AB": 1, "props.A B": 2}, {"ac": 2}),
        ({"ac": "a_b"}, {"props.AB": 1, "props.A B": 2}, {"ac": "AB: 1 / A B: 2"}),
    ],
)
def test_reading(mapped, values, expected):
    stats = StatMap(system_named("custom-system-builder"), vocabulary(**mapped))
    assert stats.read(actor(values)) == expected


def test_damage_counts_up_and_a_modifier_is_not_written():
    stats = StatMap(system_named("homebrew"), vocabulary(hp=Wounds("hurt", "most"), ac=Modifier("dex")))
    values = actor({"hurt": 3, "most": 9, "dex": 12}).values
    assert {"system.hurt", "system.most", "system.dex"} <= set(stats.watched())
    assert stats.steps(SetStat("t", "hp", 6, 2, Harm(4)), values) == [Step("system.hurt", 3, 7, 4, 0)]
    with pytest.raises(NoPlaceError):
        stats.steps(SetStat("t", "ac", 1, 3), values)


def test_one_type_of_actor_keeps_its_health_elsewhere():
    stats = StatMap(system_named("dnd5e"), evolve(vocabulary(), mapped_types={"vehicle": {"hp": "hull"}}))
    values = {"attributes.hp.value": 5, "hull": 40}
    ship, orc = actor(values, "vehicle"), actor(values)
    assert (stats.read(ship)["hp"], stats.read(orc)["hp"], "system.hull" in stats.watched()) == (40, 5, True)
    assert (stats.for_sheet(ship).damage_call, stats.for_sheet(orc).damage_call) == ("", "dnd5e")
