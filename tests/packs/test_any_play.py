"""Random play: no command faults, a refusal changes nothing, and an undo restores the table."""

import random

import pytest

from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.bridge.table.status import words_of
from gridwarden.rules.model.events import Command
from gridwarden.rules.schema.pack import Takes
from gridwarden.rules.text.sentences import Text, parts_of

STEPS = 120


def command(chance, pack, game):
    token, other = (chance.choice(list(game.tokens.values())) for _ in range(2))
    cell = f"{other.at[0] + chance.randint(-1, 1)},{other.at[1] + chance.randint(-1, 1)}"
    if chance.random() < 0.35:
        answers = [f"answer #{q.id} {option}" for q in game.questions.values() for option in q.options]
        return chance.choice(
            [
                *("begin", "next", "next", "next", f"heal {token.id} 9", f"put {token.id} {cell}"),
                chance.choice(["end", "previous", f"withdraw {token.id}", "amend +1"]),
                f"{chance.choice(list(pack.hazards))} {cell}",
                f"condition {token.id} {chance.choice(list(pack.conditions))} with={other.id}",
                f"condition {token.id} {chance.choice(list(pack.conditions))}",
                *(f"clear {token.id} {each.name}" for each in token.conditions),
                *answers * 2,
            ]
        )
    name, action = chance.choice(list(pack.actions.items()))
    values = {Takes.TOKEN: other.id, Takes.CELL: cell, Takes.PATH: cell, Takes.TEXT: "x", Takes.DICE: "d4"}
    values[Takes.ROLL] = chance.choice(list(pack.rolls))
    words = [
        f"{key}=12" if each.takes is Takes.NUMBER else values.get(each.takes, key)
        for key, each in action.takes.items()
        if not each.optional or chance.random() < 0.5
    ]
    fight = game.fight_on(token.map)
    actor = fight.order.current if fight and chance.random() < 0.7 else token.id
    return f"as {actor} {name} {' '.join(words)}"


def table_of(game):
    return {
        id: (token.at, dict(token.stats), {each.name for each in token.conditions})
        for id, token in game.tokens.items()
    }


def play(name, seed, steps=STEPS):
    simulation = Simulation(load_scenario(PACKS / name / DEMO))
    table, chance = simulation.table, random.Random(seed)
    for _ in range(steps):
        before, line = table_of(table.game), command(chance, table.pack, table.game)
        ruling = table.command(Command(line))
        said = (part for each in (*ruling.reply, *(x.text for x in ruling.lines)) for part in parts_of(each))
        keys = {part.key for part in said if isinstance(part, Text)}
        faults = {key for key in keys if key.startswith(("formula.", "table.", "token.nobody"))} - {
            "table.row"
        }
        assert not faults, (line, words_of(table, ruling))
        if ruling.stands and not ruling.undoes and chance.random() < 0.15:
            table.command(Command("force undo"))
        elif not ruling.refused:
            continue
        assert table_of(table.game) == before, line


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
@pytest.mark.parametrize("name", shipped())
def test_any_command_in_any_state(name, seed):
    play(name, seed)
