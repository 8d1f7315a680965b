import pytest

from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.adapters.writes import Landed, Place, SetCondition, SetStat
from gridwarden.rules.model.events import MoveVetoed, TokenSeen, TokensMoved, Way
from tests.maptool import recorded
from tests.maptool.moves import drag, dropped, put, update
from tests.maptool.recorded import BORIN, CRYPT, EOWYN, OGRE, WISP
from tests.maptool.server import World, copy_of
from tests.maptool.stage import pixel
from tests.maptool.table import Table, only


def before(recording):
    """The recordings come from one game, so each token first goes to where this one found it."""
    world = World(recorded.campaign())
    puts = [frame["message"].get("put_token_msg") for frame in recorded.notes(recording)["frames"]]
    first = {}
    for message, notes in zip(
        (m for m in recorded.messages(recording) if m.HasField("put_token")), filter(None, puts), strict=True
    ):
        token = message.put_token.token
        token.x, token.y = notes["token"].get("last_x", 0), notes["token"].get("last_y", 0)
        token.ClearField("path")
        first.setdefault(token.id, message)
    for message in first.values():
        world.apply(message)
    return Table(world.campaign)


def walk(table, id, *cells):
    return drag(CRYPT, dropped(table.server.token(id), pixel(cells[-1]), cells))


def moves(reports):
    return [(move.way, move.path) for moved in only(TokensMoved, reports) for move in moved.moves]


@pytest.mark.parametrize(
    ("recording", "way", "path"),
    [
        ("drag_square", Way.WALKED, [(2, 2), (3, 2), (4, 2), (5, 2), (5, 3), (5, 4)]),
        ("cbc-2025-02/drag_square", Way.WALKED, [(2, 2), (3, 2), (4, 2), (5, 2), (5, 3), (5, 4)]),
        ("drag_large", Way.WALKED, [(5, 6), (4, 6), (3, 7)]),
        ("drag_free", Way.WALKED, [(0, 8), (1, 8), (1, 7)]),
        ("drag_around_wall", Way.WALKED, [(5, 2), (6, 3), (7, 4), (8, 4), (9, 4), (9, 3), (10, 2)]),
        ("drag_into_blocked", Way.GUESSED, [(10, 2), (9, 2), (8, 2)]),
        ("drag_hex_vertical", Way.WALKED, [(1, 1), (2, 2), (3, 2), (4, 3)]),
        ("drag_hex_horizontal", Way.WALKED, [(1, 1), (2, 2), (3, 2), (3, 3)]),
        ("drag_hex_large", Way.WALKED, [(5, 4), (4, 5), (4, 6)]),
        ("move_keyboard", Way.WALKED, [(2, 4), (3, 4), (4, 5)]),
        ("develop-2026-01/move_keyboard", Way.WALKED, [(2, 4), (3, 4), (4, 5)]),
    ],
)
def test_recorded_drags_count_once(recording, way, path):
    table = before(recording)
    reports = table.play(recording)
    assert (len(reports), moves(reports)) == (1, [(way, tuple(path))])
    assert reports[0].moves[0].id
    assert table.play(recording) + table.relay(recorded.messages(recording)[-1]) + table.wait(60) == []


def test_a_drop_in_place_and_a_drag_without_a_put_move_nothing():
    assert before("drag_in_place").play("drag_in_place") == []
    table = Table()
    assert table.play("write_drag_messages_only") + table.wait(60) == []
    assert moves(table.relay(recorded.messages("drag_square")[-1])) == [(Way.TELEPORTED, ((2, 2), (5, 4)))]


def test_a_group_is_one_event_with_its_leader_first():
    (moved,) = before("drag_group").play("drag_group")
    assert moved.player == "Alice"
    assert [(move.token, move.path[-1]) for move in moved.moves] == [(EOWYN, (5, 2)), (BORIN, (4, 3))]


def test_a_group_does_not_wait_for_ever():
    table = before("drag_group")
    *first, late = recorded.messages("drag_group")
    assert table.relay(*first) == []
    assert moves(table.wait(1)) == [(Way.WALKED, ((4, 5), (4, 4), (4, 3)))]
    assert moves(table.relay(late)) == [(Way.WALKED, ((5, 4), (5, 3), (5, 2)))]


def test_teleports_and_stale_paths():
    table = Table()
    assert moves(table.play("move_macro")) == [
        (Way.TELEPORTED, ((5, 6), (1, 7))),
        (Way.TELEPORTED, ((1, 7), (6, 8))),
    ]
    assert [type(report) for report in table.play("edit_token")] == [TokenSeen]
    token = copy_of(table.server.token(OGRE))
    token.x, token.y = pixel((3, 7))
    assert moves(table.relay(put(CRYPT, token))) == [(Way.TELEPORTED, ((6, 8), (3, 7)))]


@pytest.mark.parametrize("points", [[], [(9, 9), (10, 9)], [(3, 3), (4, 2)]])
def test_a_path_that_does_not_fit_is_guessed(points):
    table = Table()
    reports = table.relay(*drag(CRYPT, dropped(table.server.token(EOWYN), pixel((4, 2)), points)))
    assert moves(reports) == [(Way.GUESSED, ((2, 2), (3, 2), (4, 2)))]


def test_a_round_trip_is_a_move_and_each_drag_has_its_own_id():
    table = Table()
    (first,) = table.relay(*walk(table, EOWYN, (2, 2), (3, 2), (2, 2)))
    (second,) = table.relay(*walk(table, EOWYN, (2, 2), (3, 2)))
    table.write(Place(EOWYN, (2, 2)))
    table.settle()
    (third,) = table.relay(*walk(table, EOWYN, (2, 2), (3, 2)))
    assert moves([first, third]) == [(Way.WALKED, ((2, 2), (3, 2), (2, 2))), (Way.WALKED, ((2, 2), (3, 2)))]
    assert len({moved.moves[0].id for moved in (first, second, third)}) == 3


@pytest.mark.parametrize("seconds", [1.5, 60])
@pytest.mark.parametrize(
    "writes", [(), (SetStat(EOWYN, "hp", 24, 17),), (Place(EOWYN, (3, 2)), Place(EOWYN, (2, 2)))]
)
def test_the_same_round_trip_counts_each_time_that_it_is_made(writes, seconds):
    table, path = Table(), ((2, 2), (3, 2), (4, 2), (3, 2), (2, 2))
    messages = walk(table, EOWYN, *path)
    assert moves(table.relay(*messages, *messages)) == [(Way.WALKED, path)]
    table.write(*writes)
    table.settle()
    table.wait(seconds)
    assert moves(table.relay(*walk(table, EOWYN, *path))) == [(Way.WALKED, path)]


def test_an_unsnapped_token_crosses_the_cells_under_its_middle():
    table = Table()
    table.relay(update(CRYPT, WISP, Update.XY, -13, 413))
    token = dropped(table.server.token(WISP), (187, 423), [(-13, 413), (187, 423)], in_pixels=True)
    assert moves(table.relay(*drag(CRYPT, token))) == [(Way.WALKED, ((0, 8), (1, 8), (2, 9), (3, 9), (4, 9)))]


def test_an_endless_path_is_not_walked():
    table = Table()
    assert moves(table.relay(*walk(table, EOWYN, (2, 2), (10**7, 2)))) == [
        (Way.TELEPORTED, ((2, 2), (10**7, 2)))
    ]


def test_the_lost_update_is_repaired():
    table = before("race_lost_update")
    start, step, stop, drop = recorded.messages("race_lost_update")
    table.relay(start, step)
    table.write(SetStat(BORIN, "hp", 20, 9))
    table.take()
    assert [type(report) for report in table.relay(stop, drop)] == [TokensMoved]
    assert table.server.properties(BORIN)["HP"] == "20"
    assert table.settle() == [Landed("w1")]
    assert table.server.properties(BORIN)["HP"] == "9"


def test_a_menus_stale_copy_takes_no_blow_back():
    table = Table()
    stale = copy_of(table.server.token(BORIN))
    stale.states.add(name="Dead", value={"flag": True})
    table.write(SetStat(BORIN, "hp", 31, 9))
    table.take()
    (seen,) = table.relay(put(CRYPT, stale))
    assert (seen.token.stats["hp"], "dead" in {each.name for each in seen.token.conditions}) == (9, True)
    assert table.settle() == [Landed("w1")]
    assert table.server.properties(BORIN)["HP"] == "9"


@pytest.mark.parametrize("kind", ["edit_token", "macro"])
@pytest.mark.parametrize("ours_arrives_first", [True, False])
def test_a_hand_edit_stands_even_if_it_crosses_our_write(kind, ours_arrives_first):
    table = Table()
    old = copy_of(table.server.token(BORIN))
    table.write(SetStat(BORIN, "hp", 31, 9))
    if ours_arrives_first:
        table.take()
    edit = update(CRYPT, BORIN, Update.PROPERTY, "HP", "31") if kind == "macro" else put(CRYPT, old, kind)
    landed, seen = table.relay(edit)
    assert (landed, seen.before.stats["hp"], seen.token.stats["hp"]) == (Landed("w1"), 9, 31)
    assert table.settle() == []
    assert table.server.properties(BORIN)["HP"] == "31"
    assert [type(report) for report in table.relay(*walk(table, BORIN, (2, 4), (3, 4)))] == [TokensMoved]


def test_a_drag_long_after_our_write_repairs_nothing():
    table = Table()
    stale = walk(table, BORIN, (2, 4), (3, 4))
    table.write(SetStat(BORIN, "hp", 31, 9))
    table.settle()
    seen, moved = table.relay(*stale)
    assert (seen.token.stats["hp"], seen.token.at, moved.moves[0].path) == (31, (2, 4), ((2, 4), (3, 4)))
    assert table.take() == []


@pytest.mark.parametrize("repeated", [slice(None), slice(-1, None)])
def test_a_drag_repeated_after_our_ruling_undoes_nothing(repeated):
    table = Table()
    table.play("drag_square")
    table.write(Place(EOWYN, (4, 2)), SetStat(EOWYN, "hp", 24, 17), SetCondition(EOWYN, "prone", True))
    table.settle()
    assert table.relay(*recorded.messages("drag_square")[repeated]) + table.settle() == []
    assert (table.server.position(EOWYN), table.server.properties(EOWYN)["HP"]) == (pixel((4, 2)), "17")


def put_back(table):
    """A drag whose ruling ends on the cell where it began."""
    messages = walk(table, BORIN, (2, 4), (3, 4), (4, 4))
    table.relay(*messages)
    table.write(Place(BORIN, (2, 4)), SetStat(BORIN, "hp", 31, 20))
    return messages


@pytest.mark.parametrize("ours_arrives_first", [True, False])
def test_a_drag_repeated_as_we_put_its_token_back_is_not_ruled_again(ours_arrives_first):
    table = Table()
    messages = put_back(table)
    if ours_arrives_first:
        table.take()
    assert table.relay(*messages) + table.settle() == [Landed("w1"), Landed("w2")]
    assert (table.server.position(BORIN), table.server.properties(BORIN)["HP"]) == (pixel((2, 4)), "20")


@pytest.mark.parametrize(("seconds", "read_back"), [(0.3, True), (1.5, False)])
def test_a_player_who_was_put_back_can_make_the_same_drag_again(seconds, read_back):
    table = Table()
    messages = put_back(table)
    table.wait(seconds)
    table.take()
    if read_back:
        table.answer(CRYPT)
    assert moves(only(TokensMoved, table.relay(*messages))) == [(Way.WALKED, ((2, 4), (3, 4), (4, 4)))]


@pytest.mark.parametrize(("seconds", "stops"), [(2, []), (0, [(3, 4)])])
def test_the_same_drag_right_after_its_undo_is_ruled(seconds, stops):
    table = Table()
    messages = walk(table, BORIN, (2, 4), (3, 4), (4, 4))
    table.relay(*messages)
    table.wait(seconds)
    table.write(*(Place(BORIN, cell) for cell in (*stops, (2, 4))))
    table.take()
    assert moves(only(TokensMoved, table.relay(*messages))) == [(Way.WALKED, ((2, 4), (3, 4), (4, 4)))]


def test_another_drag_right_after_we_put_a_token_back_is_ruled():
    table = Table()
    put_back(table)
    table.take()
    reports = table.relay(*walk(table, BORIN, (2, 4), (3, 4)))
    assert moves(only(TokensMoved, reports)) == [(Way.WALKED, ((2, 4), (3, 4)))]


def test_a_lost_write_that_mends_a_crossed_drag_is_sent_again():
    table = Table()
    table.write(Place(BORIN, (3, 4)))
    table.relay(*walk(table, BORIN, (2, 4), (2, 5)))
    table.wait(0.3)
    table.take()
    table.answer(CRYPT)
    table.sent.clear()
    assert table.server.position(BORIN) == pixel((3, 4))
    table.wait(0.3)
    assert table.settle() == []
    assert table.server.position(BORIN) == pixel((2, 5))


def test_toggling_our_state_off_right_after_a_drag_is_a_hand_edit():
    table = Table()
    table.play("drag_square")
    table.write(SetCondition(EOWYN, "prone", True))
    table.take()
    (seen,) = only(TokenSeen, table.relay(recorded.messages("drag_square")[-1]))
    assert seen.token.conditions == ()


def test_the_recorded_veto():
    table = before("drag_denied")
    moved, vetoed = table.play("drag_denied")
    assert (moved.moves[0].path, vetoed) == (((6, 4), (6, 5)), MoveVetoed(BORIN, (6, 4)))
    assert table.relay(recorded.messages("drag_denied")[-1]) + table.take() == []


@pytest.mark.parametrize("ours_arrives_first", [True, False])
@pytest.mark.parametrize("taken_back", [True, False])
def test_a_veto_that_crosses_our_ruling_leaves_every_peer_right(ours_arrives_first, taken_back):
    table = Table()
    dragger = World(table.server.campaign)
    veto = put(CRYPT, copy_of(table.server.token(BORIN)))
    table.relay(*walk(table, BORIN, (2, 4), (3, 4), (4, 4)))
    table.write(Place(BORIN, (3, 4)), SetStat(BORIN, "hp", 31, 20))
    sent = table.take() if ours_arrives_first else []
    assert [r for r in table.relay(veto) if not isinstance(r, Landed)] == [MoveVetoed(BORIN, (2, 4))]
    if taken_back:
        table.write(SetStat(BORIN, "hp", 20, 31))
    for message in sent + table.take():
        dragger.apply(message)
    assert all(isinstance(report, Landed) and not report.stats for report in table.settle())
    for peer in (table.server, dragger):
        assert (peer.position(BORIN), peer.properties(BORIN)["HP"]) == (
            pixel((2, 4)),
            "31" if taken_back else "20",
        )


def test_reverting_a_move_much_later_takes_no_ruling_back():
    table = before("drag_denied")
    *dragging, revert = recorded.messages("drag_denied")
    table.relay(*dragging)
    table.wait(30)
    assert moves(table.relay(revert)) == [(Way.TELEPORTED, ((6, 5), (6, 4)))]


def test_a_drag_that_began_before_we_joined():
    _, *rest = recorded.messages("drag_square")
    assert moves(Table().relay(*rest))[0][0] is Way.WALKED


def test_another_campaign_ends_a_waiting_group():
    table = before("drag_group")
    table.relay(*recorded.messages("drag_group")[:-1])
    table.relay(wire.Message(set_campaign={"campaign": recorded.campaign()}))
    assert table.wait(10) == []
