"""Answers an adapter's questions about the game. Nothing here changes it."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from attrs import define, evolve, field

from gridwarden.adapters.common.counsel import (
    Argument,
    Card,
    Choice,
    EdgeReason,
    Menu,
    MenuEntry,
    OwedSave,
    SecretArea,
)
from gridwarden.bridge.table.clerk import Clerk
from gridwarden.bridge.table.dice import MiddlingDice
from gridwarden.rules.mechanics import areas, sheet_rolls
from gridwarden.rules.model.audience import Unnoticed, who_knows
from gridwarden.rules.model.effects import Moved
from gridwarden.rules.model.events import RollKind, TokensMoved
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.hearing import ALL_PLAYERS, Listener
from gridwarden.rules.model.state import Area, Question
from gridwarden.rules.runtime.dice import ROLL_FOR_ME
from gridwarden.rules.runtime.draft import Checkpoint, Draft
from gridwarden.rules.runtime.tasks import option_name, scope_for, spell_out
from gridwarden.rules.runtime.tray import Tray
from gridwarden.rules.schema.pack import MOVE, Pack, Parameter, Takes, about, label
from gridwarden.rules.text.catalogue import Catalogue, Reader
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, text

_QUESTION = re.compile(r"#(\d+(?:\.\d+)?)")


@define
class _Secrets:
    """The areas as they were when last asked about, and those of them that are secret."""

    catalogue: Catalogue
    areas: dict[str, Area] = field(factory=dict)
    views: dict[str, SecretArea | None] = field(factory=dict)
    secret: list[SecretArea] = field(factory=list)


@define
class TableCounsel:
    _clerk: Clerk
    _catalogue: Callable[[], Catalogue]
    _menu: tuple[Catalogue, Menu] | None = None
    """With the catalogue that it was made from, which a change of the rules replaces."""
    _secrets: _Secrets | None = None

    @property
    def _pack(self) -> Pack:
        return self._clerk.referee.pack

    def contacts(self, drag: TokensMoved) -> dict[str, Cell]:
        referee = evolve(self._clerk.referee, dice=MiddlingDice())
        trial = referee.rule(self._clerk.game, drag, self._clerk.next_number)
        ours = [effect for effect in trial.effects if isinstance(effect, Moved) and not effect.seen]
        movers = {move.token for move in drag.moves}
        return {effect.token: effect.after for effect in reversed(ours) if effect.token in movers}

    def edges(self, actor: str, target: str, roll: str, rules: Collection[str]) -> list[EdgeReason]:
        game, referee = self._clerk.game, self._clerk.referee
        attacker, victim = game.tokens.get(actor), game.tokens.get(target)
        if game.paused or referee.policy.watch or roll not in self._pack.rolls:
            return []
        if attacker is None or victim is None or attacker is victim or attacker.map != victim.map:
            return []
        if attacker.owners and target in Unnoticed(game, self._pack, attacker.owners):
            return []
        draft = Draft(game, self._pack, referee.policy, Tray(MiddlingDice()), referee.history, 0, 0)
        try:
            with suppress(Refused), draft.as_seen_by(attacker):
                return list(self._edges(draft, actor, target, roll, rules))
        finally:
            draft.rollback(Checkpoint())
        return []

    def _edges(
        self, draft: Draft, actor: str, target: str, roll: str, rules: Collection[str]
    ) -> Iterator[EdgeReason]:
        for ranged in (False, True):
            scope = scope_for(draft, actor).as_(actor, target).handing({"ranged": ranged})
            for reason in sheet_rolls.reasons(scope, roll, rules):
                said = text("roll.because", what=label("words", reason.edge), reason=reason.name)
                yield EdgeReason(reason.rule, reason.edge.value, ranged, self._public(said))

    def _public(self, part: Part) -> str:
        heard = ALL_PLAYERS.now(self._clerk.game, self._pack, part)
        return heard.words(self._catalogue()) if heard else ""

    def owed_saves(self) -> list[OwedSave]:
        game = self._clerk.game
        return [
            OwedSave(question.id, token.id, question.sheet, not who_knows(game, self._pack, token).everyone)
            for question in game.questions.values()
            if question.sheet and (token := game.tokens.get(question.decider))
        ]

    def open_questions(self) -> list[str]:
        return list(self._clerk.game.questions)

    def cards(self, said: str) -> list[Card]:
        questions = self._clerk.game.questions
        named = (questions[id] for id in dict.fromkeys(_QUESTION.findall(said)) if id in questions)
        return [
            self._card(each) for each in named if any(wording in said for wording in self._wordings(each))
        ]

    def _wordings(self, question: Question) -> Iterator[str]:
        """The question as the GM reads it, and as each of its players does."""
        game, catalogue, wording = self._clerk.game, self._catalogue(), spell_out(self._pack, question)
        yield catalogue.render(wording, Reader.GM_IN_CHAT).strip()
        decider = game.tokens.get(question.decider)
        for name in decider.owners if decider else ():
            if heard := Listener(name).now(game, self._pack, wording):
                yield heard.words(catalogue)

    def _card(self, question: Question) -> Card:
        choices = tuple(
            Choice(self._public(self._answer_name(option)), f'"{option}"')
            for option in ((ROLL_FOR_ME,) if question.dice else question.options)
        )
        return Card(question.id, choices, question.takes_number or not question.options)

    def _answer_name(self, option: str) -> Part:
        return text("counsel.roll-for-me") if option == ROLL_FOR_ME else option_name(self._pack, option)

    def menu(self) -> Menu:
        if self._menu is None or self._menu[0] is not self._catalogue():
            self._menu = self._catalogue(), self._make_menu()
        return self._menu[1]

    def _make_menu(self) -> Menu:
        pack = self._pack
        actions = [
            self._entry("actions", key, tuple(map(self._argument, action.takes.values())))
            for key, action in pack.actions.items()
            if not action.reaction and key != MOVE
        ]
        secret = [key for key, hazard in pack.hazards.items() if hazard.secret]
        # The plain trap, which belongs to no numbered rule, comes first.
        secret.sort(key=lambda key: bool(pack.hazards[key].rule))
        traps = tuple(self._entry("hazards", key) for key in secret)
        tagged = [key for key, roll in pack.rolls.items() if RollKind.SAVE in roll.tags]
        saves = tuple(self._choice("rolls", key) for key in tagged or pack.rolls)
        return Menu(tuple(sorted(actions, key=lambda entry: entry.label)), traps, saves)

    def _choice(self, section: str, key: str) -> Choice:
        name = self._public(label(section, key))
        return Choice(name[:1].upper() + name[1:], f'"{key}"' if " " in key else key)

    def _entry(self, section: str, key: str, arguments: tuple[Argument, ...] = ()) -> MenuEntry:
        choice, has_about = self._choice(section, key), self._pack.section(section)[key].about
        said = self._public(about(section, key)) if has_about else ""
        spell = self._pack.names("hazards", key) if key in self._pack.hazards else ()
        return MenuEntry(choice.label.replace("-", " "), choice.word, said, arguments, spell)

    def _argument(self, parameter: Parameter) -> Argument:
        choices: tuple[Choice, ...] = ()
        if parameter.takes is Takes.ROLL:
            choices = tuple(self._choice("rolls", key) for key in self._pack.rolls)
        elif parameter.takes is Takes.CARD:
            kinds, cards = parameter.card_kinds, self._pack.cards.items()
            choices = tuple(self._choice("cards", k) for k, card in cards if not kinds or card.kind in kinds)
        return Argument(parameter.takes.value, parameter.optional or parameter.takes is Takes.FLAG, choices)

    def secret_areas(self) -> list[SecretArea]:
        """It is asked after every ruling, and few of those change an area."""
        catalogue, now = self._catalogue(), self._clerk.game.areas
        if self._secrets is None or self._secrets.catalogue is not catalogue:
            self._secrets = _Secrets(catalogue)
        known = self._secrets
        if known.areas != now:
            views = {id: self._secret(area) for id, area in now.items() if known.areas.get(id) is not area}
            if known.areas.keys() != now.keys() or any(known.views[id] != views[id] for id in views):
                known.views = {id: views[id] if id in views else known.views[id] for id in now}
                known.secret = [each for each in known.views.values() if each]
            known.areas = dict(now)
        return known.secret

    def _secret(self, area: Area) -> SecretArea | None:
        with suppress(Refused):
            hazard = areas.hazard_of(self._pack, area)
            if area.cells and hazard.secret and not area.mark:
                ready = area.armed and not 0 < hazard.uses <= area.used
                return SecretArea(area.id, area.map, self._name(area), area.cells, ready)
        return None

    def _name(self, area: Area) -> str:
        return area.name or self._choice("hazards", area.hazard).label.replace("-", " ")
