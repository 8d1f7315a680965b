"""Who is dying or dead once a blow or a healing no longer counts, by the rules of falling."""

from gridwarden.rules.mechanics import conditions
from gridwarden.rules.mechanics.conditions import creatures
from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.effects import ConditionChanged, StatChanged
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.reconcile.aftermath import rules_of_falling
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.schema.checks.calls import conditions_named
from gridwarden.rules.schema.pack import Pack, label
from gridwarden.rules.text.sentences import Joined, text


def follow(draft: Draft, had: Token, before: Token, after: Token) -> None:
    """Leads the token from one trial's end to another's. It `had` its conditions under the first."""
    scope, decided = scope_for(draft, had.id), _decided_by_falling(draft.pack)
    # What ends goes first, since the dead cannot be dying.
    for name in sorted(decided, key=lambda name: (bool(_values(after, name)), name)):
        real, old, new = (_values(token, name) for token in (had, before, after))
        # The trial does not know of a critical hit or the GM's modifier, so it can be wrong about a level.
        is_explained = real == old or (bool(real) == bool(old) != bool(new))
        if is_explained and _values(draft.token(had.id), name) != new:
            conditions.replace(scope, had.id, name, new)
    # While it was dead, it counted as unconscious without being so.
    for name, holds in conditions.holding(draft, had.id).items():
        lacks = holds and _values(after, name) and not _values(draft.token(had.id), name)
        if lacks and bool(_values(had, name)) == bool(_values(before, name)):
            conditions.replace(scope, had.id, name, _values(after, name)[:1])


def end_fall(draft: Draft, token: Token, name: str) -> None:
    """Ends this token's causes of the condition that a change of stats gave, and what they brought."""
    entries = {
        each.ruling: draft.history.entry(each.ruling) for each in token.conditions if each.name == name
    }
    falls = {number: entry for number, entry in entries.items() if _changed_stats(entry, token.id)}
    names = (name, *conditions.rule_of(draft, name).brings)
    conditions.end(draft, token.id, lambda each: each.name in names and each.ruling in falls)
    for entry in filter(None, falls.values()):
        if not entry.undoes and not draft.is_void(entry.number):
            _tell_losses(draft, token.id, entry)


def bring_again(draft: Draft, had: Token, undone: int) -> None:
    """A later fall would have brought what it found there from the undone ruling, such as lying prone."""
    found = {each.name for each in had.conditions if each.ruling == undone}
    for cause in draft.token(had.id).conditions:
        if cause.name in draft.pack.following_stats and cause in had.conditions and cause.ruling > undone:
            for name in found.intersection(conditions.rule_of(draft, cause.name).brings):
                if not _values(draft.token(had.id), name):
                    # Under the fall's number, so that it ends when that fall does.
                    creatures.change(draft, had.id, None, Condition(name, f"{cause.id}:{name}"))


def _changed_stats(entry: Ruling | None, id: str) -> bool:
    if entry is None or entry.undoes:
        return True
    return any(isinstance(each, StatChanged) and each.token == id for each in entry.effects)


def _tell_losses(draft: Draft, id: str, fall: Ruling) -> None:
    """Whether a spell would have outlasted the blow takes a roll, and an undo makes none."""
    changes = (each for each in fall.effects if isinstance(each, ConditionChanged) and each.token == id)
    ended = {each.condition.name for each in changes if not each.after} - _of_falling(draft.pack)
    lost = [
        name
        for name in sorted(ended)
        if conditions.rule_of(draft, name).shown and not _values(draft.token(id), name)
    ]
    if lost:
        names = Joined(tuple(label("conditions", name) for name in lost))
        draft.tell_gm(text("undo.fall-ended", who=draft.who(id), number=fall.number, conditions=names))


def _of_falling(pack: Pack) -> set[str]:
    return {*_decided_by_falling(pack), *pack.following_stats}


def put_back(draft: Draft, had: Token) -> None:
    """Gives the token the conditions of falling that it `had`, with their causes."""
    names = _of_falling(draft.pack)
    then, now = (
        {each.id: each for each in token.conditions if each.name in names}
        for token in (had, draft.token(had.id))
    )
    for id in sorted(then.keys() | now.keys()):
        if then.get(id) != now.get(id):
            creatures.change(draft, had.id, now.get(id), then.get(id))


def _values(token: Token, name: str) -> tuple[int, ...]:
    """Those of the condition's causes. Without the condition there are none."""
    return tuple(sorted(each.value for each in token.conditions if each.name == name))


def _decided_by_falling(pack: Pack) -> set[str]:
    """The conditions that those triggers name, but for any that another brings with it."""
    names = conditions_named(pack, (each.steps for each in rules_of_falling(pack).values()))
    return names - {name for rule in pack.conditions.values() for name in rule.brings}
