"""Plays a list of moves, and after each checks hit points, dice and all that players read."""

import json
import random
import re
from collections import defaultdict

from attrs import evolve

from gridwarden.adapters.writes import Channel
from gridwarden.bridge.config.rulesets import shipped
from gridwarden.bridge.review.index import Index
from gridwarden.bridge.review.record import record_of
from gridwarden.bridge.table.dice import ScriptedDice
from gridwarden.rules.model.effects import AreaChanged, Healing, TokenChanged
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.game import Game
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.sentences import Text, Who, parts_of
from tests.modelled.ledger import Item, Ledger
from tests.modelled.moves import ONWARD_ONLY, TRAP_NAME, WEIGHTS
from tests.modelled.stage import CORNER, NEVER_SEEN, SOMETIMES_SEEN, Stage

MOVES = 30
EXPORT_EVERY = 21
"""Reading the journal's rules back takes longer than a whole evening."""
CELL = re.compile(rf"\b({CORNER[0] // 10}\d), ?({CORNER[1] // 10}\d)\b")


def announced(ruling):
    """The blows and changes of hit points that the GM was told of."""
    # Of a rule's healing, the chat gives only what fitted under the maximum.
    healings = (getattr(each, "intent", None) for each in ruling.effects[ruling.own_from :])
    given = [each.amount for each in healings if isinstance(each, Healing)]
    for line in ruling.lines:
        said = line.text
        if not isinstance(said, Text) or said.key not in (
            "health.hurt",
            "health.healed",
            "health.full",
            "stat.set",
        ):
            continue
        token = next(each.token for each in parts_of(said) if isinstance(each, Who))
        if said.key == "health.hurt":
            yield Item(token, "blow", said.args["amount"])
        elif said.key != "stat.set":
            yield Item(token, "healing", given.pop(0))
        elif line.chat and (change := said.args["change"].args)["stat"] == label("stats", "hp"):
            yield Item(token, "shift", change["after"] - change["before"])


class Evening(Stage):
    def __init__(self, seed):
        names = sorted(shipped())
        super().__init__(names[seed % len(names)], random.Random(seed))
        sheets = {token.id: token.stats for token in self.opening.tokens}
        self.ledger = Ledger(
            sheets, temporary_first=self.name in ("dnd5e", "pf1e", "pf2e"), below_zero=self.name == "pf1e"
        )
        self.transcript = [
            f"{self.name}, {self.config.policy}",
            *(f"{id}: {each}" for id, each in sheets.items()),
        ]
        self.rolled = {}
        """By ruling, then token and sides: the faces so far in its chain of amendments."""
        self.while_seen = set()
        """The rulings made while the lurker that comes and goes was visible."""

    def type(self, line, player="", **expected):
        command = Command(line, player or "GM", gm=not player)
        self.do(f"{command.player}: {line}", lambda: self.table.report(command), typed=line, **expected)

    def outlook(self):
        """Where each token stands and how it is. What the GM has cleared may come back with a recount."""
        cleared = {line.split()[-1] for line in self.transcript if line.startswith("GM: clear")}
        return {
            id: (token.at, token.stats["hp"], {each.name for each in token.conditions} - cleared)
            for id, token in self.table.game.tokens.items()
        }

    def check_refusal(self, line, player):
        """A command is refused in just the same words on a table without the lurker and the traps."""
        game = self.table.game
        bare = Game(game.as_effects())
        bare.apply(TokenChanged(NEVER_SEEN, game.tokens[NEVER_SEEN], None))
        for area in game.areas.values():
            if area.name == TRAP_NAME:
                bare.apply(AreaChanged(area.id, area, None))
        refusals = []
        for each in (game, bare):
            referee = evolve(self.table.clerk.referee, dice=ScriptedDice())
            ruling = referee.rule(each, Command(line, player, gm=False), self.journal.last + 1, self.now)
            refusals.append(self.table.catalogue.render(ruling.reply[0]) if ruling.refused else "")
        assert refusals[0] == refusals[1], f"leak: {player}: {line} is refused with {refusals}"

    def do(self, what, deed, *, typed="", meant=None, takes_back=None):
        self.transcript.append(what)
        self.rulings.clear()
        self.board.chat.clear()
        self.now += 1
        seen = self.board.tokens[SOMETIMES_SEEN].visible
        deed()
        seen |= self.board.tokens[SOMETIMES_SEEN].visible
        for ruling in self.rulings:
            words = " ".join(self.table.catalogue.render(line.text) for line in ruling.lines)
            self.transcript.append(f"    #{ruling.number} {words}")
            self.while_seen |= {ruling.number} if seen else set()
            if not ruling.refused:
                self._check_target(ruling, takes_back)
                self._book(ruling, meant, by_hand=not isinstance(ruling.cause, Command) and meant is not None)
        self._check_health()
        self._check_chat(typed, seen)

    def _check_target(self, ruling, number):
        if ruling.undoes and number:
            # An action that had to ask is amended in its last answer.
            is_answered = ruling.is_amendment and ruling.task and ruling.undoes[0] > number
            assert number in ruling.undoes or is_answered, f"took back {ruling.undoes} for #{number}"
        elif ruling.undoes and number == "":
            assert max(ruling.undoes) >= self.ledger.last_harmful(), "passed over a change of hit points"

    def _book(self, ruling, meant, by_hand):
        if ruling.undoes and not ruling.is_amendment:
            for number in ruling.undoes:
                self.ledger.strike_out(number)
            return
        items = list(announced(ruling))
        beyond_help = any(getattr(line.text, "key", "") == "health.unhealable" for line in ruling.lines)
        if meant and not beyond_help:
            # What was typed counts, not what the product says of it. Further harm may follow from a rule.
            echoed = items and items[0].kind == meant.kind.replace("set", "shift")
            items = [meant, *items[bool(echoed) :]]
        replaces = ruling.undoes[0] if ruling.undoes else 0
        self.ledger.enter(ruling.number, items, replaces=ruling.undoes, by_hand=by_hand)
        self._check_dice(ruling, self.rolled.get(replaces, {}))

    def _check_dice(self, ruling, first):
        faces = defaultdict(list)
        for die in ruling.dice:
            faces[die.token, die.sides].append(die.face)
        for key, earlier in first.items():
            shared = min(len(earlier), len(faces[key]))
            assert faces[key][:shared] == earlier[:shared], f"rolled anew: {key} {earlier}, now {faces[key]}"
            faces[key] = max(faces[key], earlier, key=len)
        if faces:
            self.rolled[ruling.number] = dict(faces)

    def _check_health(self):
        for id, token in self.board.tokens.items():
            for where, stats in (("table", token.stats), ("mirror", self.table.game.tokens[id].stats)):
                found, wanted = (stats["hp"], stats.get("hp_temp", 0)), self.ledger.health(id)
                assert found == wanted, f"hit points: {id} has {found} on the {where}, {wanted} in the ledger"

    def _check_chat(self, typed, seen):
        for say in self.board.chat:
            if say.channel is Channel.GM:
                continue
            assert say.text.strip(), "an empty message"
            for line in say.text.splitlines():
                quoted = re.match(r"#(\d+) ", line) if typed.startswith(("log", "why")) else None
                known = int(quoted[1]) in self.while_seen if quoted else seen
                self._check_text(line, typed if say.player else "", [] if known else [SOMETIMES_SEEN])

    def _check_text(self, said, typed, hidden):
        """A player's own words may be said back to them."""
        for word in (NEVER_SEEN, TRAP_NAME, "alarm", "bell", *hidden):
            echo = f'"{word}' in said and word in typed
            assert echo or not re.search(rf"\b{word}\b", said), f"leak: {word} in: {said[:300]}"
        traps = {cell for area in self.table.game.areas.values() if area.name for cell in area.cells}
        for x, y in CELL.findall(said):
            aimed_at = any(f"at={x},{y}" in line for line in self.transcript)
            assert aimed_at or (int(x), int(y)) not in traps, f"leak: a trap's cell in: {said[:300]}"

    def check_export(self):
        index = Index(self.journal)
        index.catch_up()
        for span in index.evenings():
            record = record_of(self.journal, Game(), "t", span, "players", "en")
            self._check_text(json.dumps(record.data), "", [] if self.while_seen else [SOMETIMES_SEEN])
            replay = json.dumps(record.replay)
            assert not re.search(f'{NEVER_SEEN}|{TRAP_NAME}|"secret"', replay), "leak: in the replay"


def moves_of(seed):
    chance, weights = random.Random(f"moves {seed}"), ONWARD_ONLY if seed % 4 == 3 else WEIGHTS
    return [
        (move, chance.random()) for move in chance.choices(list(weights), list(weights.values()), k=MOVES)
    ]


def fault_in(seed, moves):
    """What went wrong, with the transcript up to there, or None."""
    evening = Evening(seed)
    try:
        for move, luck in moves:
            evening.dice.chance = random.Random(f"dice {luck}")
            move(evening, random.Random(luck))
        if seed % EXPORT_EVERY == 0:
            evening.check_export()
    except Exception as fault:
        return fault, evening.transcript
    finally:
        evening.journal.close()
    return None


def report(seed):
    """The shortest evening found that still goes wrong, or "" if this seed does not."""
    moves = moves_of(seed)
    if not (found := fault_in(seed, moves)):
        return ""
    for index in reversed(range(len(moves))):
        shorter = moves[:index] + moves[index + 1 :]
        if again := fault_in(seed, shorter):
            moves, found = shorter, again
    fault, transcript = found
    return "\n".join((f"seed {seed}: {type(fault).__name__}: {fault}", *transcript))
