"""A ruling as chat: one message for everyone, and one each for those who may know more."""

from collections.abc import Iterable, Iterator

from gridwarden.adapters.writes import Channel, Say
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.text.catalogue import Catalogue, Reader
from gridwarden.rules.text.sentences import Part, Secret, Who, parts_of


def chat_for(
    ruling: Ruling, catalogue: Catalogue, *, to_gm: bool = True, whispers_seen: bool = False
) -> Iterator[Say]:
    lines = [line for line in ruling.lines if line.chat]
    public = [line.text for line in lines if line.audience.everyone]
    rest = [line for line in lines if not line.audience.everyone]
    sender = ruling.cause if isinstance(ruling.cause, Command) and ruling.cause.player else None

    def message(parts: Iterable[Part], reader: Reader, reply: Iterable[Part] = ()) -> str:
        said = " ".join(catalogue.render(part, reader).strip() for part in parts)
        return "\n".join(filter(None, (said, *(catalogue.render(part, reader).strip() for part in reply))))

    if public:
        yield Say(message(public, Reader.PLAYER))
    players = {player for line in rest for player in line.audience.players}
    for player in sorted(players | ({sender.player} if sender and not sender.gm else set())):
        reply = ruling.reply if sender and not sender.gm and sender.player == player else ()
        if whisper := message(
            (line.text for line in rest if player in line.audience.players), Reader.PLAYER, reply
        ):
            yield Say(whisper, Channel.WHISPER, player)
    unread = (
        line.text
        for line in rest
        if not (whispers_seen and line.audience.players)
        or catalogue.render(line.text, Reader.PLAYER) != catalogue.render(line.text, Reader.GM_IN_CHAT)
    )
    for_gm = [*_withheld(public, catalogue), *unread]
    if to_gm and (said := message(for_gm, Reader.GM_IN_CHAT, ruling.reply if sender and sender.gm else ())):
        yield Say(said, Channel.GM)


def _withheld(public: list[Part], catalogue: Catalogue) -> Iterator[str]:
    """The GM reads the public message too, so this adds only what it left out."""
    about: dict[str, list[str]] = {}
    for part in (each for line in public for each in parts_of(line, secrets=False)):
        if isinstance(part, Secret) and part.chat:
            about.setdefault(part.about, []).append(catalogue.render(part, Reader.GM_IN_CHAT))
        elif isinstance(part, Who) and part.concealed:
            about.setdefault(part.name, [])
    # A concealed name alone is not worth a message: the GM sees whose turn it is.
    for name, secrets in about.items() if any(about.values()) else ():
        yield ": ".join(filter(None, (name, "; ".join(secrets)))) + "."
