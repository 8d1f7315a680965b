"""Sentences as keys and arguments, so that the journal can be read in either language, by anyone."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import field, frozen


@frozen
class Text:
    """A key of a `texts.toml` or a rule pack, and the values for its `{placeholders}`."""

    key: str
    args: Mapping[str, Part] = field(factory=dict)


@frozen
class Who:
    """A token, as it was called at the time."""

    token: str
    name: str
    concealed: bool = False


@frozen
class Secret:
    """For the GM only. Players read `mask` in its place."""

    part: Part
    mask: Part = ""
    about: str = ""
    """The name of the token that it concerns."""
    chat: bool = True
    """False keeps it out of the table's chat altogether, since a whisper reaches every socket."""


@frozen
class Joined:
    parts: tuple[Part, ...]
    by: str = ", "


Part = int | float | str | Text | Who | Secret | Joined


def text(key: str, /, **args: Part) -> Text:
    return Text(key, args)


def parts_of(part: Part, *, secrets: bool = True) -> list[Part]:
    """This part and all within it, in order; without `secrets`, only what a player would read."""
    found, waiting = [], [part]
    while waiting:
        each = waiting.pop()
        found.append(each)
        if type(each) is Text:
            waiting += [*each.args.values()][::-1]
        elif type(each) is Joined:
            waiting += each.parts[::-1]
        elif type(each) is Secret:
            waiting.append(each.part if secrets else each.mask)
    return found
