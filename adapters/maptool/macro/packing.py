"""Packs `gridwarden.mtlib`. It holds no address and no secret, since every player receives it."""

import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

from gridwarden.adapters.maptool.macro.menu import menu_of, sentences
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.catalogue import LANGUAGES

SOURCES = Path(__file__).parent / "addon"
NAMESPACE = "gridwarden"
MOST_WORDS = 40

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_SLASHES = {
    "gridwarden": ("gridwarden", "en"),
    "gw": ("gw", "en"),
    "act": ("act", "en"),
    "aktion": ("act", "de"),
    "attack": ("attack", "en"),
    "angriff": ("attack", "de"),
}
"""Few, because a name that the GM also uses as an alias stops working for both."""


def write(folder: Path, packs: Mapping[str, Pack]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{NAMESPACE}.mtlib"
    contents = dict(files(packs))
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            # Without a date it is the same file each time, and players need not fetch it again.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def files(packs: Mapping[str, Pack]) -> Iterator[tuple[str, str]]:
    """The add-on's files, each with its name. It has buttons for these rule sets."""
    about = {
        "name": "Gridwarden",
        "version": version("gridwarden"),
        "namespace": NAMESPACE,
        "allowsUriAccess": True,  # or its own macros could not read its words
        "authors": ["Gridwarden"],
        "shortDescription": " / ".join(sentences(language)["about"] for language in LANGUAGES),
    }
    legacy = [{"name": name, "mts": name} for name in ("onTokenMove", "onInitiativeChange", "onChangeMap")]
    yield "library.json", json.dumps(about)
    yield "events.json", json.dumps({"legacyEvents": legacy})
    yield "slash_commands.json", json.dumps({"slashCommands": [*map(_slash, _SLASHES)]})
    yield "library/public/timer.txt", (SOURCES / "timer.js").read_text("utf-8")
    for language in LANGUAGES:
        menus = {name: menu_of(pack, language) for name, pack in packs.items()}
        yield (
            f"library/public/words/{language}.json",
            json.dumps({"texts": sentences(language), "menus": menus}),
        )
    for source in sorted(SOURCES.rglob("*.mts")):
        # MapTool's patterns for a roll's options do not match across lines.
        macro = " ".join(_COMMENT.sub("", source.read_text("utf-8")).split())
        yield f"library/{source.relative_to(SOURCES).as_posix()}", macro


def _slash(name: str) -> dict[str, str]:
    """A slash command. It passes words singly, since MapTool then drops quotes that would end the macro."""
    meaning, language = _SLASHES[name]
    words = ", ".join(f'"=${number}"' for number in range(1, MOST_WORDS + 2))
    command = f'/self [h, macro("typed@lib:{NAMESPACE}"): json.append("", "{meaning}", {words})][h: abort(0)]'
    return {"name": name, "description": sentences(language)[f"slash-{meaning}"], "command": command}
