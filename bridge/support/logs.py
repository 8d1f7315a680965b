"""structlog to the terminal, for the GM, and to a file as JSON lines, for a bug report."""

import atexit
import logging
import logging.handlers
import sys
from contextlib import suppress
from pathlib import Path

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from gridwarden.bridge.support.terminal import Unblocking, printable

FILE_SIZE = 5 * 2**20


class _LogFile(logging.handlers.RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        """Begins the file anew if it was removed, as soon as its folder is there."""
        file = Path(self.baseFilename)
        if not file.exists() and file.parent.is_dir():
            with suppress(OSError):
                if removed := self.setStream(self._open()):
                    removed.close()
        super().emit(record)

    def doRollover(self) -> None:
        # Windows renames no file that a viewer has open; then it just grows for now.
        with suppress(PermissionError):
            super().doRollover()


def _is_news(record: logging.LogRecord) -> bool:
    """False for the traceback that asyncio logs on Windows whenever a browser tab is closed."""
    return not (record.exc_info and isinstance(record.exc_info[1], ConnectionResetError))


def start_logging(file: Path | None = None, *, quiet: bool = False) -> None:
    """Logs to the terminal, and to `file` if there is one. With `quiet`, only faults are logged."""
    stamped: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso", utc=False),
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *stamped,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    outputs: list[tuple[logging.Handler, Processor]] = [(logging.StreamHandler(sys.stderr), _for_people)]
    if file:
        terminal = Unblocking()
        atexit.register(terminal.close)
        outputs = [(logging.StreamHandler(terminal), _for_people)]
        rotating = _LogFile(file, maxBytes=FILE_SIZE, backupCount=2, encoding="utf-8")
        outputs.append((rotating, structlog.processors.JSONRenderer(ensure_ascii=False)))
    for handler, renderer in outputs:
        last: list[Processor] = [
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            structlog.processors.format_exc_info,
            renderer,
        ]
        handler.setFormatter(structlog.stdlib.ProcessorFormatter(processors=last, foreign_pre_chain=stamped))
    logging.getLogger("asyncio").addFilter(_is_news)
    logging.basicConfig(
        level=logging.ERROR if quiet else logging.INFO, handlers=[h for h, _ in outputs], force=True
    )


def _for_people(_: WrappedLogger, __: str, event: EventDict) -> str:
    clock, level, table = event.pop("timestamp")[11:19], event.pop("level"), event.pop("table", None)
    number, said, trace = event.pop("ruling", None), event.pop("event"), event.pop("exception", "")
    event.pop("kind", None)  # it says the same as the sentence, for scripts that read the file
    head = (clock, table and f"[{table}]", level != "info" and f"{level}:", number and f"#{number}")
    line = " ".join(filter(None, (*head, str(said), *(f"{key}={value}" for key, value in event.items()))))
    return f"{printable(line)}\n{trace}".rstrip()
