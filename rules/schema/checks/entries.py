"""Faults that lie between the keys of an entry, or between entries."""

from collections.abc import Callable, Iterator, Sequence

from gridwarden.rules.schema import hazard_options
from gridwarden.rules.schema.layers import Origins
from gridwarden.rules.schema.linking import Names, assigned_in, blaming, unknown
from gridwarden.rules.schema.pack import EVERY_ACTION, EVERY_ROLL, POKER, Pack, StatKind
from gridwarden.rules.schema.parsing import MAX_SIDES
from gridwarden.rules.text.reading import BadValue, KeyPath, pick
from gridwarden.rules.text.sentences import text


def check_entries(pack: Pack, origins: Origins, names: Names) -> None:
    """Raises `BadValue` for the first fault."""
    roll_tags = {EVERY_ROLL, *pack.rolls, *(tag for each in pack.rolls.values() for tag in each.tags)}
    action_tags = {EVERY_ACTION, *pack.actions, *(tag for each in pack.actions.values() for tag in each.tags)}
    for key, modifier in pack.modifiers.items():
        _among(modifier.rolls, roll_tags, ("modifiers", key, "rolls"), names.roll_meant)
    for key, degree in pack.degrees.items():
        _among(degree.rolls, roll_tags, ("degrees", key, "rolls"), names.roll_meant)
    for key, condition in pack.conditions.items():
        _among(condition.bars, action_tags, ("conditions", key, "bars"))
        _among(condition.ends_on, action_tags, ("conditions", key, "ends_on"))
    for key, procedure in pack.procedures.items():
        # In format 1 the steps may leave the result to another procedure.
        if procedure.gives and origins.writer(("procedures", key, "steps")).is_strict:
            own = {*procedure.takes, *assigned_in(procedure.steps)}
            _among([procedure.gives], own, ("procedures", key, "gives"))
    for key, hazard in pack.hazards.items():
        with blaming(("hazards", key)):
            hazard_options.check(pack, hazard)
    for path, reason in (*_incomplete(pack), *_clashes(pack, origins)):
        raise BadValue(path, text(reason))


def _among(
    names: Sequence[str], known: set[str], path: KeyPath, meant: Callable[[str], str | None] | None = None
) -> None:
    for name in names:
        if name not in known:
            with blaming(path):
                raise unknown(name, known, meant(name) if meant else None)


def _incomplete(pack: Pack) -> Iterator[tuple[KeyPath, str]]:
    for key, roll in pack.rolls.items():
        if bool(roll.sum) == bool(roll.pool):
            yield ("rolls", key), "pack.sum-or-pool"
        if roll.sum and any((roll.sides, roll.success, roll.explode, roll.reroll, roll.double, roll.cancel)):
            yield ("rolls", key), "pack.only-for-pool"
    for key, track in pack.harm.items():
        stats = (key, track.most) if isinstance(track.most, str) else (key,)
        if any(pack.stats[each].kind is not StatKind.NUMBER for each in stats):
            yield ("harm", key), "pack.harm-not-number"
    deck = pack.initiative.deck
    if deck is not None and (pack.initiative.roll or deck not in (POKER, *range(2, MAX_SIDES + 1))):
        yield ("initiative", "deck"), "pack.not-deck"
    yield from ((("tables", key), "pack.no-rows") for key, each in pack.tables.items() if not each.rows)
    for key, hazard in pack.hazards.items():
        if pack.needs_cl(hazard.save) and not hazard.cl:
            yield ("hazards", key), "area.save-needs-cl"
    for key, action in pack.actions.items():
        if (action.success.steps or action.failure.steps or action.degrees) and not action.check:
            yield ("actions", key), "pack.no-check"
        if action.check and action.check.against and "target" not in action.takes and not action.reaction:
            yield ("actions", key, "check"), "pack.no-target"


def _clashes(pack: Pack, origins: Origins) -> Iterator[tuple[KeyPath, str]]:
    """A name that could mean two things to the file that wrote it."""
    yield from (
        (("settings", key), "pack.stat-and-setting") for key in pack.settings if pick(key, pack.stats)
    )
    for section, entries in (("actions", pack.actions), ("procedures", pack.procedures)):
        for key, entry in entries.items():
            for name in entry.takes:
                path, sheet = (section, key, "takes"), "stats" if name in pack.stats else "settings"
                is_older = origins.adder(sheet, name).number <= origins.writer((*path, name)).number
                if name in pack.section(sheet) and is_older:
                    yield path, "pack.argument-taken"
                if section == "procedures" and name in ("actor", "target", "procedure"):
                    yield path, "pack.parameter-taken"
