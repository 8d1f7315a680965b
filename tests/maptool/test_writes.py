import pytest
from attrs import evolve

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.maptool.campaign.drawings import guid_for
from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.adapters.maptool.network.ledger import MISS_LIMIT
from gridwarden.adapters.maptool.network.port import Lost
from gridwarden.adapters.writes import Draw, Erase, Failed, Landed, Place, SetCondition, SetOrder, SetStat
from gridwarden.rules.model.board import Condition, Order, Seat
from gridwarden.rules.model.events import MarkGone, OrderSeen, TableSeen
from tests.maptool import recorded
from tests.maptool.moves import put, update
from tests.maptool.recorded import BORIN, BRAZIER, CRYPT, EOWYN, GOBLIN, MOOR, OGRE, WISP
from tests.maptool.server import copy_of
from tests.maptool.table import VOCABULARY, Table, only

FIRE = Draw("area-1", CRYPT, "fire", frozenset({(0, 0)}), "#ffc800")
ORDER = Order((Seat(OGRE, 19), Seat(EOWYN, 11), Seat(BORIN, 4)), 3, EOWYN)


@pytest.mark.parametrize(
    ("change", "ours", "recording", "theirs"),
    [
        (SetStat(EOWYN, "hp", 24, 17), 0, "write_property", 0),
        (SetStat(EOWYN, "hp", 24, 15), 1, "write_state_and_bar", 1),
        (SetCondition(EOWYN, "prone", True), 0, "write_state_and_bar", 0),
        (SetCondition(BORIN, "hidden", True), 1, "write_visibility", 2),
        (Place(EOWYN, (4, 2)), 0, "write_move", 0),
        (SetOrder(CRYPT, ORDER), 0, "write_initiative", 0),
    ],
)
def test_our_bytes_are_those_that_the_real_server_accepted(change, ours, recording, theirs):
    table = Table()
    table.write(change)
    assert table.take()[ours].SerializeToString() == recorded.messages(recording)[theirs].SerializeToString()


@pytest.mark.parametrize(
    ("held", "stat", "before", "after", "expected"),
    [
        ({"hp": "12/20"}, "hp", 12, 7, {"hp": "7/20"}),
        ({"hp": "12/20"}, "hp_max", 20, 25, {"hp": "12/25"}),
        ({"Stealth": "+5"}, "stealth", 5, 6, {"Stealth": "+6"}),
        ({"TP": "1,5"}, "hp", 1.5, 0.5, {"TP": "0,5"}),
        ({}, "ref", None, 2, {"Dexterity": "2"}),
        ({}, "hp_max", 10, 12, {"MaxHP": "12"}),
        ({}, "weapon", None, "small", {"weapon": "small"}),
        ({"Waffe": "klein"}, "weapon", "klein", None, {}),
        ({}, "pc", True, False, {"pc": "false"}),
    ],
)
def test_stats_keep_their_name_and_form(held, stat, before, after, expected):
    table = Table()
    table.relay(*(update(CRYPT, WISP, Update.PROPERTY, *pair) for pair in held.items()))
    table.write(SetStat(WISP, stat, before, after))
    assert table.settle() == [Landed("w1")]
    assert table.server.properties(WISP) == expected
    assert Table(table.server.campaign).tokens["Wisp"].stats.get(stat) == after


def test_a_mapped_stat_is_written_under_the_gms_name():
    table = Table(vocabulary=evolve(VOCABULARY, mapped_stats={"hp": "Leben"}))
    table.write(SetStat(WISP, "hp", None, 5))
    table.take()
    assert table.server.properties(WISP) == {"Leben": "5"}


def test_the_difference_is_applied_to_what_the_table_holds():
    table = Table()
    table.write(SetStat(OGRE, "hp", 50, 45))
    assert table.settle() == [Landed("w1", {"hp": (59, 54)})]


@pytest.mark.parametrize("words", ["[h: evil()]", "{1+1}", "<a href='macro://x'>"])
def test_text_that_could_run_is_not_stored(words):
    table = Table()
    (failed,) = table.write(SetStat(OGRE, "weapon", None, words))
    assert (failed.cause.key, table.take()) == ("maptool.runnable", [])


def test_only_a_bar_that_is_shown_follows_health():
    table = Table()
    table.write(SetStat(OGRE, "hp", 59, 3), SetStat(EOWYN, "hp", 24, -4))
    table.take()
    assert (table.server.states(OGRE), table.server.states(EOWYN)) == ({}, {"Health": 0.0})
    table.write(SetStat(EOWYN, "hp", -4, 45))
    table.take()
    assert table.server.states(EOWYN) == {"Health": 1.0}


def test_nothing_is_sent_for_what_is_not_there():
    table = Table()
    table.relay(wire.Message(remove_tokens={"zone": CRYPT, "tokens": [OGRE]}))
    reports = table.write(SetStat(OGRE, "hp", 59, 3), SetOrder("nowhere", ORDER), Place(EOWYN, (10**9, 0)))
    assert (len(only(Failed, reports)), table.take()) == (3, [])


def test_a_condition_without_a_state():
    table = Table()
    notice, landed = table.write(SetCondition(OGRE, "unconscious", True))
    assert (notice.text.key, landed, table.take()) == ("maptool.no-state", Landed("w1"), [])


def test_stealth_hides_the_token_but_is_not_the_gms_hiding():
    table = Table()
    assert table.write(SetCondition(EOWYN, "hidden", True))[0].text.key == "maptool.stealth-hides-nothing"
    table.relay(wire.Message(set_policy={"policy": {"strict_ownership": True, "sight_blocks_move": True}}))
    assert not only(Notice, table.write(SetCondition(EOWYN, "hidden", True)))
    table.write(SetCondition(EOWYN, "invisible", True), SetCondition(EOWYN, "hidden", False))
    table.settle()
    assert table.server.token(EOWYN).owner_only
    assert table.relay(update(CRYPT, EOWYN, Update.NAME, "Dernhelm"))[0].token.visible
    table.write(SetCondition(EOWYN, "invisible", False))
    table.take()
    assert not table.server.token(EOWYN).owner_only


def test_owner_only_that_the_gm_set_outlasts_stealth():
    table = Table()
    table.relay(update(CRYPT, EOWYN, Update.OWNER_ONLY, True))
    table.write(SetCondition(EOWYN, "hidden", True), SetCondition(EOWYN, "hidden", False))
    table.settle()
    assert table.server.token(EOWYN).owner_only


@pytest.mark.parametrize("was_ours", [True, False])
def test_after_a_restart_the_journal_tells_whose_hiding_it_was(was_ours):
    table = Table()
    table.write(SetCondition(EOWYN, "hidden", True))
    table.take()
    known = evolve(table.tokens["Éowyn"], conditions=(Condition("hidden"),), visible=was_ours)
    again = Table(table.server.campaign, remembered=TableSeen("", tokens=(known,)))
    assert again.tokens["Éowyn"].visible == was_ours
    again.write(SetCondition(EOWYN, "hidden", False))
    again.take()
    assert again.server.token(EOWYN).owner_only != was_ours


def test_taking_the_state_off_by_hand_shows_the_token_again():
    table = Table()
    table.write(SetCondition(EOWYN, "hidden", True))
    table.settle()
    (seen,) = table.relay(update(CRYPT, EOWYN, Update.STATE, "Hidden", False))
    assert (seen.token.conditions, seen.token.visible) == ((), True)
    assert table.settle() == []
    assert not table.server.token(EOWYN).owner_only


def test_one_read_back_confirms_a_burst_of_writes():
    table = Table()
    for health in range(59, 49, -1):
        table.write(SetStat(OGRE, "hp", health, health - 1))
        table.wait(0.1)
    table.wait(1)
    assert len(table.take("get_zone")) == 1
    assert table.answer(CRYPT) == [Landed(f"w{number}") for number in range(1, 11)]
    assert table.wait(15) + table.take() == []


def test_a_read_back_that_lags_confirms_nothing_and_changes_nothing():
    table = Table()
    lagging = wire.Message(put_zone={"zone": copy_of(table.server.zone(CRYPT))})
    table.write(SetStat(OGRE, "hp", 59, 50))
    table.wait(0.3)
    table.play("drag_square")
    table.take()
    assert table.relay(lagging) == []
    assert table.settle() == [Landed("w1")]


def read_back_without_our_writes(table):
    """Answers the next read-back. Returns the writes that went out before it, which the server has lost."""
    while not any(message.HasField("get_zone") for message in table.sent):
        table.wait(0.25)
    lost = [message for message in table.sent if message.HasField("update_token")]
    table.sent.clear()
    assert table.answer(CRYPT) == []
    return lost


@pytest.mark.parametrize("change", [SetStat(OGRE, "hp", 59, 50), Place(EOWYN, (4, 2))])
def test_a_write_that_two_read_backs_lack_is_sent_again(change):
    table = Table()
    table.write(change)
    first = read_back_without_our_writes(table)
    assert read_back_without_our_writes(table) == []
    assert table.take("update_token") == first
    assert table.settle() == [Landed("w1")]


def test_a_lost_write_is_not_sent_over_a_value_that_we_have_not_heard_of():
    table = Table()
    table.write(SetStat(OGRE, "hp", 59, 50))
    table.server.apply(update(CRYPT, OGRE, Update.PROPERTY, "HP", "7"))
    read_back_without_our_writes(table)
    assert [read_back_without_our_writes(table) for _ in range(3)] == [[], [], []]


def test_a_server_that_loses_a_write_every_time_is_joined_again():
    table = Table()
    table.write(SetStat(OGRE, "hp", 59, 50))
    with pytest.raises(Lost):
        for _ in range(MISS_LIMIT):
            read_back_without_our_writes(table)


def test_a_server_that_never_answers_a_read_back():
    table = Table()
    table.write(SetStat(OGRE, "hp", 59, 50))
    for _ in range(20):
        assert table.wait(30) + table.relay(wire.Message(heartbeat={"value": "Host"})) == []
    assert [each.get_zone.zone for each in table.take("get_zone")].count(CRYPT) == 3
    table.write(SetStat(OGRE, "hp", 50, 40))
    table.take()
    assert table.server.properties(OGRE)["HP"] == "40"
    assert len(table.play("drag_square")) == 1


def test_a_late_read_back_does_not_leak_into_another_campaign():
    table = Table()
    table.wait(41)
    (request,) = table.take("get_zone")
    table.relay(wire.Message(set_campaign={"campaign": {"id": "other"}}))
    assert table.answer(request.get_zone.zone) == []


@pytest.mark.parametrize("change", [SetStat(OGRE, "hp", 59, 50), SetOrder(CRYPT, ORDER)])
def test_a_campaign_that_crosses_a_write_is_read_afresh(change):
    table = Table()
    table.write(change)
    with pytest.raises(Lost):
        table.relay(wire.Message(set_campaign={"campaign": table.server.campaign}))


def test_the_echo_of_our_order_confirms_it_and_is_no_event():
    table = Table()
    table.write(
        SetOrder(CRYPT, ORDER), SetOrder(CRYPT, evolve(ORDER, current=BORIN)), SetOrder(CRYPT, Order())
    )
    sent = table.take()
    assert table.relay(*sent) == [Landed("w1"), Landed("w2"), Landed("w3")]
    assert sent[-1].set_initiative.initiative == wire.Initiative(zone=CRYPT, current=-1, round=-1)
    assert table.take() == []


def test_the_gms_turn_order_stands_when_it_crosses_ours():
    table = Table()
    table.write(SetOrder(CRYPT, ORDER))
    theirs = recorded.messages("initiative_next")[0]
    assert [type(report) for report in table.relay(theirs, *table.take())] == [OrderSeen, Landed]
    assert table.take() == [theirs]
    assert table.relay(theirs) == []


def test_our_order_keeps_the_gms_holds_and_rows_of_scenery():
    table = Table()
    seats = [
        {"token": BRAZIER},
        {"token": GOBLIN, "holding": True, "value": {"value": "1,5"}},
        {"token": OGRE},
    ]
    listed = wire.Initiative(seats=seats, zone=CRYPT, round=1, current=1, hide_npcs=True)
    (seen,) = table.relay(wire.Message(set_initiative={"initiative": listed}))
    table.write(SetOrder(CRYPT, evolve(seen.order, current=OGRE)))
    listed.current = 2
    assert table.take()[0].set_initiative.initiative == listed


@pytest.mark.parametrize(
    ("folder", "version", "pen"), [("", "1.18.6", wire.Pen), ("develop-2026-01/", "1.19.0", wire.LaterPen)]
)
def test_a_drawing_is_like_the_recorded_one(folder, version, pen):
    table = Table(version=version)
    table.write(FIRE)
    ours, theirs = table.take()[0].draw, recorded.messages(f"{folder}write_drawing_add")[0].draw
    assert pen.FromString(ours.pen).fill == pen.FromString(theirs.pen).fill
    assert pen.FromString(ours.pen).opacity == 0.5
    figure = wire.Drawable.FromString(ours.drawable).figure
    assert (ours.zone, figure.layer) == (theirs.zone, wire.Drawable.FromString(theirs.drawable).figure.layer)
    segments = wire.Area.FromString(figure.shape.area).outline.segments
    corners = [getattr(each, each.WhichOneof("which")).first for each in segments[:-1]]
    assert [(spot.x, spot.y) for spot in corners] == [(-13, -7), (37, -7), (37, 43), (-13, 43)]


def test_drawing_again_replaces_and_our_erasing_is_no_event():
    table = Table()
    table.write(FIRE, evolve(FIRE, cells=frozenset({(1, 1)})))
    sent = table.take()
    assert [figure.id for figure in table.server.figures()].count(guid_for("area-1")) == 1
    table.write(Erase("area-1", CRYPT), Erase("never drawn", MOOR))
    assert table.relay(*sent, *table.take()) + table.wait(5) == [Landed("w1"), Landed("w2"), Landed("w3")]


@pytest.mark.parametrize(
    "erasing",
    [
        {"undo_draw": {"zone": CRYPT, "drawing": guid_for("area-1")}},
        {"clear_drawings": {"zone": CRYPT, "layer": "TOKEN"}},
    ],
)
def test_the_gm_erases_our_drawing_after_a_restart(erasing):
    table = Table()
    table.write(FIRE)
    table.take()
    again = Table(table.server.campaign)
    assert again.relay(wire.Message(**erasing), wire.Message(**erasing)) + again.wait(1) == [
        MarkGone("area-1")
    ]


def test_rearranging_our_drawing_does_not_put_the_fire_out():
    table = Table()
    table.write(FIRE)
    (drawn,) = table.take()
    table.relay(drawn)
    undo = wire.Message(undo_draw={"zone": CRYPT, "drawing": guid_for("area-1")})
    assert table.relay(undo, drawn) + table.wait(5) == []


def test_a_write_to_a_token_that_is_then_deleted_has_nothing_to_show():
    table = Table()
    ogre = copy_of(table.server.token(OGRE))
    table.write(SetStat(OGRE, "hp", 59, 50))
    assert table.relay(wire.Message(remove_token={"zone": CRYPT, "tokens": [OGRE]}))[0] == Landed("w1")
    assert table.relay(put(CRYPT, ogre))[0].before is None
