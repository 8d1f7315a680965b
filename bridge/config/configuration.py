"""The GM's configuration, with all the files that it names."""

import os
import re
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

import attrs
from attrs import evolve, field, frozen

from gridwarden.adapters.common.sources import Sources, read_sources
from gridwarden.adapters.contract import Vocabulary
from gridwarden.bridge.config.adapters import ADAPTERS, adapter_class
from gridwarden.bridge.config.encounters import Encounter, load_encounter
from gridwarden.bridge.config.languages import language_named
from gridwarden.bridge.config.rulesets import DEMO, PACKS, Ruleset, ruleset_in
from gridwarden.bridge.config.scenario import load_scenario, rule_modes
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document, blaming, load
from gridwarden.bridge.support.folder import data_folder_in
from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.model.events import TableSeen
from gridwarden.rules.model.policy import Mode, Policy
from gridwarden.rules.reconcile.markers import marker_names
from gridwarden.rules.reconcile.templates import lasting_spells
from gridwarden.rules.schema.bounds import too_small
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import BadValue, KeyPath, at, by_known_keys, pick, read, read_flag, table
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part, text

FORMAT = 1
MAX_NAME = 40


class ChatForm(StrEnum):
    """How much of a ruling the table's chat tells."""

    SHORT = "short"
    LONG = "long"


class ChatCommands(StrEnum):
    ALL = "all"
    PLAYERS = "players"
    """Nobody has the GM's rights in chat."""
    NONE = "none"


class TableMode(StrEnum):
    AUTO = "auto"
    ASK = "ask"
    WATCH = "watch"


@frozen(kw_only=True)
class Web:
    host: str = "127.0.0.1"
    port: int = 8765


@frozen(kw_only=True)
class _File:
    format: int = FORMAT
    data_dir: str = ""
    language: str = "en"
    web: Web = Web()
    tables: Mapping[str, Any] = field(factory=dict)


@frozen(kw_only=True)
class _Table:
    adapter: str
    ruleset: str
    mode: TableMode = TableMode.AUTO
    language: str = ""
    enforce: bool = False
    chat_commands: ChatCommands = ChatCommands.ALL
    chat: ChatForm = ChatForm.SHORT
    question_timeout: float = 0
    encounters: tuple[str, ...] = ()
    scenario: str = ""
    stats: Mapping[str, Any] = field(factory=dict)
    types: Mapping[str, Mapping[str, Any]] = field(factory=dict)
    states: Mapping[str, tuple[str, ...]] = field(factory=dict)
    rules: Mapping[str, Mode] = field(factory=dict)


@frozen(kw_only=True)
class TableConfig:
    name: str
    adapter: str
    settings: Any = field(repr=False)
    """The adapter's own."""
    ruleset: Ruleset
    policy: Policy = Policy()
    language: str = "en"
    chat_commands: ChatCommands = ChatCommands.ALL
    chat: ChatForm = ChatForm.SHORT
    stats: Mapping[str, Sources] = field(factory=dict)
    types: Mapping[str, Mapping[str, Sources]] = field(factory=dict)
    states: Mapping[str, tuple[str, ...]] = field(factory=dict)
    every_property: bool = False
    """Set by `init`, which wants to see the whole of each sheet."""
    encounters: tuple[Encounter, ...] = ()
    opening: TableSeen | None = None

    @property
    def mode(self) -> str:
        return TableMode.WATCH if self.policy.watch else self.policy.mode

    @property
    def warnings(self) -> tuple[Part, ...]:
        """The slips in its files, each with file and line."""
        return (*self.ruleset.warnings, *(slip for each in self.encounters for slip in each.warnings))

    def vocabulary(self) -> Vocabulary:
        pack = self.ruleset.pack
        shown = {name: rule for name, rule in pack.conditions.items() if rule.shown}
        return Vocabulary(
            stats={name: pack.names("stats", name) for name in pack.stats},
            mapped_stats=self.stats,
            conditions={name: pack.names("conditions", name) for name in shown},
            concealing=frozenset(name for name, rule in shown.items() if rule.conceals),
            hazards={name: pack.names("hazards", name) for name in pack.hazards},
            markers={name: marker_names(pack, name) for name in pack.hazards},
            spells=frozenset(lasting_spells(pack)),
            mapped_types=self.types,
            mapped_states=self.states,
            every_property=self.every_property,
        )


@frozen(kw_only=True)
class Config:
    path: Path | None = None
    data_dir: Path
    language: str = "en"
    web: Web = Web()
    tables: Mapping[str, TableConfig]
    faults: Mapping[str, Problem] = field(factory=dict)
    """The tables that were left out, each with what is wrong in its files."""

    def files(self) -> set[Path]:
        """All that the GM may edit while we run."""
        own = (path for each in self.tables.values() for path in each.ruleset.files)
        encounters = (encounter.path for each in self.tables.values() for encounter in each.encounters)
        broken = (fault.file for fault in self.faults.values() if fault.file)
        return {*own, *encounters, *broken, *([self.path] if self.path else [])}


def load_config(path: Path, *, sparing: bool = False) -> Config:
    """Raises the first fault. With `sparing`, a fault in one table's files only leaves that table out."""
    document = load(path.absolute())
    try:
        document.check_format(FORMAT)
        with blaming(document):
            return config_in(document, sparing=sparing)
    except Problem as problem:
        problem.language = pick(str(document.get("language")), LANGUAGES)
        raise


def config_in(document: Document, *, sparing: bool = False) -> Config:
    file = read(_File, document.data)
    language = _language(file.language, ("language",))
    if not 0 <= file.web.port <= 65535:
        raise BadValue(("web", "port"), text("config.port"))
    if not file.tables:
        raise BadValue(("tables",), text("config.no-tables"))
    tables: dict[str, TableConfig] = {}
    faults: dict[str, Problem] = {}
    for name, raw in file.tables.items():
        # The name is also that of its journal file, on disks that ignore case.
        if (
            not 0 < len(name) <= MAX_NAME
            or name.strip(".") == ""
            or fold(name) in map(fold, (*tables, *faults))
        ):
            raise BadValue(("tables", name), text("config.table-name", limit=MAX_NAME))
        try:
            with blaming(document):
                tables[name] = _table(document, name, raw, language)
        except Problem as problem:
            if not sparing:
                raise
            faults[name] = problem
    return Config(
        path=document.path,
        data_dir=data_folder_in(document),
        language=language,
        web=file.web,
        tables=tables,
        faults=faults,
    )


def _language(typed: str, path: KeyPath) -> str:
    language = language_named(typed)
    if language is None:
        raise BadValue(path, text("read.not-option", value=typed, options=", ".join(LANGUAGES)))
    return language


def _chat_commands(raw: object) -> ChatCommands:
    flag = read_flag(raw)
    if flag is None and fold(str(raw)) != ChatCommands.PLAYERS:
        raise refuse("read.not-option", value=str(raw), options='true, false, "players"')
    return ChatCommands.PLAYERS if flag is None else ChatCommands.ALL if flag else ChatCommands.NONE


def _table(document: Document, name: str, raw: object, language: str) -> TableConfig:
    path = ("tables", name)
    given = table(raw, path)
    typed = given.get(pick("adapter", given) or "")
    if typed is None:
        raise BadValue(path, text("read.missing-key", key="adapter"))
    adapter = pick(str(typed), ADAPTERS)
    if adapter is None:
        raise BadValue(
            (*path, "adapter"), text("read.not-option", value=str(typed), options=", ".join(ADAPTERS))
        )
    kind = adapter_class(adapter)
    common = [key for key in attrs.fields_dict(_Table) if key != "scenario" or kind.needs_scene]
    own = list(attrs.fields_dict(kind.settings_type))
    given = by_known_keys(given, (*common, *own, *(["password_env"] if "password" in own else [])), path)
    keys = read(
        _Table, {key: given.pop(key) for key in common if key in given}, path, {ChatCommands: _chat_commands}
    )
    if keys.question_timeout < 0:
        with at((*path, "question_timeout")):
            raise too_small("question_timeout", keys.question_timeout, 0)
    ruleset = ruleset_in(document, keys.ruleset, (*path, "ruleset"))
    files = [document.beside(each, (*path, "encounters")) for each in keys.encounters]
    if len({each.name for each in files}) < len(files):
        raise BadValue((*path, "encounters"), text("config.encounter-names"))
    scene = (
        document.beside(keys.scenario, (*path, "scenario")) if keys.scenario else PACKS / ruleset.base / DEMO
    )
    mode, rules = (
        Mode.ASK if keys.mode is TableMode.ASK else Mode.AUTO,
        rule_modes(ruleset.pack, keys.rules, (*path, "rules")),
    )
    return TableConfig(
        name=name,
        adapter=adapter,
        settings=_settings(kind.settings_type, given, path),
        ruleset=ruleset,
        policy=Policy(mode, rules, keys.mode is TableMode.WATCH, keys.enforce, keys.question_timeout),
        language=_language(keys.language or language, (*path, "language")),
        chat_commands=keys.chat_commands,
        chat=keys.chat,
        stats=_stat_lines(ruleset.pack, keys.stats, (*path, "stats")),
        types={
            name: _stat_lines(ruleset.pack, lines, (*path, "types", name))
            for name, lines in keys.types.items()
        },
        states=_state_lines(ruleset.pack, keys.states, (*path, "states")),
        encounters=tuple(load_encounter(each, ruleset.pack) for each in files),
        opening=load_scenario(scene, ruleset).opening if kind.needs_scene else None,
    )


def _stat_lines(pack: Pack, lines: Mapping[str, object], path: KeyPath) -> dict[str, Sources]:
    stats = {}
    for ours, theirs in lines.items():
        with at((*path, ours)):
            stats[find(pack, "stats", ours)] = read_sources(theirs, (*path, ours))
    return stats


def _state_lines(
    pack: Pack, lines: Mapping[str, tuple[str, ...]], path: KeyPath
) -> dict[str, tuple[str, ...]]:
    states: dict[str, tuple[str, ...]] = {}
    for ours, theirs in lines.items():
        with at((*path, ours)):
            condition = find(pack, "conditions", ours)
            taken = [name for others in states.values() for name in others]
            if twice := next((name for name in theirs if pick(name, taken)), None):
                raise refuse("sheets.state-twice", name=twice)
            states[condition] = tuple(filter(None, theirs))
    return states


def _settings(kind: type[Any], given: dict[str, Any], path: KeyPath) -> Any:
    if "password_env" in given:
        variable = read(str, given.pop("password_env"), (*path, "password_env"))
        # The password itself may have been put under this key.
        shown = variable if re.fullmatch(r"[A-Z]+(_[A-Z0-9]+)+", variable) else "…"
        if "password" in given or variable not in os.environ:
            reason = text("config.two-passwords" if "password" in given else "config.no-variable", name=shown)
            raise BadValue((*path, "password_env"), reason)
        given["password"] = os.environ[variable]
    try:
        settings = read(kind, given, path)
    except BadValue as bad:
        # An adapter's own check quotes the key that it finds fault with.
        is_own = bad.path == path and bad.quoted in given
        raise BadValue((*path, bad.quoted), bad.reason) if is_own else bad from None
    except ValueError as error:
        key = next((key for key in given if str(error).startswith(key)), None)
        raise BadValue((*path, key) if key else path, str(error)) from None
    # Spaces around any other value are a slip; in a password they count.
    return evolve(settings, password=given["password"]) if "password" in given else settings
