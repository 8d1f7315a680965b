"""What players and the GM do. Each move looks at the table as it is, so any list of them can be played."""

from attrs import evolve

from gridwarden.bridge.config.scenario import MAP
from gridwarden.rules.model.state import TaskKind
from gridwarden.rules.schema.pack import Takes
from tests.modelled.ledger import Item
from tests.modelled.stage import CORNER, SOMETIMES_SEEN

PLAYERS = ("Alice", "Bob")
PAST_THE_MAXIMUM = ("boost", "stamina")
"""This lifts a vampire's hit points above their maximum, which the ledger does not model."""
TRAP_NAME = "Snarewhisper"


def some_token(game, chance):
    return chance.choice(list(game.board.tokens.values()))


def some_cell(chance):
    return CORNER[0] + chance.randint(-1, 3), CORNER[1] + chance.randint(-1, 3)


def typed_cell(chance):
    return "{},{}".format(*some_cell(chance))


def some_number(game, chance):
    """Of a recent ruling, or none for the last."""
    return chance.choice(["", *list(game.ledger.deeds)[-6:]])


def act(game, chance):
    pack, actor = game.table.pack, some_token(game, chance)
    fight = game.table.game.fight_on(MAP)
    if fight and chance.random() < 0.7:
        actor = game.board.tokens.get(fight.order.current, actor)
    names = [name for name, each in pack.actions.items() if not each.reaction]
    aimed = [name for name in names if "target" in pack.actions[name].takes]
    name = chance.choice(chance.choice([names, aimed, aimed[:1], aimed[-1:]]))
    values = {
        Takes.TOKEN: some_token(game, chance).id,
        Takes.CELL: typed_cell(chance),
        Takes.PATH: typed_cell(chance),
        Takes.ROLL: chance.choice([roll for roll in pack.rolls if (name, roll) != PAST_THE_MAXIMUM]),
        Takes.NUMBER: chance.randint(1, 12),
        Takes.DICE: "2d6",
    }
    takes = pack.actions[name].takes.items()
    words = [
        f"{key}={values.get(each.takes, 'yes')}"
        for key, each in takes
        if not each.optional or chance.random() < 0.3
    ]
    line = " ".join((f"{actor.id}:", name, *words))
    if actor.owners and chance.random() < 0.8:
        game.check_refusal(line, min(actor.owners))
        game.type(line, min(actor.owners))
    else:
        game.type(chance.choice(["", "force "]) + line)


def edit_by_command(game, chance):
    # Mostly the same few, so that an undo has later changes to count again.
    token = chance.choice([some_token(game, chance), *list(game.board.tokens.values())[1:3]])
    amount = chance.randint(1, 9)
    resists = game.name == "dnd5e" and any(each.name == "petrified" for each in token.conditions)
    blow = (f"damage {token.id} {amount}", Item(token.id, "blow", amount // 2 if resists else amount))
    lines = [
        blow,
        blow,
        (f"heal {token.id} {amount}", Item(token.id, "healing", amount)),
        (f"set {token.id} hp={amount % 5}", Item(token.id, "set", amount % 5)),
    ]
    line, item = chance.choice(lines)
    game.type(line, meant=item)


def edit_by_hand(game, chance):
    token = some_token(game, chance)
    hp = chance.randint(0, token.stats["hp_max"])
    edited = evolve(token, stats={**token.stats, "hp": hp})
    meant = Item(token.id, "shift", hp - token.stats["hp"])
    game.do(f"on the table: {token.id} has {hp} HP", lambda: game.board.edit(edited), meant=meant)


def hide_or_show(game, chance):
    token = game.board.tokens[SOMETIMES_SEEN]
    flipped = evolve(token, visible=not token.visible)
    game.do(f"on the table: {token.id} visible={flipped.visible}", lambda: game.board.edit(flipped))


def drag(game, chance):
    token, cells = some_token(game, chance), [some_cell(chance) for _ in range(chance.randint(1, 2))]
    game.do(f"drag {token.id} {cells}", lambda: game.board.drag(token.id, cells))


def lay_hazard(game, chance):
    pack, cells = game.table.pack, f"{typed_cell(chance)} {typed_cell(chance)} {typed_cell(chance)}"
    trap = f"trap {cells} name={TRAP_NAME} damage=1d6"
    saved = f"{trap} save={next(iter(pack.rolls))} cl={chance.randint(1, 12)}"
    game.type(
        chance.choice([trap, saved, f"{trap} spread=1 stop", f"{chance.choice(list(pack.hazards))} {cells}"])
    )


def build_dungeon(game, chance):
    """Hazards that set off others, move their victims, strike an area or follow a creature."""
    harm = f"damage=1d6 save={next(iter(game.table.pack.rolls))} cl={chance.randint(1, 12)} on_save=half"
    here, there = (" ".join(typed_cell(chance) for _ in range(3)) for _ in range(2))
    trap = f"trap {here} name={TRAP_NAME} {harm}"
    recipes = [
        [f"trap {there} name=Second on=never {harm}", f"{trap} fires=Second"],
        [f"{trap} teleport={typed_cell(chance)}"],
        [f"{trap} push=2,0"],
        [f"{trap} effect={typed_cell(chance)} delay=1"],
        [f"blast {typed_cell(chance)} radius=1 {harm}"],
        [f"area {here} on=enter,turn-start {harm}"],
        [f"area follows={some_token(game, chance).id} radius=1 on=appear,enter,turn-end {harm}"],
    ]
    for line in chance.choice(recipes):
        game.type(line)


def give_condition(game, chance):
    token, name = some_token(game, chance), chance.choice(list(game.table.pack.conditions))
    options = chance.choice(["", "rounds=1", "damage=1d4"])
    clearing = (f"clear {token.id} {each.name}" for each in token.conditions)
    game.type(chance.choice([f"condition {token.id} {name} {options}", *clearing]))


def run_fight(game, chance):
    id, fight = some_token(game, chance).id, game.table.game.fight_on(MAP)
    if not fight:
        game.type("begin " + " ".join(chance.sample(list(game.board.tokens), 5)))
    elif chance.random() < 0.3:
        game.type(chance.choice(["next", "delay"]), chance.choice(PLAYERS))
    else:
        game.type(chance.choice([*["next"] * 6, "previous", "end", f"join {id}", f"withdraw {id}"]))


def jump_tracker(game, chance):
    order = game.board.orders.get(MAP)
    if order and order.seats:
        round = max(order.round + chance.choice([-1, 0, 0, 1, 1, 2]), 1)
        jumped = evolve(order.at(chance.randrange(len(order.seats))), round=round)
        game.do(f"tracker: round {round}, {jumped.current}", lambda: game.board.reorder(MAP, jumped))


def answer(game, chance):
    if questions := list(game.table.game.questions.values()):
        question = chance.choice(questions)
        decider = game.board.tokens.get(question.decider)
        typed = chance.choice(
            [*question.options[:1] * 2, *question.options] or ["auto" if question.dice else "5"]
        )
        game.type(f"answer #{question.id} {typed}", min(decider.owners, default="") if decider else "")


def take_own_dice(game, chance):
    game.type(f"{some_token(game, chance).id}: own-dice on")


def look_around(game, chance):
    lines = [
        "help",
        "log",
        "why",
        f"why {some_number(game, chance)}",
        "questions",
        "yes",
        "roll auto",
        "own-dice on",
    ]
    game.type(chance.choice(lines), chance.choice(PLAYERS))


def undo(game, chance):
    number = chance.choice(["", some_number(game, chance)])
    game.type(f"{chance.choice(['', 'force '])}undo {number}", takes_back=number)


def amend(game, chance):
    amendable = [number for number in game.rolled if game.ledger.deeds[number].stands]
    number = chance.choice(amendable[-3:] or [some_number(game, chance)])
    change = chance.choice(["+9", "-9", "+1", "advantage", f"target={some_token(game, chance).id}"])
    if chance.random() < 0.2:
        change = f"{some_token(game, chance).id} {chance.choice(['+9', '-9'])}"
    game.type(f"{chance.choice(['', 'force '])}amend {number} {change}", takes_back=number)


def amend_idly(game, chance):
    """A modifier of nothing changes nothing, whatever has happened since."""
    rulings = [game.journal.entry(number) for number in game.rolled if game.ledger.deeds[number].stands]
    # An amended `begin` starts the fight anew.
    standing = [each.number for each in rulings if not (each.task and each.task.kind is TaskKind.BEGIN)]
    if standing:
        before, number = game.outlook(), chance.choice(standing)
        game.type(f"force amend {number} +0", takes_back=number)
        changed = {id: (each, now) for id, now in game.outlook().items() if (each := before[id]) != now}
        assert not changed, f"an idle amendment changed {changed}"


def reload(game, chance):
    game.do("reload", lambda: game.reload(chance))


def restart(game, chance):
    game.do("restart", game.restart)


WEIGHTS = {
    act: 22,
    edit_by_command: 9,
    edit_by_hand: 2,
    hide_or_show: 3,
    drag: 9,
    lay_hazard: 5,
    build_dungeon: 4,
    give_condition: 3,
    run_fight: 8,
    jump_tracker: 4,
    answer: 10,
    look_around: 6,
    undo: 11,
    amend: 8,
    reload: 1,
    restart: 1,
}
ONWARD_ONLY = {
    act: 16,
    edit_by_command: 9,
    drag: 18,
    lay_hazard: 4,
    build_dungeon: 8,
    give_condition: 4,
    run_fight: 14,
    answer: 14,
    take_own_dice: 3,
    amend_idly: 12,
}
"""The moves of an evening in which nothing is really revised."""
