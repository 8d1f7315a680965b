"""Conditions: what they mean, how they are given, and the ways in which they end."""

from gridwarden.rules.mechanics.conditions.bonds import partners
from gridwarden.rules.mechanics.conditions.creatures import distinct
from gridwarden.rules.mechanics.conditions.durations import fight_ends, pass_time, tick
from gridwarden.rules.mechanics.conditions.game_time import UNITS, game_seconds, in_seconds
from gridwarden.rules.mechanics.conditions.giving import check_bonds, clear, end, give_if_lacking
from gridwarden.rules.mechanics.conditions.meaning import (
    barring,
    bars_moving,
    difficulty_of,
    in_force,
    is_blind,
    level_of,
    rule_of,
)
from gridwarden.rules.mechanics.conditions.reverting import revert
from gridwarden.rules.mechanics.conditions.settling import (
    Settling,
    ease,
    give,
    holding,
    lower,
    renew,
    replace,
    retime,
    take_off,
    tell_level,
)
from gridwarden.rules.mechanics.conditions.shown import end_overdue, toggled_on, token_arrives, token_leaves
from gridwarden.rules.mechanics.conditions.terms import giver_for, new_condition
from gridwarden.rules.mechanics.conditions.wording import described

__all__ = [
    "UNITS",
    "Settling",
    "barring",
    "bars_moving",
    "check_bonds",
    "clear",
    "described",
    "difficulty_of",
    "distinct",
    "ease",
    "end",
    "end_overdue",
    "fight_ends",
    "game_seconds",
    "give",
    "give_if_lacking",
    "giver_for",
    "holding",
    "in_force",
    "in_seconds",
    "is_blind",
    "level_of",
    "lower",
    "new_condition",
    "partners",
    "pass_time",
    "renew",
    "replace",
    "retime",
    "revert",
    "rule_of",
    "take_off",
    "tell_level",
    "tick",
    "toggled_on",
    "token_arrives",
    "token_leaves",
]
