"""One command line, taken apart word by word."""

import re
from collections.abc import Callable, Iterable, Mapping

from attrs import define, field, frozen

from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.model.audience import owns
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.cells import MAX_CELLS, close_up, read_cells
from gridwarden.rules.text.names import NEAR, closest, fold
from gridwarden.rules.text.reading import no_number, pick
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part, Text
from gridwarden.rules.text.sheet import read_stat

MAX_LENGTH = 4000

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_WORD = re.compile(r'(?:([^\W\d][\w-]*)=)?(?:"([^"]*)"|(\S*))')
_SPACED_EQUALS = re.compile(r"(?<=\w) += +")
_SPACED_SUM = re.compile(r"(?<=\d) +([-+]) +(?=\d|[dDwW]\d)")


@define
class Request:
    draft: Draft
    command: Command
    words: list[str]
    options: dict[str, str]
    builtins: Mapping[str, "Builtin"]
    map: str = ""
    """Empty if it cannot be told which."""
    actor: str = ""
    """The token that was named to act, if one was."""
    forced: bool = False
    run: Callable[[Command], None] = field(default=lambda command: None)
    """Carries out another command within this ruling."""

    def known_maps(self) -> list[str]:
        """A player knows of the maps that are open to players, and of those where their tokens stand."""
        game, command = self.draft.game, self.command
        return [
            id
            for id, map in game.maps.items()
            if command.gm
            or map.visible
            or any(each.visible and owns(command.player, each) for each in game.tokens_on(id))
        ]

    def need_map(self) -> str:
        if not self.map:
            names = ", ".join(sorted(self.draft.game.maps[id].name for id in self.known_maps()))
            raise refuse("command.which-map", maps=names) if names else refuse("command.no-map")
        return self.map

    def need_gm(self) -> None:
        if not self.command.gm:
            raise refuse("command.gm-only")

    def means(self, word: str) -> str:
        """A word of the command language in its English form."""
        return self.draft.pack.find("words", word) or word

    def _spells(self, typed: str, name: str) -> bool:
        """Two words may share a German name, and a house rule's parameter may have it too."""
        return fold(self.means(typed)) == fold(name) or pick(typed, self._names(name)) is not None

    def _names(self, name: str) -> tuple[str, ...]:
        pack = self.draft.pack
        return pack.names("words", name) if name in pack.words else (name,)

    def word(self, usage: Part) -> str:
        if not self.words:
            raise refuse("command.incomplete", usage=usage)
        return self.words.pop(0)

    def rest(self) -> str:
        rest, self.words = " ".join(self.words), []
        return rest

    def flag(self, name: str) -> bool:
        found = [word for word in self.words if self._spells(word, name)]
        self.words = [word for word in self.words if word not in found]
        return bool(found)

    def option(self, name: str) -> str | None:
        key = next((key for key in self.options if self._spells(key, name)), None)
        return None if key is None else self.options.pop(key)

    def number(self, name: str) -> int | None:
        typed = self.option(name)
        return None if typed is None else whole_number(typed)

    def entry(self, section: str, usage: Part) -> str:
        """The longest run of words that names an entry of the pack."""
        for count in range(len(self.words), 0, -1):
            if key := self.draft.pack.find(section, " ".join(self.words[:count])):
                del self.words[:count]
                return key
        return find(self.draft.pack, section, self.word(usage))

    def one_of(self, typed: str, options: Iterable[str]) -> str:
        options = tuple(options)
        chosen = pick(typed, options) or pick(self.means(typed), options)
        if chosen is None:
            raise refuse(
                "read.not-option", value=typed, options=Joined(tuple(map(self.draft.pack.word, options)))
            )
        return chosen

    def cells(self) -> list[Cell]:
        found: list[Cell] = []
        while self.words and (more := read_cells(self.words[0])):
            found += more
            del self.words[0]
            if len(found) > MAX_CELLS:
                raise refuse("area.too-large", limit=MAX_CELLS)
        return found

    def need_cells(self, usage: Part) -> list[Cell]:
        cells = self.cells()
        if not cells:
            raise refuse("command.not-cell", word=self.word(usage))
        return cells

    def done(self, known: Iterable[str] = ()) -> None:
        """A word that was not understood may have mattered, so nothing happens without it."""
        for word in (*self.words, *self.options):
            # Cells are not repeated: they may be a trap's.
            shown = "…" if read_cells(word) else word
            names = [each for name in known for each in self._names(name)]
            raise refuse("command.unexpected", word=shown, hint=suggestion(closest(word, names, NEAR)))


def whole_number(typed: str) -> int:
    value = read_stat(typed)
    if not isinstance(value, int) or "/" in typed:
        raise no_number(typed, whole=True)
    return value


def split(line: str) -> tuple[list[str], dict[str, str]]:
    if len(line) > MAX_LENGTH:
        raise refuse("command.too-long", limit=MAX_LENGTH)
    pieces = " ".join(line.translate(_QUOTES).split()).split('"')
    pieces[::2] = [_SPACED_SUM.sub(r"\1", _SPACED_EQUALS.sub("=", close_up(each))) for each in pieces[::2]]
    words, options = [], {}
    for found in _WORD.finditer('"'.join(pieces)):
        key, value = found[1], found[3] if found[2] is None else found[2]
        if key and key in options:
            raise refuse("read.twice", key=key)
        if key:
            options[key] = value
        elif value:
            words.append(value)
    return words, options


@frozen
class Builtin:
    """A command that every rule set has. Its other names are in the common pack's `[words]`."""

    handle: Callable[[Request], None]
    gm_only: bool = True


def usage_of(name: str) -> Text:
    return Text(f"form.{name}")
