import pytest
from attrs import evolve

from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.adapters.writes import Failed, SetStat
from gridwarden.rules.model.board import ANY_PLAYER, FOES, PARTY, Condition, Mark, Order, Seat, Token, Wall
from gridwarden.rules.model.events import (
    MapGone,
    MapSeen,
    MarkGone,
    MarkSeen,
    OrderSeen,
    TableSeen,
    TokenGone,
    TokenSeen,
)
from gridwarden.rules.model.grid import Layout
from tests.maptool import recorded
from tests.maptool.moves import SIZES, guid, new_token, put, update
from tests.maptool.recorded import BORIN, BRAZIER, CRYPT, EOWYN, GOBLIN, MOOR, OGRE
from tests.maptool.server import copy_of
from tests.maptool.table import VOCABULARY, Table, only


def test_the_recorded_campaign():
    table = Table()
    assert [(m.name, m.grid.layout, m.visible) for m in table.seen.maps] == [
        ("Crypt", Layout.SQUARE, True),
        ("Moor", Layout.ODD_Q, True),
        ("Coast", Layout.ODD_R, True),
        ("Secret lair", Layout.SQUARE, False),
    ]
    stats = {"hp": 24, "hp_max": 30, "stealth": 5, "bloodied": 0, "pc": True}
    assert table.tokens["Éowyn"] == Token(
        EOWYN, "Éowyn", CRYPT, (2, 2), stats=stats, side=PARTY, owners={"Alice"}
    )
    goblin = table.tokens["ゴブリン"]
    assert (goblin.at, goblin.visible, goblin.side) == ((-3, -2), False, FOES)
    assert (goblin.stats["hp"], goblin.stats["hp_max"], goblin.conditions) == (7, 10, (Condition("hidden"),))
    assert [len(table.tokens[name].shape) for name in ("Ogre", "Bear", "Wisp")] == [4, 3, 1]
    assert "Brazier" not in table.tokens
    assert not table.tokens["Pit trap"].visible
    assert table.seen.showable == {"hidden", "prone", "dead", "incapacitated"}
    assert table.seen.orders == {
        CRYPT: Order((Seat(EOWYN, 18), Seat(BORIN, 12), Seat(OGRE, 8), Seat(GOBLIN, 15)))
    }


@pytest.mark.parametrize(
    "name", sorted(path.stem for path in recorded.FOLDER.glob("*.bin") if "join" not in path.stem)
)
def test_every_recording_leaves_the_mirror_as_a_fresh_join_would(name):
    table = Table()
    tokens = {token.id: token for token in table.seen.tokens}
    for message in recorded.messages(name):
        body = message.update_token
        if not message.HasField("update_token") or any(
            t.id == body.token for t in table.server.zone(CRYPT).tokens
        ):
            table.server.apply(message)
    for report in table.feed(b"".join(recorded.frames(name, envelope="Message"))):
        if isinstance(report, TokenSeen):
            assert report.before == tokens.get(report.token.id)
            tokens[report.token.id] = report.token
        for move in getattr(report, "moves", ()):
            assert move.path[0] == tokens[move.token].at
            tokens[move.token] = evolve(tokens[move.token], at=move.path[-1])
        if hasattr(report, "back_to"):
            tokens[report.token] = evolve(tokens[report.token], at=report.back_to)
        if isinstance(report, TokenGone):
            del tokens[report.token]
    assert tokens == {token.id: token for token in Table(table.server.campaign).seen.tokens}


def arriving(properties=None, vocabulary=VOCABULARY, **fields):
    (seen,) = Table(vocabulary=vocabulary).relay(put(CRYPT, new_token("Orc", (37, 43), properties, **fields)))
    return seen.token


@pytest.mark.parametrize(
    ("properties", "stat", "value"),
    [
        ({"hp": " 17 "}, "hp", 17),
        ({"HP": "", "tp": "1,5"}, "hp", 1.5),
        ({"HP": "12/20"}, "hp_max", 20),
        ({"HP": "12/20", "MaxHP": "25"}, "hp_max", 25),
        ({"MaxHP": ""}, "hp_max", 10),
        ({"HP": "[r: 2d6]"}, "hp", "[r: 2d6]"),
        ({"WAFFE": "klein"}, "weapon", "klein"),
        ({"pc": "ja"}, "pc", True),
        ({}, "pc", None),
        ({}, "hp", None),
    ],
)
def test_stats(properties, stat, value):
    assert arriving(properties).stats.get(stat) == value


def test_a_property_can_say_that_a_pc_is_none():
    token = arriving({"PC": "0"}, kind="PC")
    assert (token.stats["pc"], token.side) == (False, PARTY)


def test_making_a_token_a_pc():
    (seen,) = Table().relay(update(CRYPT, OGRE, Update.PC))
    assert (seen.token.stats["pc"], seen.token.side) == (True, PARTY)


def test_a_mapped_stat_is_looked_for_nowhere_else():
    vocabulary = evolve(VOCABULARY, mapped_stats={"hp": "Leben"})
    assert arriving({"HP": 3, "Leben": 8}, vocabulary).stats["hp"] == 8
    assert "hp" not in arriving({"HP": 3}, vocabulary).stats


@pytest.mark.parametrize(
    ("change", "field", "value"),
    [
        ((Update.NAME, "Grug"), "name", "Grug"),
        ((Update.LAYER, "GM"), "visible", False),
        ((Update.VISIBLE, False), "visible", False),
        ((Update.OWNER_ONLY, True), "visible", False),
        ((Update.ADD_OWNER, "Bob"), "owners", {"Bob"}),
        ((Update.OWNED_BY_ALL, True), "owners", {ANY_PLAYER}),
        ((Update.STATE, "Dead", 1.0), "conditions", (Condition("dead"),)),
        ((Update.PROPERTY_TYPE, "Other"), "stats", {"hp": 59, "hp_max": 59, "ac": 11}),
        ((Update.SNAPPED_AT, False, 337, 293), "at", (7, 6)),
    ],
)
def test_single_field_edits(change, field, value):
    table = Table()
    before = table.tokens["Ogre"]
    assert table.relay(update(CRYPT, OGRE, *change)) == [TokenSeen(evolve(before, **{field: value}), before)]
    assert table.relay(update(CRYPT, OGRE, *change)) == []


@pytest.mark.parametrize(
    ("version", "kinds"), [("1.14.3", ("ninth", "tenth")), ("1.18.6", ("tenth", "eleventh"))]
)
def test_a_change_of_size(version, kinds):
    table = Table(bare_campaign(), version=version)
    values = wire.Grid(square={}), wire.Footprint(id=SIZES[3])
    values = [{kind: value.SerializeToString()} for kind, value in zip(kinds, values, strict=True)]
    (seen,) = table.relay(update(CRYPT, OGRE, Update.FOOTPRINT, *values))
    assert len(seen.token.shape) == 9


def bare_campaign():
    campaign = recorded.campaign()
    for zone in campaign.zones:
        for name in ("drawings", "walls", "sight_mask", "move_mask"):
            zone.ClearField(name)
    return campaign


def test_markers_on_any_layer_and_scenery():
    table = Table()
    fire = new_token("Feuer 2", (37, 43), size=2)
    cells = frozenset({(1, 1), (2, 1), (1, 2), (2, 2)})
    assert table.relay(put(CRYPT, fire)) == [MarkSeen(Mark(fire.id, CRYPT, "fire", cells))]
    assert not table.relay(update(CRYPT, fire.id, Update.LAYER, "GM"))[0].mark.visible
    gone, seen = table.relay(update(CRYPT, fire.id, Update.NAME, "Fire Giant"))
    assert (gone, seen.token.name, seen.before) == (MarkGone(fire.id), "Fire Giant", None)
    assert table.relay(update(CRYPT, fire.id, Update.LAYER, "OBJECT")) == [TokenGone(fire.id)]
    assert table.relay(update(CRYPT, BRAZIER, Update.NAME, "geroell"))[0].mark.hazard == "rubble"
    assert table.relay(update(CRYPT, BRAZIER, Update.XY, 37, 43))[0].mark.cells == {(1, 1)}
    assert table.relay(put(CRYPT, new_token("Lib:Combat", (0, 0)))) == []


def test_a_token_that_goes_to_another_map_keeps_its_id():
    table = Table()
    (seen,) = table.relay(put(MOOR, copy_of(table.server.token(OGRE))))
    assert (seen.before.map, seen.token.map, seen.token.id) == (CRYPT, MOOR, OGRE)
    assert table.relay(wire.Message(remove_token={"zone": CRYPT, "tokens": [OGRE]})) + table.wait(10) == []
    table.write(SetStat(OGRE, "hp", 59, 50))
    assert table.take("update_token")[0].update_token.zone == MOOR


def test_twins_on_two_maps_stay_apart_and_keep_their_ids_after_a_restart():
    table = Table()
    table.relay(put(MOOR, copy_of(table.server.token(OGRE))))
    (twin,) = table.wait(10)
    assert (twin.token.id, twin.token.map) == (f"{OGRE}@{CRYPT}", CRYPT)
    again = Table(table.server.campaign, remembered=TableSeen("", tokens=(twin.token,)))
    assert {t.id: t.map for t in again.seen.tokens if t.name == "Ogre"} == {OGRE: MOOR, twin.token.id: CRYPT}


def test_edit_map_sends_the_map_again_and_is_no_deletion():
    table = Table()
    zone = copy_of(table.server.zone(CRYPT))
    zone.name = "Vault"
    assert (
        table.relay(wire.Message(remove_zone={"zone": CRYPT})) + table.write(SetStat(OGRE, "hp", 59, 50))
        == []
    )
    assert table.wait(1) + table.take() == []
    assert table.relay(wire.Message(put_zone={"zone": zone})) == [
        MapSeen(evolve(table.seen.maps[0], name="Vault"))
    ]
    assert not only(MapGone, table.settle() + table.wait(10))
    assert table.server.properties(OGRE)["HP"] == "50"


def test_a_deleted_map_is_neither_written_to_nor_asked_for():
    table = Table()
    table.write(SetStat(OGRE, "hp", 59, 50))
    table.take()
    table.relay(wire.Message(remove_zone={"zone": CRYPT}))
    table.write(SetStat(OGRE, "hp", 50, 40))
    reports = table.wait(15)
    assert MapGone(CRYPT) in reports
    assert [failed.write for failed in only(Failed, reports)] == ["w2"]
    assert table.take() == []


def test_a_new_map():
    zone = wire.Zone(
        id=guid(), name="Cave", grid={"size": 50, "isometric": {}}, tokens=[new_token("Bat", (50, 75))]
    )
    seen_map, seen = Table().relay(wire.Message(put_zone={"zone": zone}))
    assert (seen_map.map.name, seen.token.at) == ("Cave", (2, 1))


def test_a_shifted_grid_gives_new_cells_and_no_moves():
    table = Table()
    first, *rest = table.relay(wire.Message(set_grid={"zone": CRYPT, "x": -13, "y": -7, "size": 25}))
    assert first.map.grid.frame != table.seen.maps[0].grid.frame
    assert rest == only(TokenSeen, rest)
    assert next(seen.token.at for seen in rest if seen.token.id == EOWYN) == (4, 4)


@pytest.mark.parametrize(
    ("kind", "field"), [("set_fog", "fog"), ("set_vision", "fog"), ("set_zone_visible", "visible")]
)
def test_map_switches(kind, field):
    table = Table()
    on = not getattr(table.seen.maps[0], field)
    message = wire.Message(**{kind: {"zone": CRYPT, "on": on}})
    assert table.relay(message, message) == [MapSeen(evolve(table.seen.maps[0], **{field: on}))]


def test_blocking():
    table = Table()
    walls = table.seen.maps[0].walls
    assert len(walls) == 4 + 4 + 2
    assert {Wall((12, 0), (12, 6)), Wall((8, 0), (8, 4), blocks_sight=False)} < set(walls)
    assert Wall((18.26, 0.14), (18.26, 6.14)) in walls
    (seen,) = table.relay(wire.Message(set_policy={"policy": {}}))
    assert Wall((12, 0), (12, 6), blocks_move=False) in seen.map.walls


def test_erased_blocking_is_read_back():
    table = Table()
    table.server.zone(CRYPT).ClearField("move_mask")
    assert table.relay(wire.Message(add_mask={"zone": CRYPT, "erase": True, "kind": 3})) == []
    (seen,) = table.settle()
    assert len(seen.map.walls) == 4 + 2


def test_blocking_before_1_16_has_no_wrapping():
    campaign = bare_campaign()
    area = wire.Area.FromString(recorded.campaign().zones[0].move_mask)
    campaign.zones[0].move_mask = area.outline.SerializeToString()
    assert Wall((8, 0), (8, 4), blocks_sight=False) in Table(campaign, version="1.15.2").seen.maps[0].walls


def test_new_campaign_properties_and_new_rules_show_the_table_again():
    table = Table()
    definitions = copy_of(table.server.campaign.definitions)
    assert table.relay(wire.Message(set_definitions={"definitions": definitions})) == []
    definitions.states.add(name={"value": "Unconscious"})
    (seen,) = table.relay(wire.Message(set_definitions={"definitions": definitions}))
    assert seen == evolve(table.seen, showable=table.seen.showable | {"unconscious"})
    table.session.relearn(evolve(VOCABULARY, markers={"fire": ("Brazier",)}))
    assert [mark.id for mark in table.wait(0)[0].marks] == [BRAZIER]


def test_initiative():
    table = Table()
    turns = [(seen.order.round, seen.order.current) for seen in table.play("initiative_next")]
    assert turns == [(1, EOWYN), (1, BORIN), (1, OGRE), (1, GOBLIN), (2, EOWYN)]
    edits = only(OrderSeen, table.play("initiative_edits"))
    assert edits[0].order.seats[1] == Seat(BORIN, 20)
    assert edits[-1].order == Order((Seat(BORIN, 20), Seat(EOWYN, 18), Seat(OGRE, 8)), 2, EOWYN)
    assert len(edits) == 3
    cleared = wire.Message(set_initiative={"initiative": {"zone": CRYPT, "round": -1, "current": -1}})
    assert table.relay(cleared, cleared) == [OrderSeen(CRYPT, Order())]
