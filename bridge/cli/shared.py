"""The options and the output that the commands share."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from gridwarden.bridge.support.folder import default_config
from gridwarden.bridge.support.terminal import printable

PROGRESS_AFTER = 0.5


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # The shells of Windows leave a ~ to the program.
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (this one never raises)


FILE = _File(path_type=Path)


def config_option(command: Callable[..., None]) -> Callable[..., None]:
    help = "The configuration. [default: config.toml here, or in your user folder]"
    return click.option("--config", type=FILE, metavar="FILE", default=default_config, help=help)(command)


def language_option(command: Callable[..., None]) -> Callable[..., None]:
    help = "[default: the system's]"
    return click.option("--language", type=click.Choice(["en", "de"], case_sensitive=False), help=help)(
        command
    )


def show(line: str, *, error: bool = False) -> None:
    """Prints text, without the control characters that a name may hold."""
    click.echo("\n".join(map(printable, line.split("\n"))), err=error)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that shows the share done as a bar. Short work shows none, and nor does a pipe."""
    bar = click.progressbar(length=100, label=label, show_eta=False, file=sys.stderr)
    shown_from = time.monotonic() + PROGRESS_AFTER
    with ExitStack() as on_screen:

        def show_share(share: float) -> None:
            if sys.stderr.isatty() and time.monotonic() >= shown_from:
                if not bar.entered:
                    on_screen.enter_context(bar)
                bar.pos = round(share * 100)
                bar.render_progress()

        yield show_share
        if bar.entered:
            show_share(1)
