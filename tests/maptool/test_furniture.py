"""Doors and furniture on the Token layer, and the blocking that tokens carry."""

import pytest
from attrs import evolve

from gridwarden.adapters.maptool.campaign.areas import area_of
from gridwarden.adapters.maptool.campaign.schema import NEWEST, Update, wire
from gridwarden.rules.model.events import MapSeen, TokenGone, TokenSeen
from tests.maptool.moves import new_token, put, update
from tests.maptool.recorded import CRYPT
from tests.maptool.stage import pixel
from tests.maptool.table import VOCABULARY, Table, only

# Along the upper edge of the picture's left half.
BAR = area_of([[(0, 0), (50, 0), (50, 10), (0, 10)]], NEWEST)
SHEET = {"Mut": 12, "Kraft": 14, "Leben": 30}


def is_creature(name, properties=None, **fields):
    return bool(only(TokenSeen, Table().relay(put(CRYPT, new_token(name, (0, 0), properties, **fields)))))


@pytest.mark.parametrize(
    ("name", "properties", "fields", "creature"),
    [
        ("Door 248", {}, {}, False),
        ("Geheimtür 2", {}, {}, False),
        ("Wooden Table", {}, {}, False),
        ("Door_Smart_Open_Bars", {}, {}, False),
        ("Oak", {}, {"property_type": "DoorToken"}, False),
        ("Slab", {}, {"sight_mask": BAR}, False),
        ("Orc", {"HP": 7}, {"gm_notes": {"value": "A statue. #furniture"}}, False),
        ("Orc", {"HP": 7, "Kreatur": "nein"}, {}, False),
        ("Orc", {}, {}, True),
        ("Door Guard", {}, {}, True),
        ("Torvald", {}, {}, True),
        ("Orc", {}, {"layer": "Token"}, True),
        ("Chest", {"HP": 0}, {}, True),
        ("Chest", SHEET, {}, True),
        ("Giant", {}, {"sight_mask": BAR, "has_sight": True}, True),
        ("Giant", SHEET, {"sight_mask": BAR}, True),
        ("Door", {}, {"kind": "PC"}, True),
        ("Door", {"Creature": 1}, {}, True),
        ("Door", {}, {"gm_notes": {"value": "<p>#Kreatur</p>"}}, True),
    ],
)
def test_what_is_a_creature(name, properties, fields, creature):
    assert is_creature(name, properties, **fields) == creature


def extent(reports):
    """Of the walls around cell 20,20, from that cell's corner."""
    (seen,) = only(MapSeen, reports)
    points = [(round(x - 20, 2), round(y - 20, 2)) for x, y in (w.start for w in seen.map.walls) if y > 15]
    return (min(points), max(points)) if points else None


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ((Update.XY, *pixel((21, 20))), ((1, 0), (1.5, 0.1))),
        ((Update.FACING, 0), ((0, 0.5), (0.1, 1))),
        ((Update.FLIP_X,), ((0.5, 0), (1, 0.1))),
        ((Update.FLIP_Y,), ((0, 0.9), (0.5, 1))),
        ((Update.LAYOUT, 2.0, 5, 0), ((-0.4, -0.5), (0.6, -0.3))),
        ((Update.BLOCKING, {"twelfth": b"WALL_VBL"}, {"eighth": b""}), None),
        ((Update.GM_NOTES, "#creature"), None),
    ],
)
def test_a_doors_blocking_follows_it(change, expected):
    table, door = Table(), new_token("Door", pixel((20, 20)), sight_mask=BAR, shape="TOP_DOWN")
    assert extent(table.relay(put(CRYPT, door))) == ((0, 0), (0.5, 0.1))
    assert extent(table.relay(update(CRYPT, door.id, *change))) == expected


def test_blocking_is_there_on_joining_and_goes_with_its_token():
    table, crate = Table(), new_token("Thing", pixel((20, 20)), move_mask=BAR, layer="OBJECT")
    table.relay(put(CRYPT, crate))
    walls = next(map.walls for map in Table(table.server.campaign).seen.maps if map.id == CRYPT)
    assert {(w.blocks_move, w.blocks_sight) for w in walls if w.start[1] > 15} == {(True, False)}
    assert extent(table.relay(wire.Message(remove_token={"zone": CRYPT, "tokens": [crate.id]}))) is None


def test_the_gm_can_turn_a_creature_into_furniture_during_play():
    table = Table()
    ogre = table.tokens["Ogre"].id
    assert table.relay(update(CRYPT, ogre, Update.GM_NOTES, "#möbel")) == [TokenGone(ogre)]


def test_elevation_is_the_tokens_height():
    table = Table(vocabulary=evolve(VOCABULARY, stats={"elevation": ("Höhe",)}))
    (seen,) = table.relay(update(CRYPT, table.tokens["Ogre"].id, Update.PROPERTY, "Elevation", "{3 * 5}"))
    assert (seen.before.elevation, seen.token.elevation) == (0, 15)
