"""Which of a ruling's reasons a player may read. A rule that was at work unseen could betray a secret."""

from collections.abc import Iterator, Mapping

import attrs
from attrs import evolve

from gridwarden.rules.model.audience import named_in, owns
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.hearing import Listener
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.model.state import TaskKind
from gridwarden.rules.schema.pack import SWITCHABLE, Action, Pack, label
from gridwarden.rules.text.sentences import parts_of


def evident(game: Game, pack: Pack, ruling: Ruling, player: str) -> Ruling:
    """The ruling with only the rules and assumptions behind the things that this player heard named."""
    heard = Listener(player).of(ruling.lines)
    said = [part for each in heard for part in parts_of(each.part)]
    entries = [
        entry
        for section in (*SWITCHABLE, "rolls", "settings", "stats", "weapons")
        for name, entry in pack.section(section).items()
        if label(section, name) in said
    ]
    task, named = ruling.task, {id for each in heard for id in named_in(each.part)}
    if task and task.kind in (TaskKind.ACTION, TaskKind.REACTION) and task.actor in named:
        action, actor = pack.actions.get(task.name), game.tokens.get(task.actor)
        if action and (not action.secret or (actor and owns(player, actor))):
            entries.append(action)
    rules = {entry.rule for entry in entries} - {""}
    read = _settings_read(pack, [each for each in entries if isinstance(each, Action)])
    assumptions = {
        name: value
        for name, value in ruling.assumptions.items()
        if name in read or (name in pack.settings and pack.settings[name].rule in rules)
    }
    return evolve(
        ruling, rules=tuple(rule for rule in ruling.rules if rule in rules), assumptions=assumptions
    )


def _settings_read(pack: Pack, actions: list[Action]) -> set[str]:
    """The settings that these actions read, themselves or through rolls, procedures and other settings."""
    sections: tuple[Mapping[str, object], ...] = (pack.settings, pack.rolls, pack.procedures)
    found = set[str]()
    waiting: list[object] = [*actions, pack.pools] if actions else []
    while waiting:
        new = set(_words_in(waiting.pop())) - found
        found |= new
        waiting += (section[name] for section in sections for name in new if name in section)
    return found & pack.settings.keys()


def _words_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _words_in(tuple(value.values()))
    elif isinstance(value, tuple):
        yield from (word for each in value for word in _words_in(each))
    elif attrs.has(kind := type(value)):
        yield from _words_in(tuple(getattr(value, each.name) for each in attrs.fields(kind)))
