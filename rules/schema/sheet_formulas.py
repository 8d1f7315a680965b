"""Tells the formulas that depend on nothing but the actor's sheet and map."""

from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.syntax import Binary, Call, Choice, Const, Name, Unary, within

_OF_NO_CREATURE = ("max", "min", "abs", "cell_feet")


def stats_behind(pack: Pack, setting: str) -> list[str] | None:
    """The stats from which a setting follows, or None if anything else about a creature may count."""
    stats, settings = [], [setting]
    for each in settings:
        for node in within(pack.settings[each].value.tree):
            match node:
                case Const() | Unary() | Binary() | Choice():
                    pass
                case Call(name) if name in _OF_NO_CREATURE:
                    pass
                case Name(name) if name in pack.stats:
                    stats.append(name)
                case Name(name) if name in pack.settings:
                    settings += [] if name in settings else [name]
                case _:
                    return None
    return stats
