"""Whatever a player types, the answer is the same whether or not something is hidden there."""

import pytest
from attrs import evolve

from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.rules.commands.registry import BUILTINS
from gridwarden.rules.model.events import Command
from gridwarden.rules.text.catalogue import Reader


def answers(ruleset, *, secrets):
    simulation = Simulation(load_scenario(PACKS / ruleset / DEMO))
    table, tokens = simulation.table, list(simulation.board.tokens.values())
    mine, foe = (next(each for each in tokens if bool(each.owners) is owned) for owned in (True, False))
    x, y = mine.at[0], mine.at[1] + 1
    at = (x, y) if secrets else (99, 99)
    name = "Wraith" if secrets else "Xyzzy"
    simulation.board.edit(evolve(foe, id=name, name=name, at=at, visible=False))
    assert not table.command(Command(f"trap {at[0]},{at[1]} damage=4 name={name}pit")).refused
    guesses = "", "Wraith", "Wrath", "#Wraith", "Wraithpit", f"{x},{y}", f"#{table.journal.last}"
    found = {}
    for word in (*BUILTINS, *table.pack.actions, "Wraith:", "Wrath:", "as"):
        for line in (f"{word} {guess}" for guess in guesses):
            command = Command(line, player := min(mine.owners), gm=False)
            ruling = table.clerk.referee.rule(table.game, command, table.journal.last + 1)
            heard = (*(each.text for each in ruling.lines if each.audience.includes(player)), *ruling.reply)
            # What is carried out may meet a secret; that is the game. A refusal or a query is free.
            found[line] = bool(ruling.effects or ruling.dice) or [
                table.catalogue.render(p, Reader.PLAYER) for p in heard
            ]
    return found


@pytest.mark.parametrize("ruleset", shipped())
def test_no_refusal_or_suggestion_gives_a_secret_away(ruleset):
    hidden, absent = answers(ruleset, secrets=True), answers(ruleset, secrets=False)
    assert {line: (said, absent[line]) for line, said in hidden.items() if said != absent[line]} == {}
