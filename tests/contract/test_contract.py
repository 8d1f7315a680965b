"""What every adapter must do, with the real daemon behind it. T1 to T11 are faults of other tools."""

from itertools import count

import pytest

from gridwarden.adapters.writes import Place
from gridwarden.bridge.config.rulesets import DEMO, PACKS
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.rules.model.effects import StatChanged
from gridwarden.rules.text.catalogue import Reader
from tests.contract.stage import Piece
from tests.harness import until

SHEET = {"hp": 10, "ac": 10, "str": 0, "ref": 0, "int": 0}
FAILS = [1, 1, 1]
_marks = count(1)


def orc(name="Orc", at=(0, 0), **keys):
    return Piece(name, at, SHEET, **keys)


def mara(at=(0, 5), **stats):
    return Piece("Mara", at, SHEET | stats, owner="Alice")


async def settled(stage, desk):
    """A round trip each way: all that the table sent before was ruled, and all we wrote has arrived."""
    mark = f"mark{next(_marks)}"
    await stage.type("GM", mark, secret=True)

    async def answered():
        return any(mark in line for line in await stage.chat("GM"))

    await until(answered)


async def heard(stage, viewer):
    return "\n".join(await stage.chat(viewer))


async def dragged(stage, desk, name, *waypoints, **keys):
    last = desk.table.journal.last
    await stage.drag(name, *waypoints, **keys)
    await until(lambda: desk.table.journal.last > last)
    await settled(stage, desk)


def harms(desk):
    return [
        e.harm for ruling in desk.rulings() for e in ruling.effects if isinstance(e, StatChanged) and e.harm
    ]


async def test_the_table_is_mirrored(play):
    _, desk = await play(
        mara(weapon="small"), orc(at=(3, 1), size=2), orc("Ghost", (2, 2), map="B", visible=False)
    )
    game = desk.table.game
    assert (desk.token("Mara").owners, desk.token("Mara").side) == ({"Alice"}, "party")
    assert desk.token("Mara").stats.items() >= (SHEET | {"weapon": "small", "pc": True}).items()
    assert set(game.cells(desk.token("Orc"))) == {(3, 1), (4, 1), (3, 2), (4, 2)}
    assert (game.maps[desk.token("Ghost").map].name, desk.token("Ghost").visible) == ("B", False)


async def test_t1_a_stopping_trap_springs_once_and_undo_takes_it_all_back(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4 stop condition=prone", map="A")
    await dragged(stage, desk, "Orc", (6, 0))
    await until(lambda: stage.at("Orc"), (3, 0))
    assert (await stage.stat("Orc", "hp"), await stage.conditions("Orc"), harms(desk)) == (6, {"prone"}, [4])
    assert (await heard(stage, "Bob")).count("Orc springs a trap") == 1
    assert "10 → 6" in await heard(stage, "GM")
    assert "10 → 6" not in await heard(stage, "Bob")
    await stage.type("GM", "undo")
    await until(lambda: stage.at("Orc"), (0, 0))
    await settled(stage, desk)
    assert (await stage.stat("Orc", "hp"), await stage.conditions("Orc")) == (10, set())
    await dragged(stage, desk, "Orc", (6, 0))
    await until(lambda: stage.stat("Orc", "hp"), 6)


async def test_t2_two_burning_cells_are_one_contact(play):
    stage, desk = await play(orc())
    desk.do("fire 2,0 3,0", map="A")
    desk.dice.script(FAILS)
    await dragged(stage, desk, "Orc", (2, 0), (5, 0))
    await until(lambda: desk.token("Orc").at, (5, 0))
    assert (await stage.stat("Orc", "hp"), harms(desk), len(desk.dice.asked)) == (8, [2], 3)


@pytest.mark.parametrize("first", [0, 1])
async def test_t3_what_lies_behind_a_stopping_trap_never_resolves(play, first):
    stage, desk = await play(orc())
    lines = ["fire 4,0", "trap 2,0 damage=3 stop"]
    desk.do(lines[first], map="A")
    desk.do(lines[1 - first], map="A")
    await dragged(stage, desk, "Orc", (6, 0))
    await until(lambda: stage.at("Orc"), (2, 0))
    assert harms(desk) == [3]


async def test_t4_edits_of_a_token_in_a_hazard_fire_nothing_and_stand(play):
    stage, desk = await play(orc())
    await dragged(stage, desk, "Orc", (2, 0))
    desk.do("fire 2,0", map="A")
    desk.do("trap 2,0 damage=5", map="A")
    await stage.edit("Orc", rename="Grog", hp=12)
    await stage.toggle("Orc", "prone", True)
    await settled(stage, desk)
    desk.table.adapter.relearn(desk.table.config.vocabulary())
    await settled(stage, desk)
    assert (desk.hp("Grog"), desk.conditions("Grog"), harms(desk)) == (12, ["prone"], [])
    assert await stage.stat("Orc", "hp") == 12


async def test_t5_a_trap_is_spent_while_its_question_is_open(play):
    stage, desk = await play(mara((0, 0)), orc(at=(0, 1)), mode="ask")
    desk.do("trap 3,0 3,1 damage=4 save=str,ref cl=2", map="A")
    await dragged(stage, desk, "Mara", (6, 0))
    await dragged(stage, desk, "Orc", (6, 1))
    assert (len(desk.table.game.questions), harms(desk)) == (1, [])
    assert "Which roll does Mara make?" in await heard(stage, "Alice")
    assert "Which roll" not in await heard(stage, "Bob")
    desk.dice.script(FAILS)
    await stage.type("Alice", "answer ref")
    await until(lambda: stage.stat("Mara", "hp"), 6)
    assert await stage.stat("Orc", "hp") == 10


async def test_t6_a_trap_is_on_its_own_map(play):
    stage, desk = await play(orc("Here"), orc("There", map="B"))
    desk.do("trap 3,0 damage=4", map="B")
    await dragged(stage, desk, "Here", (3, 0))
    await dragged(stage, desk, "There", (3, 0))
    assert (await stage.stat("Here", "hp"), await stage.stat("There", "hp")) == (10, 6)


async def test_t8_players_learn_nothing_of_an_unseen_token(play):
    stage, desk = await play(orc("Ghost", visible=False), mara())
    desk.do("trap 3,0 damage=4 stop", map="A")
    await dragged(stage, desk, "Ghost", (6, 0))
    assert await stage.stat("Ghost", "hp") == 6
    assert "Ghost springs a trap" in await heard(stage, "GM")
    desk.do("undo")
    await settled(stage, desk)
    assert await stage.chat("Alice") == []


async def test_t9_each_token_of_a_group_takes_its_own_way(play):
    stage, desk = await play(orc("A"), orc("B", (0, 2)))
    desk.do("trap 3,2 damage=4", map="A")
    await dragged(stage, desk, "A", (6, 0), along=("B",))
    await until(lambda: stage.stat("B", "hp"), 6)
    assert (await stage.stat("A", "hp"), desk.token("A").at, desk.token("B").at) == (10, (6, 0), (6, 2))


async def test_t10_our_own_correction_is_no_move(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4 stop", map="A")
    desk.do("fire 5,0", map="A")
    await dragged(stage, desk, "Orc", (6, 0))
    await until(lambda: stage.at("Orc"), (3, 0))
    await settled(stage, desk)
    assert harms(desk) == [4]


async def test_t11_a_guessed_path_is_a_question(play, kind):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4 stop", map="A")
    await stage.drag_without_path("Orc", (6, 0))
    if kind != "foundry12":  # which moves in straight lines, so there the line is the path
        await until(lambda: len(desk.table.game.questions), 1)
        await settled(stage, desk)
        assert (await stage.stat("Orc", "hp"), await stage.chat("Alice")) == (10, [])
        await stage.type("GM", "yes")
    await until(lambda: stage.at("Orc"), (3, 0))
    await until(lambda: stage.stat("Orc", "hp"), 6)


async def test_a_teleport_meets_only_its_destination(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4 stop", map="A")
    desk.do("trap 6,0 damage=1", map="A")
    await stage.teleport("Orc", (6, 0))
    await until(lambda: stage.stat("Orc", "hp"), 9)
    assert (harms(desk), desk.table.game.questions) == ([1], {})


async def test_any_cell_of_a_big_token_touches(play):
    stage, desk = await play(orc(size=2))
    desk.do("trap 4,1 damage=4 stop", map="A")
    await dragged(stage, desk, "Orc", (6, 0))
    await until(lambda: stage.at("Orc"), (3, 0))


async def test_a_hand_edit_stays_when_an_earlier_ruling_is_undone(play):
    stage, desk = await play(orc())
    desk.do("damage Orc 5")
    await until(lambda: stage.stat("Orc", "hp"), 5)
    await stage.edit("Orc", hp=2)
    await until(lambda: desk.hp("Orc"), 2)
    desk.do("undo")
    await until(lambda: stage.stat("Orc", "hp"), 7)


async def test_a_rogue_hides_and_whispers_a_trap(play):
    stage, desk = await play(mara((0, 0), traps=1), orc(at=(7, 1)))
    desk.dice.script([6, 6, 6, 1, 1, 1])
    await stage.type("Alice", "sneak")
    await until(lambda: stage.conditions("Mara"), {"hidden"})
    await settled(stage, desk)
    before = await stage.chat("Bob")
    await stage.type("Alice", "falle 3A schaden=4", secret=True)
    await until(lambda: stage.stat("Mara", "traps"), 0)
    await settled(stage, desk)
    assert (await stage.chat("Bob"), await stage.drawings()) == (before, 0)
    assert "Mara lays a trap" in await heard(stage, "Alice")
    assert "3,0" not in await heard(stage, "GM") + await heard(stage, "Alice")
    await dragged(stage, desk, "Orc", (2, 1))
    await until(lambda: stage.at("Orc"), (4, 1))
    assert await stage.stat("Orc", "hp") == 6


async def test_players_command_only_their_own_tokens(play):
    stage, desk = await play(mara(), orc())
    for line in ("Mara: dodge", "damage Orc 5", "Orc: dodge", "undo"):
        await stage.type("Bob", line)
    await until(lambda: _count(stage, "Bob"), 4)
    assert "Mara is not your token" in await heard(stage, "Bob")
    assert (await heard(stage, "Bob")).count("Only the GM") == 2
    assert (await stage.chat("Alice"), [each for each in desk.rulings() if each.stands]) == ([], [])


async def _count(stage, viewer):
    return len(await stage.chat(viewer))


async def test_an_everyday_word_alone_makes_no_marker(play):
    stage, desk = await play(orc())
    for name, at in (("Durchgang", (2, 2)), ("Gefahr: Durchgang", (3, 3))):
        await stage.mark(name, at)
    await until(lambda: [area.cells for area in desk.table.game.areas.values()], [{(3, 3)}])


async def test_fire_is_drawn_and_erased_and_a_marker_burns_too(play):
    stage, desk = await play(orc())
    desk.do("fire 2,4 3,4", map="A")
    await until(stage.drawings)
    desk.do("remove 2,4 3,4", map="A")
    await until(stage.drawings, 0)
    await stage.mark("Feuer", (2, 0))
    await until(lambda: len(desk.table.game.areas), 1)
    desk.dice.script(FAILS)
    await dragged(stage, desk, "Orc", (5, 0))
    assert await stage.stat("Orc", "hp") == 8


async def test_turns_go_both_ways(play):
    stage, desk = await play(mara(), orc())
    desk.do("fire 0,0", map="A")
    desk.do("begin Mara Orc", map="A", dice=[15, 5, *FAILS])
    await until(stage.order, (["Mara", "Orc"], "Mara"))
    await stage.next_turn()
    await until(lambda: stage.stat("Orc", "hp"), 8)
    desk.do("previous", map="A")
    await until(stage.order, (["Mara", "Orc"], "Mara"))
    await stage.next_turn()
    await settled(stage, desk)
    assert harms(desk) == [2]
    desk.do("end", map="A")
    await until(stage.order, ([], None))


async def test_a_name_stays_text_in_chat(play):
    name = "<b>x</b> [[1d6]] {y}"
    stage, desk = await play(orc(name))
    desk.do(f'damage "{name}" 1')
    await settled(stage, desk)
    visible = "".join(each for each in await heard(stage, "Bob") if each not in "\u200b\u2060")
    assert f"{name} takes 1 damage" in visible


async def test_the_demo_fight_gives_the_same_rulings_everywhere(play):
    scenario = load_scenario(PACKS / "chaos" / DEMO)
    reference = Simulation(scenario)
    assert not any(played.faults for played in reference.play())
    cast = [
        Piece(
            each.name,
            each.at,
            {k: v for k, v in each.stats.items() if k != "pc"},
            owner=min(each.owners, default=None),
        )
        for each in scenario.opening.tokens
    ]
    stage, desk = await play(*cast)
    owners = {piece.name: piece.owner for piece in cast}
    for step in scenario.steps:
        desk.dice.script(step.dice)
        if step.drag:
            await dragged(stage, desk, step.by, *step.drag)
        else:
            await stage.type(
                owners.get(step.by) or "GM", f"{step.by}: {step.do}" if step.by else step.do, secret=True
            )
        await settled(stage, desk)
        await settled(stage, desk)

    def told(table):
        """Rulings are numbered among all entries, and tables differ in how many they make."""
        rulings = (
            each.ruling for each in table.journal.entries() if each.ruling.stands or each.ruling.undoes
        )
        lines = (table.catalogue.render(line.text, Reader.GM) for ruling in rulings for line in ruling.lines)
        return [
            " ".join(word for word in line.split() if word[0] != "#").replace("Crypt", "A") for line in lines
        ]

    assert told(desk.table) == told(reference.table)
    for name, token in reference.board.tokens.items():
        assert (await stage.at(name), await stage.stat(name, "hp")) == (token.at, token.stats["hp"])


async def test_the_table_is_told_which_placements_take_a_move_back(play):
    stage, desk = await play(orc())
    adapter, places = desk.table.adapter, []
    send = adapter.send

    def noting(writes):
        places.extend(
            (each.change.at, each.change.back_to) for each in writes if isinstance(each.change, Place)
        )
        send(writes)

    adapter.send = noting
    desk.do("trap 3,0 damage=4 stop", map="A")
    await stage.drag("Orc", (6, 0))
    await until(lambda: places and not desk.table.outbox.owed)
    desk.do("undo")
    desk.do("put Orc 1,0")
    assert places == [((3, 0), (3, 0)), ((0, 0), (0, 0)), ((1, 0), None)]
