"""The properties that change when a stat is set. Each keeps its form, and no formula is overwritten."""

import re

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX
from gridwarden.adapters.maptool.campaign.layout import TYPED_PREFIX
from gridwarden.adapters.maptool.campaign.parts import has_parts, with_part
from gridwarden.adapters.maptool.campaign.token_sheet import INSTEAD_OF, Entry, TokenSheet
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sheet import Stat, is_number, tidy, write_maximum, write_stat

Changes = dict[str, str | None]
"""New texts by property. None takes the token's own text away, so that its type's default counts again."""

# A macro that reads such a value runs it, and one that prints it shows it as markup.
_RUNNABLE = re.compile(r"[\[\]{}<>\x00-\x1f\ud800-\udfff]")


def changes_for(sheet: TokenSheet, stat: str, value: Stat | None) -> Changes:
    """Raises `Refused` if the token cannot hold this value."""
    entry, typed = sheet.entry(stat), TYPED_PREFIX + stat
    untyped: Changes = {typed: None} if sheet.typed(stat) else {}
    if (entry.derived or untyped) and value in (None, entry.value):
        return untyped
    if isinstance(value, str) and _RUNNABLE.search(value):
        default = sheet.kind.defaults.get(entry.name.lower(), "").strip()
        if entry.path or entry.derived or value != default:
            raise refuse("maptool.runnable", token=sheet.token.name, stat=stat)
        return untyped | {entry.name: None}
    writable = not entry.derived or (stat == HEALTH and _starts_full(sheet, entry))
    if writable and (changes := _in_place(sheet, stat, entry, value)) is not None:
        return untyped | changes
    if stat == HEALTH and is_number(entry.value) and sheet.stat(stat) == entry.value:
        # Counting by ourselves would leave the GM looking at hit points that the rules no longer believe.
        raise refuse("maptool.sheets.derived-health", stat=label("stats", stat), name=entry.name)
    then = f"{INSTEAD_OF}{write_stat(entry.value)})" if is_number(entry.value) else ""
    return {typed: write_stat(value) + then if value is not None else None}


def _in_place(sheet: TokenSheet, stat: str, entry: Entry, value: Stat | None) -> Changes | None:
    """None if the place cannot take the value without losing something else."""
    if entry.second_half:
        if type(value) is not int or value < 0:
            return None if stat in sheet.layout.mapped else {sheet.layout.new_name(stat): write_stat(value)}
        new = write_maximum(value, entry.text)
    elif entry.maximum:
        if not (is_number(value) and is_number(entry.maximum.value)):
            return None
        new = write_stat(max(tidy(entry.maximum.value - value), 0), entry.text)
    else:
        new = write_stat(value, entry.text)
    if entry.path:
        whole = with_part(sheet.raw(entry.name), entry.path, new)
        return None if whole is None else {entry.name: whole}
    if has_parts(entry.text):
        return None
    return {entry.name: new if new or sheet.kind.defaults.get(entry.name.lower()) else None}


def _starts_full(sheet: TokenSheet, health: Entry) -> bool:
    """Its type's default, such as `{MaxHP}`, only says where it starts: it reads nothing but the maximum.

    A number on the token then takes over, as after a macro's `HP = HP - 3`, and the default stays as it is.
    """
    if health.own or health.path or health.maximum or not is_number(health.value):
        return False
    formulas, maximum = sheet.formulas, sheet.entry(HEALTH_MAX)
    reads = formulas.reads(health.name)
    tops = {key for key in reads if "max" in key}
    if not maximum.path and not maximum.second_half and maximum.value == health.value:
        tops.add(maximum.name.lower())
    return "/" not in health.text and reads <= tops.union(*map(formulas.reads, tops))
