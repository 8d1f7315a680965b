"""A short stay on a MapTool server, to read the campaign and perhaps send one message."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from attrs import evolve
from google.protobuf.message import DecodeError

from gridwarden.adapters.maptool.campaign.schema import Wire, wire
from gridwarden.adapters.maptool.network import login
from gridwarden.adapters.maptool.network.frames import MEGABYTE, Garbled, Splitter, TooLarge, pack, unpack
from gridwarden.adapters.maptool.network.session import ANSWER_WITHIN, CAMPAIGN_WITHIN, GREETING_DELAY
from gridwarden.adapters.maptool.network.settings import Settings
from gridwarden.rules.text.refusal import Refused, refuse

CONNECT_WITHIN = 10.0
QUIET = 0.2
"""What was relayed while the server packed the campaign arrives within this time."""

_NAME_IN_USE, _NO_ANSWER = "maptool.name-in-use", "maptool.no-answer"


class Visit:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer, self._splitter = reader, writer, Splitter()
        self._waiting: list[bytes] = []
        self.campaign: Wire = None
        self._edited: Wire = None

    @property
    def definitions(self) -> Wire:
        """The latest that we have heard of."""
        return self.campaign.definitions if self._edited is None else self._edited

    async def send(self, message: Wire) -> None:
        self._writer.write(pack(message.SerializeToString()))
        await self._writer.drain()

    async def _next(self) -> bytes:
        while not self._waiting:
            if not (data := await self._reader.read(MEGABYTE)):
                raise ConnectionResetError
            self._waiting += self._splitter.feed(data)
        return unpack(self._waiting.pop(0))

    async def join(self, settings: Settings) -> None:
        await asyncio.sleep(GREETING_DELAY)
        await self.send(login.hello(settings))
        while True:
            async with asyncio.timeout(ANSWER_WITHIN):
                message = wire.Handshake.FromString(await self._next())
            if (reply := login.reply_to(message, settings)) is not None:
                await self.send(reply)
            if message.HasField("welcome"):
                break
        async with asyncio.timeout(CAMPAIGN_WITHIN):
            while self.campaign is None:
                await self._hear()
        await self.listen()

    async def listen(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(QUIET):
                while True:
                    await self._hear()
        while self._waiting:
            await self._hear()

    async def _hear(self) -> None:
        message = wire.Message.FromString(await self._next())
        if message.HasField("set_definitions"):
            self._edited = message.set_definitions.definitions
        elif message.HasField("set_campaign"):
            self._edited = self._edited if self.campaign is None else None
            self.campaign = message.set_campaign.campaign

    async def leave(self) -> None:
        self._writer.close()
        with suppress(OSError):
            await asyncio.wait_for(self._writer.wait_closed(), ANSWER_WITHIN)


@asynccontextmanager
async def visiting(settings: Settings) -> AsyncIterator[Visit]:
    """Raises `Refused`. If a running daemon has our name, we come under another."""
    try:
        visit = await _joined(settings)
    except Refused as refusal:
        cause = getattr(refusal.reason, "key", "")
        if cause not in (_NAME_IN_USE, _NO_ANSWER):
            raise
        # A greeting can be lost, so silence too gets a second try.
        name = f"{settings.name} (setup)" if cause == _NAME_IN_USE else settings.name
        try:
            visit = await _joined(evolve(settings, name=name))
        except Refused as again:
            raise (again if getattr(again.reason, "key", "") != _NAME_IN_USE else refusal) from None
    try:
        yield visit
    except (OSError, Garbled, TooLarge, DecodeError):
        raise refuse("maptool.setup.dropped", address=settings.address) from None
    finally:
        await visit.leave()


async def _joined(settings: Settings) -> Visit:
    try:
        async with asyncio.timeout(CONNECT_WITHIN):
            visit = Visit(*await asyncio.open_connection(settings.host, settings.port))
    except (OSError, UnicodeError) as error:
        raise Refused(login.unreachable(error, settings)) from None
    try:
        await visit.join(settings)
    except BaseException as error:
        await visit.leave()
        match error:
            case login.LoginRefused():
                raise Refused(error.cause) from None
            case OSError():
                raise refuse("maptool.no-answer", address=settings.address) from None
            case Garbled() | TooLarge() | DecodeError():
                raise refuse("maptool.not-maptool", address=settings.address) from None
        raise
    return visit
