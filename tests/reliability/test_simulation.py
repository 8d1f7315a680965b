"""Random evenings with faults. For a long run: python -m tests.reliability.test_simulation FIRST LAST"""

import logging
import sys
import traceback
from collections import Counter

import pytest
import structlog

from gridwarden.rules.model.effects import DoorChanged, QuestionChanged, StatChanged, TokenChanged
from gridwarden.rules.model.events import TableSeen, TokensMoved
from gridwarden.rules.model.game import Game
from gridwarden.rules.reconcile.choice import unanswered
from tests.reliability.dungeon import DungeonEvening
from tests.reliability.evening import FULL, NAMES, TABLES, Evening, landings

FINDS = (136, 409, 576, 842, 6310, 6929)
DUNGEON_FINDS = (46, 54, 258, 1106, 1302, 1470, 3075, 3443)
"""Seeds that once showed a fault."""


def check_agreement(evening):
    table, vtt, game = evening.table, evening.vtt, evening.table.game
    for name in NAMES:
        token = evening.token(name)
        ours = token.at, token.stats["hp"], {each.name for each in token.conditions} & table.showable
        assert ours == (vtt.at(name), vtt.hp(name), vtt.conditions(name)), name
    orders = [
        (
            [game.tokens[id].name for id in fight.tokens],
            fight.order.round,
            game.tokens[fight.order.current].name,
        )
        for fight in game.fights.values()
        # It is nobody's turn if an older save lacks the summoned creature whose turn it was.
        if fight.order.current
    ]
    assert orders == ([vtt.order()] if vtt.order() else [])


def check_journal(evening, rulings):
    game, rebuilt = evening.table.game, Game(effect for ruling in rulings for effect in ruling.effects)
    assert (rebuilt.tokens, rebuilt.areas, rebuilt.questions) == (game.tokens, game.areas, game.questions)


def check_asked(evening):
    heard = "\n".join([*evening.console, *(words for to, words in evening.vtt.chat if to == "GM")])
    for question in unanswered(evening.table.game, evening.journal):
        assert f"#{question.id} " in heard, question


def check_nothing_fired_late(evening, rulings):
    for ruling in (each for each in rulings if isinstance(each.cause, TableSeen)):
        assert not ruling.dice and all(e.seen or isinstance(e, QuestionChanged) for e in ruling.effects)
        assert not any(line.audience.everyone or line.audience.players for line in ruling.lines)
        if any(isinstance(each, StatChanged) for each in ruling.effects):
            assert any(isinstance(each, QuestionChanged) for each in ruling.effects), ruling


def was_shown(rulings, token, amount):
    effects = (e for r in rulings if isinstance(r.cause, TableSeen) for e in r.effects)
    changes = (each for each in effects if isinstance(each, StatChanged) and each.token == token)
    return any(landings(each.before)[amount] != landings(each.after)[amount] for each in changes)


def check_once(evening, rulings):
    dealt = [
        (r, e) for r in rulings for e in r.effects if isinstance(e, StatChanged) and (e.harm or 0) >= 256
    ]
    expected = Counter((e.token, e.harm) for r, e in dealt if not evening.journal.is_undone(r.number))
    assert len({harm for _, harm in expected}) == expected.total(), "ruled twice"
    edits = {(edit.token, edit.amount): edit for edit in evening.edits}
    # A MapTool drag has no id, so a repeat that comes after its undo is that drag made anew.
    drags = (
        r for r in rulings if isinstance(r.cause, TokensMoved) and not evening.journal.is_undone(r.number)
    )
    moves = Counter(move.token for ruling in drags for move in ruling.cause.moves)
    for name in NAMES:
        id = evening.token(name).id
        assert moves[id] <= evening.drags[name], "a move that nobody made"
        for amount, times in landings(evening.vtt.hp(name)).items():
            edit = edits.get((name, amount))
            assert times <= 1, f"{name} lost {amount} twice"
            if times == (1 if edit else expected.get((id, amount), 0)):
                evening.counts["hand edits kept" if edit else "blows landed once"] += times
            elif edit:
                # MapTool's server takes our value over one that the break keeps us from ever hearing.
                assert evening.vtt.writes_are_absolute and (name, -amount) in evening.crossed, edit
                evening.counts["crossed edits asked about" if edit.heard else "crossed edits lost"] += 1
            elif (name, amount) in evening.crossed:
                evening.counts["blows that the GM typed over"] += 1
            else:
                # After a crossed edit no write explains the table's value, and this GM then picks the table.
                assert any(token == name for token, _ in evening.crossed), (name, amount, times)
                assert was_shown(rulings, id, amount), (name, amount, times)
                evening.counts["blows that the GM gave up"] += 1
    for _, effect in dealt:
        said = [
            w for to, w in evening.vtt.chat if not to and f" {effect.harm} " in w and "Taken back" not in w
        ]
        assert len(said) <= sum(other.harm == effect.harm for _, other in dealt), said


def check_secrets(evening, rulings):
    sprung = {e.harm for r in rulings for e in r.effects if isinstance(e, StatChanged) and e.harm}
    secrets = ["Ghost", *(name for amount, name in evening.traps.items() if amount not in sprung)]
    id, marked = evening.token("Orc").id, {FULL}
    health = {e.after for r in rulings for e in r.effects if isinstance(e, StatChanged) and e.token == id}
    for to, words in evening.vtt.chat:
        assert "fault of Gridwarden" not in words
        if to != "GM":
            assert not any(secret in words for secret in secrets), words
            assert "Mara" in words or not any(str(hp) in words for hp in health - marked), words
    assert set(evening.vtt.drawn) <= {"fire"}


def check_dungeon(evening, rulings):
    tokens = evening.table.game.tokens.values()
    effects = [e for r in rulings for e in r.effects if not e.seen]
    assert evening.door_is_open() == evening.vtt.door_is_open()
    assert evening.token("Orc").stats["ac"] == 10
    shown = [name for name in evening.vtt.shown() if name not in NAMES]
    assert len(shown) == sum(token.visible and token.name not in NAMES for token in tokens)
    appeared = [e.after for e in effects if isinstance(e, TokenChanged) and e.after and e.after.visible]
    for name in ("Lurker", "Wolf"):
        ruled = {token.id for token in appeared if token.name.startswith(name)}
        assert sum(each.startswith(name) for each in shown) <= len(ruled), f"a {name} too many"
        assert ruled or not any(name in words for to, words in evening.vtt.chat if to != "GM")
        evening.counts[f"{name} appeared"] += len(ruled)
    evening.counts["doors worked"] += sum(isinstance(each, DoorChanged) for each in effects)


def play(kind, seed, evening_of=Evening):
    evening = evening_of(kind, seed)
    evening.play()
    evening.calm()
    check_agreement(evening)
    check_asked(evening)
    evening.conclude()
    rulings = [entry.ruling for entry in evening.journal.entries()]
    check_agreement(evening)
    for check in (check_journal, check_nothing_fired_late, check_once, check_secrets):
        check(evening, rulings)
    if evening_of is DungeonEvening:
        check_dungeon(evening, rulings)
    evening.journal.close()
    return evening.counts


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("seed", [*range(15), *FINDS])
def test_an_evening_with_faults(kind, seed):
    play(kind, seed)


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("seed", [*range(6), *DUNGEON_FINDS])
def test_an_evening_with_faults_in_a_dungeon(kind, seed):
    play(kind, seed, DungeonEvening)


def main(first, last):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    totals, failed = {kind: Counter() for kind in TABLES}, 0
    for seed in range(first, last + 1):
        kind = list(TABLES)[seed % 2]
        try:
            totals[kind] += play(kind, seed, DungeonEvening if seed % 4 > 1 else Evening)
        except Exception as error:
            place, failed = traceback.extract_tb(error.__traceback__)[-1], failed + 1
            print(kind, seed, f"{place.name}:{place.lineno}", repr(error)[:200], flush=True)
    for kind, counts in totals.items():
        print(kind, dict(sorted(counts.items())))
    print(f"{failed} of {last + 1 - first} evenings failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
