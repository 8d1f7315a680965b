"""Lets a house rule in format 1 keep a name that a shipped rule set has gained since.

The newer entry steps aside: it gets another key, under which the shipped rules and the engine go on
reading it. A newer alias is dropped.
"""

from collections.abc import Container, Iterator, Mapping

from attrs import frozen

from gridwarden.rules.schema.layers import TRAITS, Raw, parts_of, spelled_out, strings_in, value_in, words_in
from gridwarden.rules.schema.sections import REFERENCES
from gridwarden.rules.schema.sites import ENGINE_FACTS
from gridwarden.rules.schema.values import listed
from gridwarden.rules.text.names import fold

ASIDE = "_shipped"
"""The end of the key of an entry that has stepped aside."""
ON_SHEET = ("stats", "settings")
VARIABLES = "variables"

_ARGUMENTS = "arguments"
"""A typed argument is looked up among the words first, so none of their newer aliases may be its name."""
_COMMANDS = ("actions", "hazards")
_NOT_ENTRIES = ("variants", "pools", "initiative", "victory", "speech", "short")
_LANGUAGES = ("en", "de")
_REFERENCES = {
    **REFERENCES,
    ("actions", "cost"): "budgets",
    ("modifiers", "rolls"): "rolls",
    ("conditions", "bars"): "actions",
    ("conditions", "ends_on"): "actions",
}


@frozen
class Released:
    """The folded names that one rule set had when format 1 was current, by section."""

    keys: Mapping[str, frozenset[str]]
    aliases: Mapping[str, frozenset[str]]

    @property
    def in_formulas(self) -> list[str]:
        """Its stats, settings and variables, and the facts that the engine gives."""
        own = (name for section in (*ON_SHEET, VARIABLES) for name in self.keys.get(section, ()))
        return sorted({*own, *map(fold, ENGINE_FACTS)})


def shipped_key(entries: Container[str], key: str) -> str:
    """The key under which a shipped entry is found among these."""
    return key + ASIDE if key + ASIDE in entries else key


def with_room_for(house_rules: Raw, below: Raw, released: Released, shipped: Raw) -> Raw:
    """The rules below, without those of the shipped rules' newer names that these house rules use."""
    taken: dict[str, set[str]] = {}
    for section, name in _own_names(spelled_out(house_rules)):
        taken.setdefault(section, set()).add(fold(name))
    aside = {
        (section, key)
        for part in parts_of(shipped)
        for section, key, _ in _entries(part)
        if fold(key) in taken.get(section, ()) and fold(key) not in released.keys.get(section, ())
    }
    # A lower file of the GM's may have taken the name already.
    aside = {(section, key) for section, key in aside if key + ASIDE not in below.get(section, {})}
    room = _Room(taken, aside, released, shipped)
    variants = {
        setting: {option: room.made_in(part) for option, part in options.items()}
        for setting, options in below.get("variants", {}).items()
    }
    return room.made_in(below) | ({"variants": variants} if variants else {})


def _entries(part: Raw) -> Iterator[tuple[str, str, Raw]]:
    for section, entries in part.items():
        if isinstance(entries, dict) and section not in _NOT_ENTRIES:
            yield from ((section, key, e if isinstance(e, dict) else {}) for key, e in entries.items())


def _own_names(content: Raw) -> Iterator[tuple[str, str]]:
    """Each name that a file gives, with every section in which a namesake would be in its way."""
    read = words_in(content) | set(map(fold, content.get("variants", ())))
    for part in parts_of(content):
        for section, key, entry in _entries(part):
            # A setting that its own file never reads has never loaded, so this one means the shipped one.
            if section == "settings" and fold(key) not in read:
                continue
            # Nor could a card with no kind be played, so this one changes the shipped card.
            if section == "cards" and not value_in(entry, "kind"):
                continue
            rivals = next((each for each in (ON_SHEET, _COMMANDS) if section in each), (section,))
            yield from ((rival, key) for rival in rivals)
            if section not in ("texts", "settings"):
                aliases = list(strings_in([value_in(entry, language) for language in _LANGUAGES]))
                rivals = _COMMANDS if section in _COMMANDS else (section,)
                yield from ((rival, alias) for rival in rivals for alias in aliases)
            if isinstance(takes := value_in(entry, "takes"), dict):
                yield from ((rival, name) for rival in (*ON_SHEET, _ARGUMENTS) for name in takes)


@frozen
class _Room:
    """Makes room in the shipped rules."""

    taken: Mapping[str, set[str]]
    aside: set[tuple[str, str]]
    released: Released
    shipped: Raw

    def made_in(self, part: Raw) -> Raw:
        made = dict(part)
        for section in {section for section, _, _ in _entries(part)}:
            made[section] = {
                self._key(section, key): self._entry(section, key, entry)
                if isinstance(entry, dict)
                else entry
                for key, entry in part[section].items()
            }
        if "initiative" in part:
            made["initiative"] = self._renamed(part["initiative"], {"roll": "rolls", "follows": "stats"})
        return made

    def _key(self, section: str, key: str) -> str:
        return key + ASIDE if (section, key) in self.aside else key

    def _entry(self, section: str, key: str, entry: Raw) -> Raw:
        if section == "texts" or not any(key in part.get(section, {}) for part in parts_of(self.shipped)):
            return entry
        goals = {field: goal for (holder, field), goal in _REFERENCES.items() if holder == section}
        entry = self._renamed(entry, goals | {"rule": "rules"})
        if "check" in entry:
            entry["check"] = self._renamed(entry["check"], {"roll": "rolls", "against": "rolls"})
        if section in TRAITS:
            entry = {self._key(TRAITS[section], name): value for name, value in entry.items()}
        return entry | {each: self._aliases(section, entry[each]) for each in _LANGUAGES if each in entry}

    def _renamed(self, entry: Raw, goals: Mapping[str, str]) -> Raw:
        """With the new keys in those fields that name entries of other sections."""

        def renamed(value: object, section: str) -> object:
            if isinstance(value, dict):
                return {self._key(section, key): each for key, each in value.items()}
            if isinstance(value, list):
                return [renamed(each, section) for each in value]
            return self._key(section, str(value))

        return {key: renamed(value, goals[key]) if key in goals else value for key, value in entry.items()}

    def _aliases(self, section: str, names: object) -> object:
        arguments = self.taken.get(_ARGUMENTS, ()) if section == "words" else ()
        taken = {*self.taken.get(section, ()), *arguments}
        dropped = taken - self.released.aliases.get(section, frozenset())
        kept = [name for name in listed(names) if fold(str(name)) not in dropped]
        return names if len(kept) == len(listed(names)) else kept
