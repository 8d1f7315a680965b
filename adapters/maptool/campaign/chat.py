"""Commands out of MapTool's chat, and our own lines into it."""

import re
from collections.abc import Iterable

from attrs import frozen

from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.writes import Channel, Say

LONGEST_LINE = 20_000
"""Characters. A longer line is a macro's output, and no command."""

_SAY, _GM, _WHISPER, _GM_AND_SELF = 1, 2, 5, 6
_STYLES = {Channel.PUBLIC: (_SAY, "say"), Channel.GM: (_GM, "to-gm"), Channel.WHISPER: (_WHISPER, "whisper")}
_ENTITIES = str.maketrans({"\n": "<br>", "\t": " ", "&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MACRO_BRACKETS = str.maketrans({c: f"&#{ord(c)};" for c in "[]{}"})
_QUOTES = str.maketrans({c: f"&#{ord(c)};" for c in "'\"«»"})
_TOOLTIP_WIDTH = 400
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
"""Controls, lone surrogates and direction marks."""

_ROLL = re.compile("\x1e(?:\x01[^\x02\x1e]*\x02)?(?P<detail>[^\x1e\x1f]*)(?:\x1f(?P<result>[^\x1e]*))?\x1e")
_MARKUP = re.compile(r"<!--[^<>]*-->|</?[a-zA-Z][^<>]*>")
_TO_A_NAME = re.compile(r'/?(?:w|whisper)\s+(?:"[^"]*"|\S+)\s*', re.IGNORECASE)
_CHOICE = re.compile("[1-9]")
_KEYWORD = re.compile(r"/?\w+\s*")


@frozen
class Typed:
    text: str
    overheard: bool


def saying(say: Say, speaker: str) -> wire.Message:
    # A whisper to nobody must not get lost, and still less be public.
    private = Channel.GM if say.channel is Channel.WHISPER and not say.player else say.channel
    channel, style = _STYLES[private]
    html = f"<div class='{style}'><span class='prefix'>{_plain(speaker)}:</span> {_body(say)}</div>"
    target = {"value": say.player} if channel == _WHISPER else None
    return wire.Message(
        chat={"line": {"channel": channel, "target": target, "html": html, "source": speaker}}
    )


def _body(say: Say) -> str:
    """The text, with its detail as a tooltip."""
    if not say.detail:
        return _plain(say.text)
    # The tooltip is HTML within an attribute, so its words are escaped twice.
    tooltip = _plain(f"<html><div width={_TOOLTIP_WIDTH}>{_plain(say.detail)}</div></html>")
    return f"<span title='{tooltip.translate(_QUOTES)}'>{_plain(say.text)}</span>"


def _plain(words: str) -> str:
    kept = _UNPRINTABLE.sub("", words)
    # MapTool links every web address that it finds, and runs a macro:// link without a click.
    return kept.translate(_ENTITIES).translate(_MACRO_BRACKETS).replace("://", "&#58;//")


def command_in(line: wire.Line, our_name: str) -> Typed | None:
    """The command in a chat line, if it is one.

    The last transform is what was typed, with aliases and rolls expanded and no smileys put in.
    A line without one was sent by a macro, perhaps a player's, under any name.
    """
    if not line.transform or len(line.transform[-1]) > LONGEST_LINE:
        return None
    whispered = line.channel == _WHISPER
    if whispered and line.target.value.casefold() != our_name.casefold():
        return None
    typed = _ROLL.sub(_result, line.transform[-1]).strip()
    if keyword := (whispered and _TO_A_NAME.match(typed)) or _KEYWORD.match(typed):
        typed = typed[keyword.end() :]
    typed = _without_markup(typed)
    words = typed.removeprefix("!").strip()
    # "!!!" and "! what" are talk.
    if not words or not (
        whispered or (typed.startswith("!") and (typed[1].isalpha() or _CHOICE.fullmatch(words)))
    ):
        return None
    return Typed(words, overheard=line.channel not in (_GM, _WHISPER, _GM_AND_SELF))


def command_from_addon(line: str) -> str:
    """The command in a click or a slash command, with its rolls worked out. It may be empty."""
    if len(line) > LONGEST_LINE:
        return ""
    return _without_markup(_ROLL.sub(_result, line)).removeprefix("!").strip()


def _without_markup(typed: str) -> str:
    return " ".join(_MARKUP.sub(" ", typed).split())


def _result(roll: re.Match[str]) -> str:
    return roll["result"] or roll["detail"].rpartition(" = ")[2]


def impersonated(line: wire.Line, names: Iterable[str]) -> str | None:
    """The name under which the line is shown, if it is among these and not the sender's own.

    In each of MapTool's languages, the line begins with the speaker.
    """
    head = _MARKUP.sub("", line.html[:LONGEST_LINE].partition("\x02")[0]).strip()
    if line.channel != _WHISPER:
        fitting = [name for name in names if head == f"{name}:"]
    else:
        fitting = [name for name in (*names, line.source) if name and head.startswith(f"{name} ")]
    speaker = max(fitting, key=len, default=None)
    return None if speaker == line.source else speaker
