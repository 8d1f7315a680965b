"""`--help` and completion."""

import shlex

import click
import pytest

from gridwarden.bridge.cli import main


def commands(group=main, path=()):
    yield path, group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


@pytest.mark.parametrize(
    ("path", "command"), list(commands()), ids=[" ".join(path) for path, _ in commands()]
)
def test_each_command_has_examples_that_parse(path, command):
    lines = [line.strip() for line in command.help.partition("Examples:")[2].splitlines()]
    examples = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("gridwarden ")]
    assert examples
    for words in examples:
        assert tuple(words[: len(path)]) == path
        found = main
        while isinstance(found, click.Group):
            found = found.commands[words.pop(0)]
        found.make_context("example", words)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("in", "plain,init"), ("init --ruleset ch", "plain,chaos"), ("check --add", "plain,--add-missing")],
)
async def test_completion(run, typed, offered):
    asked = {"COMP_WORDS": f"gridwarden {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert (await run(_GRIDWARDEN_COMPLETE="bash_complete", **asked)).stdout.split() == [offered]


async def test_a_narrow_code_page_loses_nothing(run):
    done = await run("init", "--language", "de", "--no-input", PYTHONIOENCODING="cp437")
    assert "Rückfragen" in done.stderr
