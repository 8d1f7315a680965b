"""Fog that only the part of a drag which never happened has lifted. Room N lies south of cell N,2."""

import pytest

from gridwarden.adapters.maptool.campaign.areas import area_of, loops_of
from gridwarden.adapters.maptool.campaign.schema import NEWEST, Update, wire
from gridwarden.adapters.maptool.network.fog_history import KEPT_CHANGES
from gridwarden.adapters.writes import Place
from tests.maptool import recorded
from tests.maptool.clients import answer, questions, walk
from tests.maptool.recorded import BORIN, CRYPT, EOWYN
from tests.maptool.server import World
from tests.maptool.stage import cell_of, pixel
from tests.maptool.table import Table

PATH = [(x, 2) for x in range(2, 9)]


def rooms(*numbers):
    corners = [pixel((number, 4)) for number in numbers]
    return area_of(([(x, y), (x + 45, y), (x + 45, y + 45), (x, y + 45)] for x, y in corners), NEWEST)


def rooms_in(area):
    found = set()
    for loop in loops_of(area, NEWEST):
        (left, right), (top, bottom) = ((min(each), max(each)) for each in zip(*loop, strict=True))
        found ^= {n for n in range(12) if left < pixel((n, 4))[0] + 20 < right and bottom - top > 40}
    return found


class Dungeon:
    """A client that sees from each cell the room south of it, and answers only in `settle`."""

    def __init__(self, *, explored=(), individual=False, reveals=True, watcher=None):
        world = World(recorded.campaign())
        zone = world.zone(CRYPT)
        zone.fog, zone.vision, zone.exposed = True, True, rooms(*explored)
        for token in zone.tokens:
            token.has_sight = token.id in (EOWYN, watcher)
        self.table = Table(world.campaign)
        policy = {"auto_reveal": reveals, "individual_fog": individual}
        self.table.relay(wire.Message(set_policy={"policy": policy}))
        self.shared, self.own, self.individual = set(explored), set(), individual

    def expose(self, numbers, *tokens):
        (self.own if self.individual and tokens else self.shared).update(numbers)
        self.table.relay(wire.Message(expose={"zone": CRYPT, "area": rooms(*numbers), "tokens": tokens}))

    def drag(self, path):
        self.table.relay(*walk(self.table, EOWYN, path))

    def settle(self, *, answering=True):
        table = self.table
        while table.sent:
            message = table.sent.pop(0)
            table.server.apply(message)
            if message.exec_function.name == "exposeFOW":
                token = message.exec_function.arguments[1].text
                self.expose([cell_of(table.server.token(token))[0]], token)
            elif questions([message]) and answering:
                table.relay(answer(message.exec_function))
            elif message.HasField("cover"):
                self.shared -= rooms_in(message.cover.area)
                table.relay(message)
            elif message.HasField("set_own_exposed"):
                self.own = rooms_in(message.set_own_exposed.area)

    def cut(self, cell):
        self.table.write(Place(EOWYN, cell, back_to=cell))


@pytest.mark.parametrize("late", [False, True])
def test_only_what_the_cut_off_part_revealed_is_covered(late):
    dungeon = Dungeon(explored=[7])
    dungeon.drag(PATH)
    if late:
        dungeon.cut((4, 2))
    dungeon.expose(range(2, 9), EOWYN)
    if not late:
        dungeon.settle()
        dungeon.cut((4, 2))
    dungeon.settle()
    assert (dungeon.shared, dungeon.table.server.position(EOWYN)) == ({2, 3, 4, 7}, pixel((4, 2)))
    dungeon.cut((2, 2))
    dungeon.settle()
    assert dungeon.shared == {2, 7}


def test_an_undo_keeps_what_others_have_explored_since_and_goes_back_drag_by_drag():
    dungeon = Dungeon()
    for path in (PATH[:3], PATH[2:]):
        dungeon.drag(path)
        dungeon.expose([x for x, _ in path], EOWYN)
        dungeon.settle()
    dungeon.expose([6], BORIN)
    dungeon.expose([8])
    for cell, shown in (((4, 2), {2, 3, 4, 6, 8}), ((2, 2), {2, 6, 8})):
        dungeon.cut(cell)
        dungeon.settle()
        assert dungeon.shared == shown


@pytest.mark.parametrize(("explored", "looks"), [([2], True), ([], False)])
def test_a_companion_looks_again_unless_it_is_parked_in_the_fog(explored, looks):
    dungeon = Dungeon(explored=explored, watcher=BORIN)
    dungeon.drag(PATH)
    dungeon.expose(range(2, 9), EOWYN)
    dungeon.settle()
    dungeon.cut((3, 2))
    looking = [each.text for message in dungeon.table.sent for each in message.exec_function.arguments]
    assert (BORIN in looking) == looks


def test_individual_fog_is_covered_on_the_token():
    dungeon = Dungeon(explored=[8], individual=True)
    dungeon.drag(PATH)
    dungeon.cut((3, 2))
    dungeon.expose(range(2, 9), EOWYN)
    dungeon.settle()
    assert (dungeon.own, dungeon.shared) == ({2, 3}, {8})


def test_a_push_back_along_the_path_covers_nothing():
    dungeon = Dungeon()
    dungeon.drag(PATH)
    dungeon.expose(range(2, 9), EOWYN)
    dungeon.table.write(Place(EOWYN, (6, 2)))
    dungeon.settle()
    assert dungeon.shared == set(range(2, 9))


def test_a_table_that_reveals_by_hand_is_left_alone():
    dungeon = Dungeon(reveals=False)
    dungeon.drag(PATH)
    dungeon.cut((4, 2))
    assert [message.update_token.update for message in dungeon.table.sent] == [Update.XY]


def test_fog_is_covered_even_if_the_client_never_answers_and_after_a_long_evening():
    dungeon = Dungeon()
    for _ in range(KEPT_CHANGES):
        dungeon.expose([6] if not dungeon.shared else [0])
    dungeon.drag(PATH)
    dungeon.cut((3, 2))
    dungeon.expose(range(2, 9), EOWYN)
    for _ in range(2):
        dungeon.table.wait(2)
        dungeon.settle(answering=False)
    assert dungeon.shared == {0, 2, 3, 6}
