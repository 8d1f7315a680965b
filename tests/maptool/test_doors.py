"""A token that carries blocking and is called a door can be opened, and closed again as it was."""

from attrs import evolve

from gridwarden.adapters.maptool.campaign.areas import area_of, edges_of
from gridwarden.adapters.maptool.campaign.schema import NEWEST, wire
from gridwarden.adapters.maptool.campaign.tokens import DOOR, SIGHT_BLOCKING, NativeToken, setting

MASK = area_of([[(0, 0), (10, 0), (10, 50), (0, 50)]], NEWEST)


def native(name):
    return NativeToken.read(wire.Token(id="1", name=name, width=50, height=50, sight_mask=MASK))


def test_only_its_name_makes_it_a_door():
    names = ["Crypt Door", "Geheimtür", "Tor 2", "Pillar", "Torch", "Turm"]
    assert [name for name in names if native(name).door] == names[:3]


def test_an_open_door_keeps_its_blocking_for_closing():
    closed = native("Door")
    opened = closed.holding(DOOR, closed.door.written()).holding(SIGHT_BLOCKING, False)
    assert (bool(opened.carried), opened.door) == (False, closed.door)
    message = setting("zone", opened, SIGHT_BLOCKING, True, NEWEST).update_token
    assert edges_of(message.values[1].eighth, NEWEST) == closed.carried.sight
    assert opened.updated(message, NEWEST, ()).carried == closed.carried


def test_a_property_that_was_edited_is_no_door():
    for written in ("door {", "door []", "door 5", "open"):
        assert evolve(native("Pillar"), properties={DOOR.spelling: written}).door is None
