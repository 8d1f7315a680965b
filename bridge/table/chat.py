"""A ruling as chat: one message for everyone, and one each for those who may know more.

No other module makes a message for a player, and this one makes them only from what a `Listener` heard.
"""

from collections.abc import Iterable, Iterator

from attrs import frozen

from gridwarden.adapters.writes import Channel, Say
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.hearing import ALL_PLAYERS, Heard, Listener
from gridwarden.rules.model.ruling import Line, Ruling
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.catalogue import Catalogue, Reader
from gridwarden.rules.text.sentences import Part, Secret, Who, parts_of, text


@frozen
class Chat:
    game: Game
    pack: Pack
    catalogue: Catalogue

    def messages(self, ruling: Ruling, *, to_gm: bool = True, whispers_seen: bool = False) -> Iterator[Say]:
        """With `whispers_seen`, the GM reads the players' whispers and needs no copy of them."""
        public = [line for line in ruling.lines if line.chat and line.audience.everyone]
        rest = [line for line in ruling.lines if line.chat and not line.audience.everyone]
        sender = ruling.cause if isinstance(ruling.cause, Command) and ruling.cause.player else None
        asker = {sender.player} if sender and not sender.gm else set()
        yield from self._to_players(ALL_PLAYERS, public)
        for player in sorted(asker.union(*(line.audience.players for line in rest))):
            yield from self._to_players(Listener(player), rest, ruling.reply if player in asker else ())
        news = (line for line in rest if not line.reminder)
        unread = (line.text for line in news if not (whispers_seen and self._whisper_says_all(line)))
        said = _message(
            map(self._for_gm, (*self._withheld(public), *unread)),
            map(self._for_gm, ruling.reply if sender and sender.gm else ()),
        )
        if to_gm and said:
            yield Say(said, Channel.GM)

    def _to_players(
        self, listener: Listener, lines: list[Line], reply: tuple[Part, ...] = ()
    ) -> Iterator[Say]:
        answers = self._answers(listener, reply)
        if reply and not answers:
            answers = self._answers(listener, [text("command.with-gm")])
        if said := _message(self._words(listener.of(lines)), self._words(answers)):
            yield Say(said, Channel.WHISPER if listener.player else Channel.PUBLIC, listener.player)

    def _answers(self, listener: Listener, reply: Iterable[Part]) -> list[Heard]:
        return [heard for part in reply if (heard := listener.now(self.game, self.pack, part))]

    def _words(self, heard: list[Heard]) -> list[str]:
        return [each.words(self.catalogue) for each in heard]

    def _for_gm(self, part: Part) -> str:
        return self.catalogue.render(part, Reader.GM_IN_CHAT).strip()

    def _whisper_says_all(self, line: Line) -> bool:
        heard = Listener(min(line.audience.players, default="")).of([line])
        return self._words(heard) == [self._for_gm(line.text)]

    def _withheld(self, public: list[Line]) -> Iterator[str]:
        """The GM reads the public message too, so this adds only what it left out."""
        about: dict[str, list[str]] = {}
        for part in (each for line in public for each in parts_of(line.text, secrets=False)):
            if isinstance(part, Secret) and part.chat and not isinstance(part.part, Who):
                about.setdefault(part.about, []).append(self._for_gm(part))
            elif isinstance(part, Who) and part.concealed:
                about.setdefault(part.name, [])
        # A concealed name alone is not worth a message: the GM sees whose turn it is.
        for name, secrets in about.items() if any(about.values()) else ():
            yield ": ".join(filter(None, (name, "; ".join(secrets)))) + "."


def _message(lines: Iterable[str], reply: Iterable[str]) -> str:
    return "\n".join(filter(None, (" ".join(filter(None, lines)), *reply)))
