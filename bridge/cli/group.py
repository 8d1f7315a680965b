"""What all commands share."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gridwarden.bridge.support.terminal import printable


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # The shells of Windows leave a ~ to the program.
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (this one never raises)


FILE = _File(path_type=Path)


def _default_config() -> Path:
    from gridwarden.bridge.support.folder import default_config

    return default_config()


def config_option(command: Callable[..., None]) -> Callable[..., None]:
    help = "The configuration. [default: config.toml here, or in your user folder]"
    return click.option("--config", type=FILE, metavar="FILE", default=_default_config, help=help)(command)


def language_option(command: Callable[..., None]) -> Callable[..., None]:
    help = "[default: the system's]"
    return click.option("--language", type=click.Choice(["en", "de"], case_sensitive=False), help=help)(
        command
    )


def show(line: str, *, error: bool = False) -> None:
    click.echo("\n".join(map(printable, line.split("\n"))), err=error)


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            # A Windows pipe defaults to a code page that has no arrows or minus signs.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
        # On Windows, click would put file names for the ? of a command, and variables for a password's $.
        return super().main(*args, windows_expand_args=False, **options)

    def invoke(self, ctx: click.Context) -> Any:
        from gridwarden.bridge.support.errors import Problem

        try:
            return super().invoke(ctx)
        except Problem as problem:
            from gridwarden.bridge.support.folder import CONFIG_NAME
            from gridwarden.bridge.support.phrases import catalogue, system_language
            from gridwarden.rules.text.sentences import text

            render = catalogue(problem.language or system_language()).render
            show(render(problem.reason), error=True)
            if problem.file and problem.file.name == CONFIG_NAME and not os.path.lexists(problem.file):
                show(render(text("setup.no-config")), error=True)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gridwarden")
def main() -> None:
    """Referee a game on MapTool or Foundry VTT.

    \b
    Examples:
      gridwarden demo       # try it, with no VTT
      gridwarden init       # connect it to your game
      gridwarden run        # leave this running while you play
      gridwarden do "trap 3,0 damage=2d6 stop"
    """
